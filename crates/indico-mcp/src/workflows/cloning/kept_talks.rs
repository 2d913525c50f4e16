//! A copy with only some of the talks. Indico copies all or none, so the others leave the copy again.

use indico::contributions::{self, Contribution};
use indico::events::Event;
use indico::timetable::{Entry, Timetable};
use indico::{Client, Route, Writer};
use indico_model::ids::{ContributionId, EventId};
use indico_model::{Cause, Error, EventType, IdKind, Result};

use crate::workflows::timetable;

pub(super) const ROUTES: Route = Route::group(&[contributions::DELETE_ALL, timetable::REMOVE]);

pub struct KeptTalks {
    /// As the original has them. Their copies have the same public numbers.
    pub talks: Vec<Contribution>,
    /// How many others the original has.
    pub left_out: usize,
}

impl KeptTalks {
    pub(super) async fn among(client: &Client, original: EventId, ids: &[ContributionId]) -> Result<Self> {
        let all = contributions::list(client, original).await?;
        let (talks, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|talk| ids.contains(&talk.id));
        if let Some(id) = ids.iter().find(|id| talks.iter().all(|talk| talk.id != **id)) {
            let missing = format!("keep_talks: event {original} has no talk with contribution_id {id}.");
            return Err(Error::not_found(missing).because(Cause::Unknown(IdKind::Contribution)));
        }
        Ok(Self { talks, left_out: others.len() })
    }

    /// Deletes the other talks of a new copy, and the blocks that had no talks but those.
    pub(super) async fn thin_out(&self, writer: &Writer, original: &Event, copy: EventId) -> Result<()> {
        let (all, Timetable { entries, .. }) =
            tokio::try_join!(contributions::list(writer, copy), Timetable::read(writer, copy))?;
        let is_kept = |talk: &Contribution| self.talks.iter().any(|kept| kept.public_id == talk.public_id);
        let (kept, others): (Vec<_>, Vec<_>) = all.into_iter().partition(is_kept);
        if kept.len() != self.talks.len() {
            return Err(Error::conflict("The talks to keep cannot be told in the copy, so it has them all."));
        }
        let others: Vec<_> = others.iter().map(|talk| talk.id).collect();
        contributions::delete_all(writer, copy, &others).await?;

        // A meeting's session goes with its last block, and its unscheduled talks would lose its protection.
        let shelters_a_talk = |block: &Entry| {
            original.kind != EventType::Conference
                && kept.iter().any(|talk| talk.start.is_none() && talk.session_id == block.session_id())
        };
        let is_emptied = |block: &&Entry| {
            let inside = entries.iter().filter(|entry| entry.parent == Some(block.id));
            let talks: Vec<_> = inside.filter_map(Entry::contribution_id).collect();
            !talks.is_empty() && talks.iter().all(|talk| others.contains(talk)) && !shelters_a_talk(block)
        };
        let emptied: Vec<_> = entries.iter().filter(is_emptied).map(|block| block.id).collect();
        if emptied.is_empty() { Ok(()) } else { Box::pin(timetable::remove_from_new(writer, copy, &emptied)).await }
    }
}
