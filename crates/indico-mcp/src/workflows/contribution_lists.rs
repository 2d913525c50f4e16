//! Lists of contributions.

use std::collections::HashMap;

use indico::Client;
use indico::contributions::{self, Contribution, Subcontribution};
use indico::timetable::Timetable;
use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::people::StoredPerson;
use indico_model::text::Words;

/// Whether a query finds a contribution: by its own `texts`, or by those together with one subcontribution's title and
/// speakers. Only the subcontributions that have some of the words are kept.
pub fn is_found(words: &Words, texts: &[String], parts: &mut Vec<Subcontribution>) -> bool {
    parts.retain(|part| {
        let own: Vec<_> = part.speakers.iter().map(StoredPerson::name).chain([part.title.clone()]).collect();
        own.iter().any(|text| words.any_in(text)) && words.all_in(texts.iter().chain(&own))
    });
    !parts.is_empty() || words.all_in(texts)
}

/// By start; the unscheduled ones last.
pub fn sort(contributions: &mut [Contribution]) {
    contributions
        .sort_by_key(|contribution| (contribution.start.is_none(), contribution.start, contribution.public_id));
}

/// Every contribution with its session's id. Readers get only the session's title with a contribution, so for them the
/// timetable supplies the id: by the contribution's slot, or else by a title that only one session has.
pub async fn with_session_ids(client: &Client, event: EventId) -> Result<Vec<Contribution>> {
    add_session_ids(client, event, contributions::list(client, event).await?).await
}

pub async fn add_session_ids(
    client: &Client,
    event: EventId,
    mut contributions: Vec<Contribution>,
) -> Result<Vec<Contribution>> {
    if contributions
        .iter()
        .all(|contribution| contribution.session_id.is_some() == contribution.session_title.is_some())
    {
        return Ok(contributions);
    }
    let timetable = Timetable::read(client, event).await?;
    let (mut by_contribution, mut by_title) = (HashMap::new(), HashMap::new());
    for (entry, session) in timetable.entries.iter().filter_map(|entry| Some((entry, entry.session.as_ref()?))) {
        by_contribution.extend(entry.contribution_id().map(|contribution| (contribution, session.id)));
        by_title.entry(&session.title).or_insert(Some(session.id)).take_if(|known| *known != session.id);
    }
    for contribution in &mut contributions {
        contribution.session_id = by_contribution
            .get(&contribution.id)
            .copied()
            .or_else(|| *by_title.get(contribution.session_title.as_ref()?)?);
    }
    Ok(contributions)
}
