use std::fmt;
use std::str::FromStr;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::Pieces;

use super::YEARS;
use crate::{Error, Result};

/// A wall-clock time to the minute, with no zone: `2026-10-05T14:30`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalTime(pub DateTime);

crate::as_json_string!(LocalTime);

impl LocalTime {
    pub fn date(self) -> Date {
        self.0.date()
    }

    /// The date and the time of day as we send them in forms. Some releases read 2027-05-03 as 5 March; every
    /// release reads a month's name rightly.
    pub fn for_forms(self) -> [String; 2] {
        ["%-d %B %Y", "%H:%M"].map(|format| self.0.strftime(format).to_string())
    }

    /// The same for a time in UTC, which Indico then does not read in the form's timezone.
    pub fn for_forms_in_utc(self) -> Vec<String> {
        let [date, time] = self.for_forms();
        vec![date, format!("{time}+00:00")]
    }

    /// How far the wall clock moves from `earlier` to this time, whatever the clock changes between.
    pub fn since(self, earlier: Self) -> SignedDuration {
        self.0.duration_since(earlier.0)
    }

    /// Moves the wall clock, so that a whole number of days keeps the time of day.
    pub fn shifted(self, by: SignedDuration) -> Self {
        Self(self.0.saturating_add(by))
    }
}

impl FromStr for LocalTime {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refuse = |why: &str| {
            Error::invalid_input(format!("{text:?} {why}. Write the event's local time as 2026-10-05T14:30."))
        };
        let pieces = Pieces::parse(text.trim()).map_err(|_| refuse("is not a valid date and time"))?;
        if pieces.offset().is_some() || pieces.time_zone_annotation().is_some() {
            return Err(refuse("has an offset or zone"));
        }
        let time = pieces.time().ok_or_else(|| refuse("has no time of day"))?;
        if time.second() != 0 || time.subsec_nanosecond() != 0 {
            return Err(refuse("has seconds, which Indico does not keep"));
        }
        if !YEARS.contains(&pieces.date().year()) {
            return Err(refuse(&format!("is not between the years {} and {}", YEARS.start(), YEARS.end())));
        }
        Ok(Self(pieces.date().to_datetime(time)))
    }
}

impl fmt::Display for LocalTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}T{:02}:{:02}", self.0.date(), self.0.hour(), self.0.minute())
    }
}
