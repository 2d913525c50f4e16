//! The contributions that accepted abstracts became.

use std::collections::HashMap;

use indico_model::ids::{AbstractId, ContributionId, EventId};
use indico_model::{Code, Result};
use serde::Deserialize;

use super::{Abstract, READ};
use crate::contributions;
use crate::http::{Client, Route};

pub const FIND_CONTRIBUTIONS: Route = Route::group(&[contributions::LIST_FOR_MANAGERS, READ]);

/// For so few abstracts, their pages cost less than the list of a large event's contributions.
const FEW: usize = 8;

/// Someone who manages abstracts but not contributions has only each abstract's page to learn them from.
pub async fn find_contributions(
    client: &Client,
    event: EventId,
    accepted: &[AbstractId],
) -> Result<HashMap<AbstractId, ContributionId>> {
    #[derive(Deserialize)]
    struct Contribution {
        id: ContributionId,
        abstract_id: Option<AbstractId>,
    }

    let mut found = HashMap::new();
    if accepted.len() > FEW {
        match client.read(contributions::LIST_FOR_MANAGERS.at(&[&event])).json::<Vec<Contribution>>().await {
            Err(error) if error.is_denial() || error.code == Code::NotFound => {}
            all => found.extend(all?.into_iter().filter_map(|it| Some((it.abstract_id?, it.id)))),
        }
    }
    let others: Vec<_> = accepted.iter().copied().filter(|id| !found.contains_key(id)).collect();
    let others = Abstract::read_each(client, event, &others).await?;
    found.extend(others.into_iter().filter_map(|shown| Some((shown.heading.id, shown.contribution?))));
    Ok(found)
}
