//! Lists of talks.

use std::collections::HashMap;

use indico::contributions::{self, Contribution};
use indico::ids::EventId;
use indico::timetable::Timetable;
use indico::{Client, Result};

/// By start; the unscheduled ones last.
pub fn sort(talks: &mut [Contribution]) {
    talks.sort_by_key(|talk| (talk.start.is_none(), talk.start, talk.public_id));
}

/// Every talk with its session's id. Readers get only the session's title with a talk, so for them the timetable
/// supplies the id: by the talk's slot, or else by a title that only one session has.
pub async fn with_session_ids(client: &Client, event: EventId) -> Result<Vec<Contribution>> {
    let mut talks = contributions::list(client, event).await?;
    if talks.iter().all(|talk| talk.session_id.is_some() == talk.session_title.is_some()) {
        return Ok(talks);
    }
    let timetable = Timetable::read(client, event).await?;
    let (mut by_talk, mut by_title) = (HashMap::new(), HashMap::new());
    for (entry, session) in timetable.entries.iter().filter_map(|entry| Some((entry, entry.session.as_ref()?))) {
        by_talk.extend(entry.contribution_id().map(|talk| (talk, session.id)));
        by_title.entry(&session.title).or_insert(Some(session.id)).take_if(|known| *known != session.id);
    }
    for talk in &mut talks {
        talk.session_id = by_talk.get(&talk.id).copied().or_else(|| *by_title.get(talk.session_title.as_ref()?)?);
    }
    Ok(talks)
}
