//! What an undo reads besides the timetable.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico::reversals::BookedBlocks;
use indico::undo::{Undoing, added_under};
use indico::{contributions, sessions};
use indico_agenda::{Draft, Key, Past, SPARE_SESSION};
use indico_model::{Changes, Error, Result, if_visible};

use crate::workflows::timetable::LiveProgramme;
use crate::workflows::timetable::classic::{self, EntryEdited};

/// Up to here, reading each contribution is quicker than the list of a large event.
const FEW: usize = 5;

impl LiveProgramme {
    /// Reads the contributions and sessions of a past plan that are not in the timetable.
    pub(super) async fn learn_past(&mut self, past: &Past) -> Result<()> {
        let (client, event) = (self.client.clone(), self.event.id);
        let known = self.contributions_by_id();
        let missing: BTreeSet<_> = past.needed_contributions().filter(|id| !known.contains_key(id)).collect();
        if missing.len() > FEW {
            self.merge(contributions::list_for_managers(&client, event).await?.into_iter().flatten());
        }
        for contribution in missing {
            if_visible(self.contribution(contribution).await)?;
        }
        for session in past.needed_sessions().collect::<BTreeSet<_>>() {
            if_visible(self.session(session).await)?;
        }
        let was_cut_short = past.trails.len() > 1;
        if was_cut_short && !self.programme.is_conference && self.event.can_manage {
            for spare in sessions::list(&client, event).await?.into_iter().filter(|it| it.title == SPARE_SESSION) {
                self.session_called(spare.id, &spare.title);
            }
        }
        Ok(())
    }

    pub(super) async fn require_no_bookings(&self, mut made: Vec<Key>) -> Result<()> {
        let programme = &self.programme;
        made.retain(|key| programme[*key].is_block());
        if made.is_empty() {
            return Ok(());
        }
        let booked = BookedBlocks::read(&self.client, self.event.id).await?;
        let is_booked = |block: &Key| {
            let session = programme[*block].session.map(|session| &programme[session]);
            let session = session.and_then(|session| Some((session.id?, session.title.as_str())));
            session.is_some_and(|session| booked.may_have(session, &programme[*block].title))
        };
        let booked = made.into_iter().find(is_booked);
        booked.map_or(Ok(()), |block| added_under(programme.name(block), vec!["a room booking".to_owned()]))
    }

    /// Has the plan take back the edits of blocks and breaks, and gives what that changes.
    pub(super) async fn restore_entries(
        &mut self,
        draft: &mut Draft,
        undoing: &Undoing,
    ) -> Result<Vec<(String, Changes)>> {
        let check = async |edited: EntryEdited| {
            let key = self.programme.entry(edited.entry)?;
            let reversal = classic::entry_reversal(&self.client, self.event.id, &self.programme, key, &edited).await?;
            Ok::<_, Error>((key, edited, reversal))
        };
        let checks: Vec<_> = undoing.records::<EntryEdited>()?.into_iter().map(check).collect();
        let mut changes = Vec::new();
        for (key, edited, reversal) in try_join_all(checks).await?.into_iter().filter(|(.., it)| !it.is_empty()) {
            draft.rewrite(key);
            self.restorations.insert(key, edited);
            changes.extend(reversal.changes);
        }
        Ok(changes)
    }
}
