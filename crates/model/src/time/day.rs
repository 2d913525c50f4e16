use std::fmt;
use std::str::FromStr;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use super::{LocalTime, YEARS, Zone};
use crate::{Error, Result};

/// A date as callers give it: `2026-10-05`, `today`, `yesterday`, `tomorrow` or an offset like `-30d`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Day {
    On(Date),
    FromToday(i16),
}

crate::as_json_string!(Day);

impl Day {
    pub const TODAY: Self = Self::FromToday(0);

    /// The calendar date, with "today" as it is in `zone`.
    pub fn date_in(self, zone: &Zone) -> Date {
        match self {
            Self::On(date) => date,
            Self::FromToday(days) => {
                zone.local(Timestamp::now()).date().saturating_add(SignedDuration::from_hours(24 * i64::from(days)))
            }
        }
    }

    /// Its first instant in `zone`, also where the clocks skip or repeat midnight.
    pub fn start_in(self, zone: &Zone) -> Timestamp {
        let [first, _] = zone.readings(LocalTime(self.date_in(zone).into()));
        first
    }

    pub fn is_relative(self) -> bool {
        matches!(self, Self::FromToday(_))
    }
}

impl FromStr for Day {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let day = match text.trim().to_lowercase().as_str() {
            "today" => Some(Self::TODAY),
            "yesterday" => Some(Self::FromToday(-1)),
            "tomorrow" => Some(Self::FromToday(1)),
            offset if offset.starts_with(['+', '-']) => {
                offset.strip_suffix('d').and_then(|days| days.parse().ok()).map(Self::FromToday)
            }
            date => Date::strptime("%Y-%m-%d", date).ok().filter(|date| YEARS.contains(&date.year())).map(Self::On),
        };
        day.ok_or_else(|| {
            Error::invalid_input(format!(
                "{text:?} is not a date. Use YYYY-MM-DD, today, yesterday, tomorrow or an offset like -30d."
            ))
        })
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::On(date) => date.fmt(f),
            Self::FromToday(0) => f.write_str("today"),
            Self::FromToday(days) => write!(f, "{days:+}d"),
        }
    }
}
