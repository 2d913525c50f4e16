//! One change to one entry, from the caller's words to its result.

use indico::{contributions, timetable};
use indico_agenda::{Destination, Draft, Key, Plan, Programme};
use indico_model::ids::{ContributionId, EntryId, EventId, PublicId, SessionBlockId, SessionId};
use indico_model::text::comma_list;
use indico_model::time::{LocalTime, Zone};
use indico_model::{Changes, EntryKind, Error, Result};
use serde::Serialize;
use serde_json::json;

use super::LiveProgramme;
use super::execute::Executed;

/// The result of a tool that changes one entry.
#[derive(Serialize)]
pub struct Slot {
    event_id: EventId,
    entry_id: Option<EntryId>,
    kind: EntryKind,
    title: String,
    start: Option<LocalTime>,
    end: Option<LocalTime>,
    duration_minutes: i64,
    timezone: Zone,
    room: String,
    contribution_id: Option<ContributionId>,
    public_id: Option<PublicId>,
    session_id: Option<SessionId>,
    /// The block that it is, or is in.
    session_block_id: Option<SessionBlockId>,
    url: String,
    /// Absent for something new.
    pub changed: Option<Changes>,
    /// What `shift_later` moved.
    pub shifted: Vec<Shifted>,
    dry_run: Option<bool>,
    steps: Vec<String>,
}

#[derive(Serialize)]
pub struct Shifted {
    entry_id: Option<EntryId>,
    title: String,
    start: LocalTime,
}

impl LiveProgramme<'_> {
    pub fn destination(
        &self,
        start: LocalTime,
        block: Option<SessionBlockId>,
        shift_later: bool,
    ) -> Result<Destination> {
        let start = self.programme.zone.instant(start).map_err(|error| error.about("start"))?;
        Ok(Destination { start, block: block.map(|id| self.programme.block(id)).transpose()?, shift_later })
    }

    /// The entry with this id, which must be of this kind.
    pub fn entry_of_kind(&self, id: EntryId, kind: EntryKind) -> Result<Key> {
        let key = self.programme.entry(id)?;
        let tool = match self.programme[key].kind {
            actual if actual == kind => return Ok(key),
            EntryKind::SessionBlock => "update_session_block",
            EntryKind::Contribution => "update_contribution",
            EntryKind::Break => "update_break",
        };
        Err(Error::invalid_input(format!("entry_id: {id} is the {}. Use {tool}.", self.programme.describe(key))))
    }

    /// Carries out a draft that is about one activity.
    pub async fn change(&self, draft: Draft, key: Key) -> Result<Slot> {
        self.carry_out(&draft.plan()?, key).await
    }

    pub async fn carry_out(&self, plan: &Plan, key: Key) -> Result<Slot> {
        // Unlike an agenda, a move that is cut short cannot be finished by asking again.
        let Executed { programme, mut changes } = self.execute(plan, &self.call.client().old_uncancellable()).await?;
        Ok(self.slot(&programme, key, changes.remove(&key).unwrap_or_default()))
    }

    pub async fn preview(&self, plan: &Plan, key: Key) -> Result<Slot> {
        self.rehearse_and_warn(plan).await?;
        Ok(Slot { dry_run: Some(true), steps: plan.in_words(), ..self.slot(&plan.after, key, Changes::default()) })
    }

    fn slot(&self, after: &Programme, key: Key, mut changed: Changes) -> Slot {
        let (before, activity, zone) = (&self.programme, &after[key], &after.zone);
        let placement = |programme: &Programme| {
            let activity = &programme[key];
            json!({
                "start": activity.start.map(|start| zone.local(start)),
                "duration_minutes": Some(activity.length.as_mins()).filter(|_| before.known(key).is_some_and(|old| !old.is_contribution() || !old.length.is_zero())),
                "session_id": activity.session.and_then(|session| programme[session].id),
                "session_block_id": activity.parent.and_then(|block| programme[block].block_id),
                "entry_id": activity.entry_id,
            })
        };
        let changed = before.known(key).map(|_| {
            changed.merge(Changes::between(&placement(before), &placement(after)));
            changed
        });
        let (client, event_id, shown) = (self.call.client(), self.event.id, after.shown_period(key));
        Slot {
            event_id,
            entry_id: activity.entry_id,
            kind: activity.kind,
            title: after.title(key).to_owned(),
            start: shown.map(|period| zone.local(period.start)),
            end: shown.map(|period| zone.local(period.end)),
            duration_minutes: shown.map_or(activity.length, |period| period.length()).as_mins(),
            timezone: zone.clone(),
            room: after.room_of(key).to_owned(),
            contribution_id: activity.contribution_id,
            public_id: activity.public_id,
            session_id: activity.session.and_then(|session| after[session].id),
            session_block_id: after[activity.parent.unwrap_or(key)].block_id,
            url: activity.contribution_id.map_or_else(
                || timetable::url(client, event_id),
                |contribution| contributions::url(client, event_id, contribution),
            ),
            changed,
            shifted: self.others_moved(after, key),
            dry_run: None,
            steps: Vec::new(),
        }
    }

    /// Warns of the blocks that grew, and gives the entries that moved on their own account.
    fn others_moved(&self, after: &Programme, key: Key) -> Vec<Shifted> {
        let (mut shifted, mut grown) = (Vec::new(), Vec::new());
        let has_grown = |block: Key| after[block].length != self.programme[block].length && block != key;
        for (other, old, period) in self.programme.scheduled().filter(|(other, ..)| *other != key) {
            let Some(now) = after[other].period().filter(|now| *now != period) else { continue };
            let is_carried =
                old.parent.is_some_and(|block| after[block].start != self.programme[block].start && !has_grown(block));
            if has_grown(other) {
                grown.push(after.describe(other));
            } else if !is_carried {
                let (entry_id, title) = (after[other].entry_id, after.title(other).to_owned());
                shifted.push(Shifted { entry_id, title, start: after.zone.local(now.start) });
            }
        }
        if !grown.is_empty() {
            self.call.warn(format!("Extended to make room: {}.", comma_list(grown, 5)));
        }
        shifted.sort_by_key(|entry| entry.start);
        shifted
    }
}
