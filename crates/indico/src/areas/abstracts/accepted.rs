//! The contributions that accepted abstracts became.

use std::collections::HashMap;

use indico_model::ids::{AbstractId, ContributionId, EventId};
use indico_model::{Result, if_visible};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::list::export_as;
use super::{Abstract, EXPORT_SOME, READ};
use crate::contributions::{self, StoredContribution};
use crate::http::{Client, Route};
use crate::people::{self, ListedPerson};
use crate::undo::changed_since;

pub const FIND_CONTRIBUTIONS: Route = Route::group(&[contributions::LIST_FOR_MANAGERS, READ]);
pub const COMPARE_PEOPLE: Route = Route::group(&[EXPORT_SOME, contributions::READ_STORED]);

/// For so few abstracts, their pages cost less than the list of a large event's contributions.
const FEW: usize = 8;

/// The contribution that an acceptance made. It outlasts a reset, and any judgment that follows.
#[derive(Clone)]
pub struct MadeContribution {
    pub abstract_id: AbstractId,
    /// The page of an abstract that is no longer accepted does not have it.
    pub id: Option<ContributionId>,
    pub title: String,
    /// `None` where only the abstract's page could be read.
    pub is_scheduled: Option<bool>,
}

impl MadeContribution {
    /// All of an event's. `None` for a caller who does not manage contributions.
    pub async fn list(client: &Client, event: EventId) -> Result<Option<Vec<Self>>> {
        #[derive(Deserialize)]
        struct Row {
            id: ContributionId,
            title: String,
            abstract_id: Option<AbstractId>,
            start_dt: Option<String>,
        }

        let made = |Row { id, title, abstract_id, start_dt }| {
            Some(Self { abstract_id: abstract_id?, id: Some(id), title, is_scheduled: Some(start_dt.is_some()) })
        };
        let rows = if_visible(client.read(contributions::LIST_FOR_MANAGERS.at(&[&event])).json::<Vec<Row>>().await)?;
        Ok(rows.map(|rows| rows.into_iter().filter_map(made).collect()))
    }

    /// Those of these abstracts, from what [`Self::list`] gave or else from their pages.
    pub async fn among(
        client: &Client,
        event: EventId,
        ids: &[AbstractId],
        listed: Option<Vec<Self>>,
    ) -> Result<Vec<Self>> {
        Ok(match listed {
            Some(listed) => listed.into_iter().filter(|made| ids.contains(&made.abstract_id)).collect(),
            None => Abstract::read_each(client, event, ids).await?.iter().filter_map(Self::on_page).collect(),
        })
    }

    /// After a reset, the page tells of it only those who may withdraw the abstract.
    pub(super) fn on_page(shown: &Abstract) -> Option<Self> {
        let exists = shown.contribution.is_some() || shown.withdrawal_prompt.as_deref().is_some_and(warns_of_deletion);
        let (abstract_id, title) = (shown.heading.id, shown.heading.title.clone());
        exists.then_some(Self { abstract_id, id: shown.contribution, title, is_scheduled: None })
    }
}

/// In any language, that warning is on the line right below the question, and any other comes after a blank one.
fn warns_of_deletion(prompt: &str) -> bool {
    prompt.trim().lines().nth(1).is_some_and(|line| !line.trim().is_empty())
}

/// Someone who manages abstracts but not contributions has only each abstract's page to learn them from.
pub async fn find_contributions(
    client: &Client,
    event: EventId,
    accepted: &[AbstractId],
) -> Result<HashMap<AbstractId, ContributionId>> {
    let mut found = HashMap::new();
    if accepted.len() > FEW {
        let made = MadeContribution::list(client, event).await?;
        found.extend(made.into_iter().flatten().filter_map(|it| Some((it.abstract_id, it.id?))));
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
    struct Authored {
        id: AbstractId,
        persons: Vec<Map<String, Value>>,
    }

    let (ids, talks): (Vec<AbstractId>, Vec<ContributionId>) = made.iter().map(|(id, talk)| (*id, *talk)).unzip();
    let export = export_as::<Authored>(client, event, Some(&ids));
    let (export, talks) = tokio::try_join!(export, StoredContribution::read_all(client, event, &talks))?;
    // Indico copies only the name of a predefined affiliation.
    let as_copied = |listed: &ListedPerson| {
        let mut listed = listed.as_in_json();
        listed.values.remove("affiliation_id");
        listed
    };
    for Authored { id, persons } in export {
        let Some(talk) = talks.iter().find(|talk| made.get(&id) == Some(&talk.id)) else { continue };
        let (authors, now) = (Vec::from_iter(persons.into_iter().map(ListedPerson::in_json)), talk.people());
        if !people::is_as_made(&authors, &now, as_copied) {
            let names = Vec::from_iter(now.iter().map(ListedPerson::name));
            return Err(changed_since(format_args!("talk {} {:?}", talk.id, talk.title), "persons", names));
        }
    }
    Ok(())
}
