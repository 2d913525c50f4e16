//! Indico moves and copies a timetable by one fixed length of time. If the clocks change during the event's old or
//! new days, the entries after the change end up an hour off, and we put them back on their local times.

use std::collections::HashMap;
use std::ops::Range;

use indico::events::{self, Dates, DatesForm};
use indico::timetable::{Entry, Timetable};
use indico::{Route, Writer};
use indico_model::ids::{EntryId, EventId};
use indico_model::text::comma_list;
use indico_model::time::{LocalTime, SignedDuration, Timestamp};
use indico_model::{Cause, Code, Error, Result};

use super::timetable;

pub const ROUTES: Route = Route::group(&[events::DATES, timetable::MOVE]);

/// Each step of a repair names its result outright, so it may be repeated.
const ATTEMPTS: usize = 3;

/// How much later than it should an event may end until its entries are put right.
pub const SPARE_HOURS: Range<i64> = 2..6;

pub struct Drift {
    to: Dates,
    goal: Goal,
}

/// Where the entries belong.
enum Goal {
    /// On the local times that they had.
    Kept {
        from: Dates,
        /// By how much Indico moves everything.
        shift: SignedDuration,
    },
    Given(HashMap<EntryId, LocalTime>),
}

impl Drift {
    /// Whether any timezone tables could make it drift.
    pub fn is_possible(from: &Dates, to: &Dates) -> bool {
        (from.start, &from.timezone) != (to.start, &to.timezone) && (from.touch_a_night() || to.touch_a_night())
    }

    /// `None` if nothing drifts. Both zones must agree with the site.
    pub fn between(from: &Dates, to: &Dates) -> Result<Option<Self>> {
        let (old_start, old_end) = (from.timezone.stored(from.start), from.timezone.stored(from.end));
        let (start, end) = to.checked()?;
        let has_clock_change =
            from.timezone.changes_between(old_start, old_end) || to.timezone.changes_between(start, end);
        Ok((has_clock_change && Self::is_possible(from, to)).then(|| Self {
            to: to.clone(),
            goal: Goal::Kept { from: from.clone(), shift: start.duration_since(old_start) },
        }))
    }

    /// For entries whose starts are known. The zone must agree with the site.
    pub fn back_to(to: Dates, starts: HashMap<EntryId, LocalTime>) -> Self {
        Self { to, goal: Goal::Given(starts) }
    }

    /// Where an entry belongs, before or after Indico has shifted it.
    fn wanted_start(&self, entry: &Entry, is_shifted: bool) -> Result<Timestamp> {
        let (from, shift) = match &self.goal {
            Goal::Kept { from, shift } => (from, if is_shifted { *shift } else { SignedDuration::ZERO }),
            Goal::Given(starts) => {
                return Ok(starts.get(&entry.id).map_or(entry.start, |it| self.to.timezone.stored(*it)));
            }
        };
        let original = entry.start.checked_sub(shift).unwrap_or(entry.start);
        let local = from.timezone.local(original).shifted(self.to.start.since(from.start));
        self.to
            .timezone
            .instant(local)
            .map_err(|error| error.about(format_args!("The new start of {:?}", entry.shown_title())))
    }

    /// Refuses, before anything is written, what could not be put right afterwards.
    pub fn check(&self, original: &Timetable) -> Result<()> {
        let (_, end) = self.to.checked()?;
        for entry in &original.entries {
            if end.duration_since(self.wanted_start(entry, false)?) < entry.end.duration_since(entry.start) {
                return Err(Error::invalid_input(format!(
                    "end: {:?} would not be over by {}.",
                    entry.shown_title(),
                    self.to.end
                )));
            }
        }
        Ok(())
    }

    /// The entries that the way back cannot put right: it sets only starts, and sets them by the wall clock.
    pub fn one_way<'a>(&self, original: &'a Timetable) -> impl Iterator<Item = &'a Entry> {
        let wanted_end = |entry: &Entry| {
            self.wanted_start(entry, false).ok()?.checked_add(entry.end.duration_since(entry.start)).ok()
        };
        original.entries.iter().filter(move |entry| {
            let [first, last] = original.zone.readings(original.zone.local(entry.start));
            let mut contents = original.entries.iter().filter(|it| it.parent == Some(entry.id));
            first != last || contents.any(|it| wanted_end(it) > wanted_end(entry))
        })
    }

    /// Moves the event with its timetable, repairs that, and gives its dates.
    pub async fn move_event(&self, writer: &Writer, event: EventId, mut form: DatesForm) -> Result<DatesForm> {
        writer.require_uncancelled()?;
        let writer = &writer.uncancellable();
        if let Err(error) = form.save(writer, &self.with_room_to_spare(), true).await {
            if !is_out_of_reach(&error) {
                return Err(error);
            }
            // The save may have arrived although its answer, or that of its read-back, did not.
            match DatesForm::load(writer, event).await.and_then(|form| form.dates()) {
                Ok(now) if (now.start, &now.timezone) == (self.to.start, &self.to.timezone) => {}
                Ok(_) => return Err(error),
                Err(_) => return Err(unrepaired(error, event)),
            }
        }
        self.repair(writer, event).await
    }

    /// The new dates, ending late enough for Indico to accept the drifted entries.
    fn with_room_to_spare(&self) -> Dates {
        let later = |hours| self.to.end.shifted(SignedDuration::from_hours(hours));
        let end = SPARE_HOURS.map(later).find(|end| self.to.timezone.instant(*end).is_ok());
        Dates { end: end.unwrap_or(self.to.end), ..self.to.clone() }
    }

    /// Puts the entries and the end of an event that Indico has shifted on their local times, and gives its dates.
    pub async fn repair(&self, writer: &Writer, event: EventId) -> Result<DatesForm> {
        // Stopping now would leave wrong times behind.
        let writer = writer.uncancellable().with_client(|client| client.without_warnings());
        let (mut wanted, mut attempts) = (None, 0);
        loop {
            attempts += 1;
            match self.attempt(&writer, event, &mut wanted).await {
                Err(error) if attempts < ATTEMPTS && is_out_of_reach(&error) => {}
                Err(error) => return Err(self.with_what_is_left(error, event, wanted)),
                repaired => return repaired,
            }
        }
    }

    /// `wanted` is worked out once, from the timetable as Indico's shift left it.
    async fn attempt(&self, writer: &Writer, event: EventId, wanted: &mut Option<Starts>) -> Result<DatesForm> {
        let starts = match wanted {
            Some(starts) => starts,
            None => wanted.insert(self.corrections(Timetable::read_in(writer, event, &self.to.timezone).await?)?),
        };
        if !starts.is_empty() {
            timetable::retime(writer, event, starts).await?;
        }
        let mut form = DatesForm::load(writer, event).await?;
        form.save(writer, &self.to, false).await?;
        Ok(form)
    }

    fn corrections(&self, shifted: Timetable) -> Result<Starts> {
        let (mut errors, mut starts) = (HashMap::new(), Vec::new());
        for entry in shifted.entries {
            let wanted = self.wanted_start(&entry, true)?;
            let error = wanted.duration_since(entry.start);
            errors.insert(entry.id, error);
            // A block takes its contents along.
            if error != entry.parent.and_then(|block| errors.get(&block).copied()).unwrap_or_default() {
                starts.push((entry.id, wanted));
            }
        }
        Ok(starts)
    }

    fn with_what_is_left(&self, error: Error, event: EventId, wanted: Option<Starts>) -> Error {
        let Some(starts) = wanted else { return unrepaired(error, event) };
        let starts = starts.iter().map(|(entry, start)| format!("{entry} at {}", self.to.timezone.local(*start)));
        let left = format!(
            "Repeating the call will not finish it: event {event} must end at {}, and these entries must start as given: {}.",
            self.to.end,
            comma_list(starts, 100)
        );
        error.and(left).because(Cause::TimetableDrifted)
    }
}

type Starts = Vec<(EntryId, Timestamp)>;

/// Whether Indico was out of reach, so that the request may have arrived and another may succeed.
fn is_out_of_reach(error: &Error) -> bool {
    matches!(error.code, Code::Unavailable | Code::UnknownOutcome)
}

fn unrepaired(error: Error, event: EventId) -> Error {
    error
        .and(format_args!("Entries of event {event} after the clock change may be an hour off."))
        .because(Cause::TimetableDrifted)
}
