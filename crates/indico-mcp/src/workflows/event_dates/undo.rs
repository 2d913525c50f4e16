//! Giving an event its dates back, with the timetable if that moved along. Indico moves relative reminders itself.

use std::collections::HashMap;

use indico::Route;
use indico::events::{Dates, DatesForm};
use indico::timetable::{Entry, Timetable};
use indico::undo::{Record, Reversal, Undoing, changed_since, must_restore};
use indico_agenda::Who;
use indico_model::ids::{ContributionId, EntryId, EventId, SessionId};
use indico_model::time::{LocalTime, SignedDuration, Zone};
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};

use crate::workflows::drift::{self, Drift};

#[derive(Serialize, Deserialize)]
pub struct EventMoved {
    pub(super) event: EventId,
    pub(super) before: ShownDates,
    pub(super) written: ShownDates,
    /// The timetable as it was, if it moved along.
    pub(super) entries: Vec<MovedEntry>,
    /// Whether a clock change makes the move take several writes.
    pub(super) drifts: bool,
    pub(super) is_finished: bool,
}

/// What the form shows.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ShownDates {
    start: LocalTime,
    end: LocalTime,
    timezone: String,
    displayed: [Option<LocalTime>; 2],
}

#[derive(Serialize, Deserialize)]
pub(super) struct MovedEntry {
    id: EntryId,
    /// With `session`, it tells an entry that has got a new id since.
    contribution: Option<ContributionId>,
    session: Option<SessionId>,
    start: LocalTime,
}

impl ShownDates {
    pub fn new(dates: &Dates, form: &DatesForm) -> Self {
        let Dates { start, end, timezone } = dates;
        Self { start: *start, end: *end, timezone: timezone.to_string(), displayed: form.displayed_dates() }
    }

    fn dates(&self) -> Dates {
        Dates { start: self.start, end: self.end, timezone: Zone::named_by_site(&self.timezone) }
    }

    fn starts_like(&self, other: &Self) -> bool {
        (self.start, &self.timezone) == (other.start, &other.timezone)
    }

    /// Whether they are those that an event has while it is on its way to `goal` across a clock change.
    fn are_halfway_to(&self, goal: &Self) -> bool {
        self.starts_like(goal)
            && drift::SPARE_HOURS.map(SignedDuration::from_hours).any(|it| goal.end.shifted(it) == self.end)
    }
}

impl MovedEntry {
    pub fn all_of(timetable: &Timetable) -> Vec<Self> {
        let moved = |entry: &Entry| Self {
            id: entry.id,
            contribution: entry.contribution_id(),
            session: entry.session_id(),
            start: timetable.zone.local(entry.start),
        };
        timetable.entries.iter().map(moved).collect()
    }
}

impl Record for EventMoved {
    const KIND: &'static str = "event_moved";
    const ROUTES: Route = super::ROUTES;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, event, drifts) = (&undoing.client, self.event, self.drifts);
        let mut form = DatesForm::load(client, event).await?;
        let (now, values) = (ShownDates::new(&form.dates()?, &form), form.values()?);
        let is_halfway =
            drifts && (now.are_halfway_to(&self.before) || (!self.is_finished && now.are_halfway_to(&self.written)));
        let goal = if is_halfway { self.before.clone() } else { self.restored(&now)? };
        if goal == now {
            return Ok(Reversal::default());
        }
        let moves_entries = !self.entries.is_empty() && (is_halfway || !now.starts_like(&goal));
        let ((_, timetable), dates) =
            tokio::try_join!(Timetable::read_with_event(client, event), goal.dates().on_site(client))?;
        let starts = if moves_entries { self.original_starts(&timetable, is_halfway)? } else { HashMap::new() };
        require_to_fit(&timetable, &starts, &dates)?;
        form.set_displayed_dates(goal.displayed)?;
        let mut changes = Changes::between(&values, &form.values_with(&dates));
        changes.note("timetable_entries_moved", 0, starts.len());
        Ok(Reversal::new(vec![(format!("event {event}"), changes)], async move |writer| {
            match drifts && moves_entries {
                true => Drift::back_to(dates, starts).move_event(&writer, event, form).await.map(drop),
                false => form.save(&writer, &dates, moves_entries).await,
            }
        }))
    }
}

impl EventMoved {
    /// All that was in the timetable, if that moved along.
    pub fn moved(&self) -> Vec<Who> {
        let who = |entry: &MovedEntry| entry.contribution.map_or(Who::Entry(entry.id), Who::Contribution);
        self.entries.iter().filter(|_| !self.before.starts_like(&self.written)).map(who).collect()
    }

    /// What we did not change stays as it is now. A new zone has changed what every time means.
    fn restored(&self, now: &ShownDates) -> Result<ShownDates> {
        let (Self { before, written, .. }, thing) = (self, format!("event {}", self.event));
        must_restore(&thing, "timezone", [&before.timezone, &written.timezone], &now.timezone)?;
        let restored = |field, time: fn(&ShownDates) -> Option<LocalTime>| {
            if time(before) == time(written) && (before.timezone == written.timezone || time(before).is_none()) {
                return Ok(time(now));
            }
            must_restore(&thing, field, [&time(before), &time(written)], &time(now)).map(|_| time(before))
        };
        let goal = ShownDates {
            start: restored("start", |it| Some(it.start))?.unwrap_or(now.start),
            end: restored("end", |it| Some(it.end))?.unwrap_or(now.end),
            timezone: before.timezone.clone(),
            displayed: [
                restored("displayed_start", |it| it.displayed[0])?,
                restored("displayed_end", |it| it.displayed[1])?,
            ],
        };
        match (goal.start < goal.end, goal.start == before.start) {
            (true, _) => Ok(goal),
            (false, true) => Err(changed_since(thing, "end", now.end)),
            (false, false) => Err(changed_since(thing, "start", now.start)),
        }
    }

    /// Indico moves all entries or none, so one that was added or moved since would lose the time that it was given.
    fn original_starts(&self, timetable: &Timetable, is_halfway: bool) -> Result<HashMap<EntryId, LocalTime>> {
        let by = self.written.start.since(self.before.start);
        let by_id: HashMap<_, _> = self.entries.iter().map(|known| (known.id, known)).collect();
        let gone = self.entries.iter().filter(|known| timetable.entries.iter().all(|entry| entry.id != known.id));
        let gone: Vec<_> = gone.collect();
        let original_start = |entry: &Entry| {
            let (start, title) = (timetable.zone.local(entry.start), entry.shown_title());
            let is_renewed = |known: &&&MovedEntry| {
                (known.contribution, known.session, known.start.shifted(by))
                    == (entry.contribution_id(), entry.session_id(), start)
            };
            match by_id.get(&entry.id).or_else(|| gone.iter().find(is_renewed)) {
                Some(known) if is_halfway || known.start.shifted(by) == start => Ok((entry.id, known.start)),
                Some(_) => Err(changed_since(format_args!("entry {} {title:?}", entry.id), "start", start)),
                None => Err(Error::conflict(format!(
                    "Entry {} {title:?} has been put at {start} since, and would move back with the rest.",
                    entry.id
                ))),
            }
        };
        timetable.entries.iter().map(original_start).collect()
    }
}

/// Entries without a place in `starts` stay where they are.
fn require_to_fit(timetable: &Timetable, starts: &HashMap<EntryId, LocalTime>, dates: &Dates) -> Result<()> {
    let zone = &dates.timezone;
    let is_outside = |entry: &&Entry| {
        let start = starts.get(&entry.id).map_or(entry.start, |start| zone.stored(*start));
        start < zone.stored(dates.start)
            || zone.stored(dates.end).duration_since(start) < entry.end.duration_since(entry.start)
    };
    timetable.entries.iter().find(is_outside).map_or(Ok(()), |entry| {
        let [start, end] = [entry.start, entry.end].map(|time| timetable.zone.local(time));
        Err(Error::conflict(format!(
            "Entry {} {:?} is now from {start} to {end}, and would lie outside the event's earlier dates.",
            entry.id,
            entry.shown_title()
        )))
    })
}
