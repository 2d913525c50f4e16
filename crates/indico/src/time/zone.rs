use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, TimeZone};

use super::LocalTime;
use crate::{Error, Result};

/// An IANA timezone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Zone(pub TimeZone);

crate::as_json_string!(Zone);

impl Zone {
    pub const UTC: Self = Self(TimeZone::UTC);

    pub fn local(&self, instant: Timestamp) -> LocalTime {
        LocalTime(self.0.to_datetime(instant))
    }

    /// The instant that a wall-clock time names. Indico silently changes a time that a clock change skips or
    /// repeats, so both are refused.
    pub fn instant(&self, time: LocalTime) -> Result<Timestamp> {
        let candidates = self.0.to_ambiguous_timestamp(time.0);
        let why = match candidates.offset() {
            AmbiguousOffset::Gap { .. } => "does not exist: the clocks skip it",
            AmbiguousOffset::Fold { .. } => "happens twice: the clocks go back",
            AmbiguousOffset::Unambiguous { .. } => "is out of range",
        };
        candidates
            .unambiguous()
            .map_err(|_| Error::invalid_input(format!("{time} {why} in {self}. Choose another time.")))
    }

    /// Whether the clocks change between two instants.
    pub fn changes_between(&self, start: Timestamp, end: Timestamp) -> bool {
        self.0.following(start).next().is_some_and(|change| change.timestamp() <= end)
    }
}

impl FromStr for Zone {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let zone = TimeZone::get(name.trim()).ok().filter(|zone| zone.iana_name().is_some());
        zone.map(Self)
            .ok_or_else(|| Error::invalid_input(format!("{name:?} is not a timezone. Use a name like Europe/Zurich.")))
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.iana_name().unwrap_or("UTC"))
    }
}
