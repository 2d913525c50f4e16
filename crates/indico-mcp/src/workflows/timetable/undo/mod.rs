//! The record of a timetable change, and the plan that takes it back.

mod present;
mod report;

use futures::future::try_join_all;
use indico::contributions::{ContributionCreated, ContributionEdited, SubcontributionCreated, SubcontributionEdited};
use indico::people::SubmittersJoined;
use indico::reversals::{self, Removals};
use indico::sessions::{self, SessionCreated};
use indico::undo::{Record, Reversal, Undoing};
use indico::{Route, Writer};
use indico_agenda::{Past, Trail, Who, checks};
use indico_model::Result;
use indico_model::ids::EventId;
use serde::{Deserialize, Serialize};

use self::report::{shortened, slot_changes};
use super::classic::{self, EntryEdited, EntryValues, Progress};
use super::{LiveProgramme, WRITE};
use crate::workflows::track_assignment::TrackChanged;

/// Until its call has ended well, it has every slot that the plan may lead through; then only the first and the last.
#[derive(Serialize, Deserialize)]
pub struct TimetableChanged {
    pub(super) event: EventId,
    pub(super) trail: Trail,
}

impl TimetableChanged {
    pub fn moved(&self) -> Vec<Who> {
        self.trail.moved()
    }
}

impl Record for TimetableChanged {
    const KIND: &'static str = "timetable_changed";
    const ROUTES: Route = Route::group(&[WRITE, reversals::REMOVE, sessions::DELETE, sessions::UNSCHEDULED]);
    const INCLUDES: &'static [&'static str] = &[
        Progress::KIND,
        EntryEdited::KIND,
        ContributionEdited::KIND,
        SubcontributionEdited::KIND,
        SubmittersJoined::KIND,
        TrackChanged::KIND,
        ContributionCreated::KIND,
        SubcontributionCreated::KIND,
        SessionCreated::KIND,
    ];

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (mut past, values) = with_progress(self.trail, undoing)?;
        let leaving: Vec<_> = past.needed_contributions().collect();
        let (mut live, removals, mut edits, more_edits, tracks, rights) = tokio::try_join!(
            LiveProgramme::read(&undoing.client, self.event),
            Removals::check(undoing, Some(&leaving)),
            reverse_all::<ContributionEdited>(undoing),
            reverse_all::<SubcontributionEdited>(undoing),
            reverse_all::<TrackChanged>(undoing),
            reverse_all::<SubmittersJoined>(undoing),
        )?;
        edits.extend(more_edits.into_iter().chain(tracks));
        (past.contributions, past.sessions) = (removals.contributions(), removals.sessions());
        live.learn_past(&past).await?;

        let mut draft = live.draft();
        let made = draft.take_back(&past)?;
        let made: Vec<_> = made.into_iter().zip(values).filter_map(|(key, values)| key.zip(values)).collect();
        live.require_no_bookings(made.iter().map(|(key, _)| *key).collect()).await?;
        let conveners = classic::require_unchanged(&live, made).await?;
        let mut changes = live.restore_entries(&mut draft, undoing).await?;
        let plan = draft.plan()?;
        undoing.client.warn_of(&plan.remarks);
        undoing.client.warn_of(checks::new_overlaps(&plan.before, &plan.after));
        if plan.is_empty() && edits.is_empty() && rights.is_empty() && removals.is_empty() {
            return Ok(Reversal::default());
        }

        changes.extend(edits.iter().chain(&rights).flat_map(|edit| edit.changes.clone()).chain(slot_changes(&plan)));
        changes.extend(removals.changes());
        let mut openings = live.openings(&plan).await?;
        openings.extend(edits.iter().chain(&rights).flat_map(|edit| edit.openings.clone()));
        let undoing = undoing.clone();
        let apply = async move |writer: Writer| {
            let writer = &writer;
            take_back_all::<ContributionEdited>(&undoing, writer).await?;
            take_back_all::<SubcontributionEdited>(&undoing, writer).await?;
            take_back_all::<TrackChanged>(&undoing, writer).await?;
            // Only now do the access lists lack what the lists of people took away.
            take_back_all::<SubmittersJoined>(&undoing, writer).await?;
            // On their way back, entries pass through slots and sessions in which they must not be left.
            writer.require_uncancelled()?;
            let writer = &writer.uncancellable();
            undoing.note(&Progress::Undoing(plan.trail()));
            removals.delete_contributions(writer).await?;
            classic::carry_out(&live, &plan, writer).await?;
            removals.delete_session_types(writer).await?;
            conveners.forget(writer, live.event.id).await;
            Ok(())
        };
        Ok(Reversal::new(shortened(changes), apply).opening(openings))
    }
}

/// The past of a trail, and for each of its creations what the form of a block or break said.
fn with_progress(trail: Trail, undoing: &Undoing) -> Result<(Past, Vec<Option<EntryValues>>)> {
    let (mut past, mut all_values) = (Past { trails: vec![trail], ..Past::default() }, Vec::new());
    for progress in undoing.records::<Progress>()? {
        match progress {
            Progress::Undoing(trail) => past.trails.push(trail),
            Progress::Created { creation, values } => {
                past.creations.push(creation);
                all_values.push(values);
            }
        }
    }
    Ok((past, all_values))
}

async fn reverse_all<R: Record>(undoing: &Undoing) -> Result<Vec<Reversal>> {
    let reversals = undoing.records::<R>()?.into_iter().rev().map(|record| record.reverse(undoing));
    let mut reversals = try_join_all(reversals.collect::<Vec<_>>()).await?;
    reversals.retain(|reversal| !reversal.is_empty());
    Ok(reversals)
}

/// Each form is loaded again just before its save, which would otherwise put back what others changed meanwhile.
async fn take_back_all<R: Record>(undoing: &Undoing, writer: &Writer) -> Result<()> {
    for record in undoing.records::<R>()?.into_iter().rev() {
        record.reverse(undoing).await?.apply(writer).await?;
    }
    Ok(())
}
