//! Talks whose abstract is no longer accepted. Indico keeps a talk, and its speakers, when a judgment is taken back.

use indico::abstracts::{self, MadeContribution};
use indico::{Client, Route, contributions};
use indico_model::ids::{ContributionId, EventId};
use indico_model::reviewing::AbstractState;
use indico_model::{Code, Result};

pub const ROUTES: Route = Route::group(&[contributions::LIST_FOR_MANAGERS, abstracts::EXPORT_SOME]);

/// Their titles, with the state of each one's abstract. Only those who manage both talks and abstracts learn of any.
pub async fn among(client: &Client, event: EventId, talks: &[ContributionId]) -> Result<Vec<(String, AbstractState)>> {
    if talks.is_empty() {
        return Ok(Vec::new());
    }
    let mut made = MadeContribution::list(client, event).await?.unwrap_or_default();
    made.retain(|talk| talk.id.is_some_and(|id| talks.contains(&id)));
    let ids: Vec<_> = made.iter().map(|talk| talk.abstract_id).collect();
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let exported = match abstracts::export_some(client, event, &ids).await {
        Err(error) if error.is_denial() || error.code == Code::Disabled => Vec::new(),
        other => other?,
    };
    let unaccepted = |talk: MadeContribution| {
        let state = exported.iter().find(|it| it.heading.id == talk.abstract_id)?.state;
        (state != AbstractState::Accepted).then_some((talk.title, state))
    };
    Ok(made.into_iter().filter_map(unaccepted).collect())
}
