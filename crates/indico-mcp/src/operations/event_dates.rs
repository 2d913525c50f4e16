//! Moving an event, or a copy of it, so that its timetable keeps its local times.

use std::collections::HashMap;

use indico::events::{self, Dates, DatesForm};
use indico::ids::EventId;
use indico::time::{LocalTime, SignedDuration, Timestamp, Zone};
use indico::timetable::{Entry, Timetable};
use indico::{Changes, Error, Result, Route};
use serde_json::json;

use super::timetable;
use crate::registry::Call;

pub const ROUTES: Route = Route::group(&[events::DATES, timetable::MOVE]);

/// New dates that are checked but not yet sent.
pub struct Move {
    event: EventId,
    form: DatesForm,
    from: Dates,
    to: Dates,
    move_timetable: bool,
    drift: Option<Drift>,
}

impl Move {
    /// `None` if no date is given. A start alone keeps the length, and a timezone alone keeps the wall-clock times.
    pub async fn prepare(
        call: &Call,
        event: EventId,
        (start, end, timezone): (Option<LocalTime>, Option<LocalTime>, Option<Zone>),
        move_timetable: bool,
    ) -> Result<Option<Self>> {
        if start.is_none() && end.is_none() && timezone.is_none() {
            return Ok(None);
        }
        let form = DatesForm::load(call.client(), event).await?;
        let from = form.dates()?;
        let mut to = from.starting_at(start.unwrap_or(from.start));
        to.end = end.unwrap_or(to.end);
        to.timezone = timezone.unwrap_or(to.timezone);
        to.checked()?;
        let drift = if move_timetable && form.has_timetable() { Drift::between(&from, &to)? } else { None };
        if let Some(drift) = &drift {
            drift.check(&Timetable::read(call.client(), event).await?)?;
        }
        Ok(Some(Self { event, form, from, to, move_timetable, drift }))
    }

    pub async fn save(mut self, call: &Call) -> Result<Changes> {
        let stored = match &self.drift {
            Some(drift) => {
                self.form.save(&drift.with_room_to_spare(), true).await?;
                drift.repair(call, self.event).await?
            }
            None => {
                self.form.save(&self.to, self.move_timetable).await?;
                self.form.dates()?
            }
        };
        Ok(Changes::between(&json!(self.from), &json!(stored)))
    }
}

/// Indico moves and copies a timetable by one fixed length of time. If the clocks change during the event's old or
/// new days, the entries after the change end up an hour off.
pub struct Drift {
    from: Dates,
    to: Dates,
    /// By how much Indico moves everything.
    shift: SignedDuration,
}

impl Drift {
    /// `None` if nothing can drift.
    pub fn between(from: &Dates, to: &Dates) -> Result<Option<Self>> {
        let (old_start, old_end) = (from.timezone.stored(from.start), from.timezone.stored(from.end));
        let (start, end) = to.checked()?;
        let has_clock_change =
            from.timezone.changes_between(old_start, old_end) || to.timezone.changes_between(start, end);
        let has_moved = (from.start, &from.timezone) != (to.start, &to.timezone);
        Ok((has_clock_change && has_moved).then(|| Self {
            from: from.clone(),
            to: to.clone(),
            shift: start.duration_since(old_start),
        }))
    }

    /// Where an entry that started at `original` belongs.
    fn wanted_start(&self, entry: &Entry, original: Timestamp) -> Result<Timestamp> {
        let local = self.from.timezone.local(original).shifted(self.to.start.since(self.from.start));
        self.to
            .timezone
            .instant(local)
            .map_err(|error| error.about(format_args!("The new start of {:?}", entry.shown_title())))
    }

    /// Refuses, before anything is written, what could not be put right afterwards.
    pub fn check(&self, original: &Timetable) -> Result<()> {
        let (_, end) = self.to.checked()?;
        for entry in &original.entries {
            if end.duration_since(self.wanted_start(entry, entry.start)?) < entry.end.duration_since(entry.start) {
                return Err(Error::invalid_input(format!(
                    "end: {:?} would not be over by {}.",
                    entry.shown_title(),
                    self.to.end
                )));
            }
        }
        Ok(())
    }

    /// The new dates, ending late enough for Indico to accept the drifted entries.
    fn with_room_to_spare(&self) -> Dates {
        let later = |hours| self.to.end.shifted(SignedDuration::from_hours(hours));
        let end = (2..6).map(later).find(|end| self.to.timezone.instant(*end).is_ok());
        Dates { end: end.unwrap_or(self.to.end), ..self.to.clone() }
    }

    /// Puts the entries and the end of an event that Indico has shifted on their local times, and gives its dates.
    pub async fn repair(&self, call: &Call, event: EventId) -> Result<Dates> {
        // Stopping now would leave wrong times behind.
        let call = call.uncancellable();
        let client = call.client();
        let repairing = async {
            let (mut errors, mut starts) = (HashMap::new(), Vec::new());
            for entry in Timetable::read(client, event).await?.entries {
                let wanted = self.wanted_start(&entry, entry.start.checked_sub(self.shift).unwrap_or(entry.start))?;
                let error = wanted.duration_since(entry.start);
                errors.insert(entry.id, error);
                // A block takes its contents along.
                if error != entry.parent.and_then(|block| errors.get(&block).copied()).unwrap_or_default() {
                    starts.push((entry.id, wanted));
                }
            }
            if !starts.is_empty() {
                timetable::retime(&call, event, &starts).await?;
            }
            let mut form = DatesForm::load(client, event).await?;
            form.save(&self.to, false).await?;
            form.dates()
        };
        repairing.await.map_err(|error| {
            error.and(format_args!(
                "Entries of event {event} after the clock change may be an hour off; check them with get_timetable."
            ))
        })
    }
}
