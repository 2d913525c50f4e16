//! The contributions that accepted abstracts became.

use std::collections::HashMap;

use indico_model::ids::{AbstractId, ContributionId, EventId};
use indico_model::{Code, Result};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Abstract, EXPORT_SOME, READ};
use crate::contributions::{self, StoredContribution};
use crate::http::{Client, Route};
use crate::people::{self, Listed};
use crate::undo::changed_since;

pub const FIND_CONTRIBUTIONS: Route = Route::group(&[contributions::LIST_FOR_MANAGERS, READ]);
pub const COMPARE_PEOPLE: Route = Route::group(&[EXPORT_SOME, contributions::READ_STORED]);

/// For so few abstracts, their pages cost less than the list of a large event's contributions.
const FEW: usize = 8;

#[derive(Deserialize)]
pub(super) struct ListedContribution {
    pub id: ContributionId,
    pub title: String,
    pub abstract_id: Option<AbstractId>,
}

/// None for a caller who does not manage contributions.
pub(super) async fn made_from_abstracts(client: &Client, event: EventId) -> Result<Vec<ListedContribution>> {
    match client.read(contributions::LIST_FOR_MANAGERS.at(&[&event])).json::<Vec<ListedContribution>>().await {
        Err(error) if error.is_denial() || error.code == Code::NotFound => Ok(Vec::new()),
        all => Ok(all?.into_iter().filter(|it| it.abstract_id.is_some()).collect()),
    }
}

/// Someone who manages abstracts but not contributions has only each abstract's page to learn them from.
pub async fn find_contributions(
    client: &Client,
    event: EventId,
    accepted: &[AbstractId],
) -> Result<HashMap<AbstractId, ContributionId>> {
    let mut found = HashMap::new();
    if accepted.len() > FEW {
        let made = made_from_abstracts(client, event).await?;
        found.extend(made.into_iter().filter_map(|it| Some((it.abstract_id?, it.id))));
    }
    let others: Vec<_> = accepted.iter().copied().filter(|id| !found.contains_key(id)).collect();
    let others = Abstract::read_each(client, event, &others).await?;
    found.extend(others.into_iter().filter_map(|shown| Some((shown.heading.id, shown.contribution?))));
    Ok(found)
}

/// Refuses a contribution whose people differ in any detail from those of its abstract. For managers.
pub async fn require_same_people(
    client: &Client,
    event: EventId,
    made: &HashMap<AbstractId, ContributionId>,
) -> Result<()> {
    #[derive(Deserialize)]
    struct Export {
        abstracts: Vec<Authored>,
    }

    #[derive(Deserialize)]
    struct Authored {
        id: AbstractId,
        persons: Vec<Map<String, Value>>,
    }

    let (ids, talks) =
        (made.keys().map(|id| ("abstract_id".to_owned(), id.to_string())), Vec::from_iter(made.values().copied()));
    let export = client.read(EXPORT_SOME.at(&[&event])).fields(ids).json::<Export>();
    let (export, talks) = tokio::try_join!(export, StoredContribution::read_all(client, event, &talks))?;
    // Indico copies only the name of a predefined affiliation.
    let as_copied = |listed: &Listed| {
        let mut listed = listed.as_in_json();
        listed.values.remove("affiliation_id");
        listed
    };
    for Authored { id, persons } in export.abstracts {
        let Some(talk) = talks.iter().find(|talk| made.get(&id) == Some(&talk.id)) else { continue };
        let (authors, now) = (Vec::from_iter(persons.into_iter().map(Listed::in_json)), talk.people());
        if !people::is_as_made(&authors, &now, as_copied) {
            let names = Vec::from_iter(now.iter().map(Listed::name));
            return Err(changed_since(format_args!("talk {} {:?}", talk.id, talk.title), "persons", names));
        }
    }
    Ok(())
}
