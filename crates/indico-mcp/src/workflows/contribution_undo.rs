//! Taking back those changes to a contribution that its form does not make: its session, and a length alone.

use indico::contributions::{self, Contribution};
use indico::events::{self, Event};
use indico::undo::{Record, Reversal, Undoing, changed_since, must_restore};
use indico::{Client, Route, Writer, sessions};
use indico_agenda::{Destination, Period, Shift};
use indico_model::ids::{ContributionId, EventId, SessionBlockId, SessionId};
use indico_model::time::{SignedDuration, Timestamp};
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};

use super::protection;
use super::timetable::{self, LiveProgramme};

#[derive(Serialize, Deserialize)]
pub struct LengthChanged {
    pub event: EventId,
    pub contribution: ContributionId,
    pub minutes_before: i64,
    pub minutes_written: i64,
}

impl Record for LengthChanged {
    const KIND: &'static str = "contribution_length_changed";
    const ROUTES: Route = contributions::SET_LENGTH;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let Self { event, contribution, minutes_before, minutes_written } = self;
        let now = Contribution::read(&undoing.client, event, contribution).await?;
        let (thing, minutes) = (now.name(), now.duration.as_mins());
        if !must_restore(&thing, "duration_minutes", [&minutes_before, &minutes_written], &minutes)? {
            return Ok(Reversal::default());
        }
        if now.block.is_some() {
            return Err(changed_since(thing, "session_block_id", now.block));
        }
        let length = SignedDuration::try_from_mins(minutes_before).unwrap_or_default();
        let mut changes = Changes::default();
        changes.note("duration_minutes", minutes, minutes_before);
        Ok(Reversal::new(vec![(thing, changes)], async move |writer| {
            let action = format!("restoring the length of talk {contribution}");
            contributions::resize(&writer, event, contribution, length, &action).await
        }))
    }
}

#[derive(Serialize, Deserialize)]
pub struct SessionAssigned {
    event: EventId,
    contribution: ContributionId,
    before: Option<SessionId>,
    written: Option<SessionId>,
    lost_slot: Option<Slot>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Slot {
    start: Timestamp,
    block: Option<SessionBlockId>,
}

impl SessionAssigned {
    pub fn new(event: EventId, before: &Contribution, written: Option<SessionId>) -> Self {
        Self { event, contribution: before.id, before: before.session_id, written, lost_slot: Slot::of(before) }
    }
}

impl Record for SessionAssigned {
    const KIND: &'static str = "contribution_session_assigned";
    const ROUTES: Route = Route::group(&[events::READ, protection::ROUTES, timetable::MOVE]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, Self { event, contribution, before, written, lost_slot }) = (&undoing.client, self);
        let (event, now, sessions) = tokio::try_join!(
            Event::read(client, event),
            Contribution::read(client, event, contribution),
            sessions::list(client, event)
        )?;
        let (thing, local) = (now.name(), |slot: Option<Slot>| slot.map(|slot| event.zone.local(slot.start)));
        let moves = must_restore(&thing, "session_id", [&before, &written], &now.session_id)?;
        let slot = match Slot::of(&now) {
            None => lost_slot,
            present if present == lost_slot && !moves => None,
            // It lost none, and is in its old session, so a later slot is nothing to this change.
            _ if lost_slot.is_none() && !moves => None,
            present => return Err(changed_since(thing, "start", local(present))),
        };
        if !moves && slot.is_none() {
            return Ok(Reversal::default());
        }
        if let Some(gone) = before.filter(|id| sessions.iter().all(|session| session.id != *id)) {
            return Err(Error::conflict(format!("Session {gone}, which {thing} was in, has been deleted since.")));
        }
        if let Some(slot) = slot {
            slot.require_room(client, event.id, &now, before).await?;
        }
        let openings =
            protection::reopenings(client, &event, &sessions, &[contribution], now.session_id, before).await?;
        let mut changes = Changes::default();
        changes.note("session_id", now.session_id, before);
        changes.note("start", None, local(slot));
        let reversal = Reversal::new(vec![(thing, changes)], async move |writer| {
            writer.require_uncancelled()?;
            let writer = &writer.uncancellable();
            if moves {
                contributions::set_session(writer, event.id, contribution, before).await?;
            }
            match slot {
                Some(slot) => slot.give_to(writer, event.id, contribution).await,
                None => Ok(()),
            }
        });
        Ok(reversal.opening(openings))
    }
}

impl Slot {
    fn of(talk: &Contribution) -> Option<Self> {
        Some(Self { start: talk.start?, block: talk.block })
    }

    /// Scheduling would stretch a block or an event that has been moved or shortened since.
    async fn require_room(
        self,
        client: &Client,
        event: EventId,
        talk: &Contribution,
        session: Option<SessionId>,
    ) -> Result<()> {
        let programme = LiveProgramme::read(client, event).await?.programme;
        let block = |id| programme.block(id).ok().map(|key| &programme[key]);
        let room = match self.block.map(block) {
            None => Some(programme.period),
            Some(block) => {
                block.filter(|it| it.session.and_then(|key| programme[key].id) == session).and_then(|it| it.period())
            }
        };
        if room.is_some_and(|room| room.contains(Period::new(self.start, talk.duration))) {
            return Ok(());
        }
        let (parent, start) = (if self.block.is_some() { "block" } else { "event" }, programme.zone.local(self.start));
        Err(Error::conflict(format!("The slot that {} had at {start} no longer fits into its {parent}.", talk.name())))
    }

    async fn give_to(self, writer: &Writer, event: EventId, contribution: ContributionId) -> Result<()> {
        let (live, _) = LiveProgramme::read_with_contributions(writer, event).await?;
        let block = self.block.map(|id| live.programme.block(id)).transpose()?;
        let mut draft = live.draft();
        draft.place(
            live.programme.contribution(contribution)?,
            Destination { start: self.start, block, shift: Shift::Nothing },
        )?;
        live.prepare(draft).await?.apply(writer).await.map(drop)
    }
}
