use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, AmbiguousTimestamp, TimeZone};

use super::LocalTime;
use crate::{Error, Result};

/// An IANA timezone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Zone(pub TimeZone);

crate::as_json_string!(Zone);

/// Indico's timezone tables end with 2037. From then on it keeps each zone's last offset, and so must we.
const TABLES_END: Timestamp = Timestamp::constant(2_145_916_800, 0);

impl Zone {
    pub const UTC: Self = Self(TimeZone::UTC);

    pub fn local(&self, instant: Timestamp) -> LocalTime {
        LocalTime(self.0.to_offset(instant.min(TABLES_END)).to_datetime(instant))
    }

    /// The instant that a wall-clock time names. Indico silently changes a time that a clock change skips or
    /// repeats, so both are refused.
    pub fn instant(&self, time: LocalTime) -> Result<Timestamp> {
        let candidates = self.candidates(time);
        let why = match candidates.offset() {
            AmbiguousOffset::Gap { .. } => "does not exist: the clocks skip it",
            AmbiguousOffset::Fold { .. } => "happens twice: the clocks go back",
            AmbiguousOffset::Unambiguous { .. } => "is out of range",
        };
        candidates
            .unambiguous()
            .map_err(|_| Error::invalid_input(format!("{time} {why} in {self}. Choose another time.")))
    }

    /// The instant of a time that Indico shows. In an hour that the clocks repeat, its forms mean the second pass.
    pub fn stored(&self, time: LocalTime) -> Timestamp {
        self.candidates(time).later().unwrap_or(Timestamp::MAX)
    }

    pub(super) fn candidates(&self, time: LocalTime) -> AmbiguousTimestamp {
        if time > self.local(TABLES_END) {
            return TimeZone::fixed(self.0.to_offset(TABLES_END)).to_ambiguous_timestamp(time.0);
        }
        self.0.to_ambiguous_timestamp(time.0)
    }

    /// Whether the clocks change between two instants.
    pub fn changes_between(&self, start: Timestamp, end: Timestamp) -> bool {
        self.0.following(start).next().is_some_and(|change| change.timestamp() <= end.min(TABLES_END))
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
