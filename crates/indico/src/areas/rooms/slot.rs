//! When a room is wanted: the same hours on one or more days.

use indico_model::time::{Day, Frequency, LocalTime, Recurrence, SeriesEnd};
use indico_model::{Error, Result};
use jiff::SignedDuration;
use jiff::civil::{Date, Time};

use crate::http::Target;

const MOST_DAYS: i32 = 3 * 366;
const LAST_MINUTE: Time = Time::constant(23, 59, 0, 0);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot {
    pub first_day: Date,
    last_day: Date,
    from: Time,
    to: Time,
    repeat: Option<(Frequency, u16)>,
}

impl Slot {
    /// A span of several days means its hours on each of them. `None` if those hours run past midnight, which no
    /// booking can; ending at midnight is taken as 23:59.
    pub fn between(start: LocalTime, end: LocalTime) -> Option<Self> {
        let end = if end.0.time() == Time::MIN { end.shifted(SignedDuration::from_mins(-1)) } else { end };
        let (first_day, last_day) = (start.date(), end.date());
        let repeat = (first_day != last_day).then_some((Frequency::Daily, 1));
        let slot = Self { first_day, last_day, from: start.0.time(), to: end.0.time(), repeat };
        (slot.from < slot.to && first_day <= last_day).then_some(slot)
    }

    pub(super) fn whole_days(first_day: Date, last_day: Date) -> Self {
        Self { first_day, last_day, from: Time::MIN, to: LAST_MINUTE, repeat: None }
    }

    /// Monthly keeps the weekday's rank: the second Tuesday, or the last. `on_site` gives a day on the site's calendar.
    pub fn repeated(self, recurrence: Recurrence, on_site: impl FnOnce(Day) -> Date) -> Result<Self> {
        let Recurrence { frequency, every, end } = recurrence;
        if self.repeat.is_some() {
            return Err(Error::invalid_input("repeat needs a start and end on one day: those of the first booking."));
        }
        if every == 0 || (frequency == Frequency::Daily && every != 1) {
            return Err(Error::invalid_input(
                "every must be 1 or more, and Indico repeats daily bookings only with 1.",
            ));
        }
        let last_day = match end {
            SeriesEnd::Until(day) => on_site(day),
            SeriesEnd::Count(count) => i64::try_from(count)
                .ok()
                .and_then(|count| recurrence.nth_by_weekday(self.first_day, count - 1))
                .unwrap_or(Date::MAX),
        };
        if last_day < self.first_day {
            return Err(Error::invalid_input("The series would end before its start."));
        }
        // Indico holds the end that it is sent against its limits, whether or not the series has that day.
        Self { last_day, ..self }.within_limit()?;
        let days = (0..).map_while(|nth| recurrence.nth_by_weekday(self.first_day, nth));
        let last_day = days.take_while(|day| *day <= last_day).last().unwrap_or(self.first_day);
        Ok(Self { last_day, repeat: Some((frequency, every)), ..self })
    }

    pub fn within_limit(self) -> Result<Self> {
        match self.days_spanned() {
            ..=MOST_DAYS => Ok(self),
            _ => Err(Error::too_large(format!("That spans more than {MOST_DAYS} days. Ask for less."))),
        }
    }

    pub(super) fn last_day(self) -> Date {
        self.last_day
    }

    /// 0 for a single day.
    pub(super) fn days_spanned(self) -> i32 {
        (self.last_day - self.first_day).get_days()
    }

    /// A span of `days` when nothing was booked, blocked or closed, and of only the first second of these hours.
    pub(super) fn long_ago(self, days: i32) -> Self {
        let first_day = Date::constant(1800, 1, 1);
        let last_day = first_day.saturating_add(SignedDuration::from_hours(24 * i64::from(days)));
        let to = self.from.saturating_add(SignedDuration::from_secs(1));
        Self { first_day, last_day, to, repeat: None, ..self }
    }

    pub fn start_on(self, day: Date) -> LocalTime {
        LocalTime(day.to_datetime(self.from))
    }

    pub fn end_on(self, day: Date) -> LocalTime {
        LocalTime(day.to_datetime(self.to))
    }

    pub fn is_series(self) -> bool {
        self.repeat.is_some()
    }

    /// The same days and length, `by` later; `None` if that leaves the day.
    pub(super) fn shifted(self, by: SignedDuration) -> Option<Self> {
        Some(Self { from: self.from.checked_add(by).ok()?, to: self.to.checked_add(by).ok()?, ..self })
    }

    /// Indico needs all four even for one day, or it ignores the times.
    pub(super) fn fields(self) -> [(&'static str, String); 4] {
        let (frequency, every) = match self.repeat {
            None => ("NEVER", 0),
            Some((Frequency::Daily, every)) => ("DAY", every),
            Some((Frequency::Weekly, every)) => ("WEEK", every),
            Some((Frequency::Monthly, every)) => ("MONTH", every),
        };
        [
            ("start_dt", self.start_on(self.first_day).0.to_string()),
            ("end_dt", self.end_on(self.last_day).0.to_string()),
            ("repeat_frequency", frequency.to_owned()),
            ("repeat_interval", every.to_string()),
        ]
    }

    pub(super) fn in_query(self, target: Target) -> Target {
        self.fields().into_iter().fold(target, |target, (name, value)| target.query(name, value))
    }
}
