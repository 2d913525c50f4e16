//! The change, and the result, of a tool that is about one timetable entry.

use indico::{contributions, timetable};
use indico_agenda::{Destination, Draft, Key, Shift, ShiftRule};
use indico_model::time::{LocalTime, Zone};
use indico_model::{Cause, EntryKind};

use super::shifting::Shifts;
use crate::tools::prelude::*;
use crate::workflows::timetable::{LiveProgramme, Outcome, TimetableChange};

/// Bytes of a preview.
const ROOM_FOR_STEPS: usize = 5000;

pub struct EntryChange {
    change: TimetableChange,
    key: Key,
    rule: Option<ShiftRule>,
}

#[derive(Serialize)]
struct Slot {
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
    #[serde(flatten)]
    shifts: Shifts,
    steps: Vec<String>,
}

pub fn destination(
    live: &LiveProgramme,
    start: LocalTime,
    block: Option<SessionBlockId>,
    shift: Shift,
) -> Result<Destination> {
    let start = live.programme.zone.instant(start).map_err(|error| error.about("start"))?;
    Ok(Destination { start, block: block.map(|id| live.programme.block(id)).transpose()?, shift })
}

/// The entry with this id, which must be of this kind.
pub fn entry_of_kind(live: &LiveProgramme, id: EntryId, kind: EntryKind) -> Result<Key> {
    let key = live.programme.entry(id)?;
    match live.programme[key].kind {
        actual if actual == kind => Ok(key),
        actual => Err(Error::invalid_input(format!("entry_id: {id} is the {}.", live.programme.describe(key)))
            .because(Cause::OtherKindOfEntry(actual))),
    }
}

impl EntryChange {
    pub async fn prepare(live: LiveProgramme, draft: Draft, key: Key, rule: Option<ShiftRule>) -> Result<Self> {
        Ok(Self { change: live.prepare(draft).await?, key, rule })
    }

    fn report(&self, client: &Client, Outcome { programme: after, mut details }: Outcome) -> (Slot, Changes) {
        let (key, plan, event_id) = (self.key, &self.change.plan, self.change.live.event.id);
        let (activity, zone, shown) = (&after[key], &after.zone, after.shown_period(key));
        let mut changed = details.remove(&key).unwrap_or_default();
        changed.merge(plan.slot_changes(key, &after));
        let slot = Slot {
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
            url: match activity.contribution_id {
                Some(contribution) => contributions::url(client, event_id, contribution),
                None => timetable::url(client, event_id),
            },
            shifts: Shifts::of(client, self.rule.as_ref(), Some((plan, key))),
            steps: Vec::new(),
        };
        (slot, changed)
    }
}

impl Change for EntryChange {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let (slot, changed) = self.report(client, self.change.preview().await?);
        Ok(Preview::new(Slot { steps: self.change.plan.in_words(ROOM_FOR_STEPS), ..slot }, changed))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        // Unlike an agenda, a move that is cut short cannot be finished by asking again.
        writer.require_uncancelled()?;
        let (slot, changed) = self.report(writer, self.change.apply(&writer.uncancellable()).await?);
        let is_new = self.change.plan.before.known(self.key).is_none();
        Ok(if is_new { Receipt::new(slot) } else { Receipt::changed(slot, changed) })
    }
}
