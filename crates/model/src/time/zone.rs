use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Deserializer};

use super::LocalTime;
use super::offsets::{Offsets, SHORTEST_SEASON, by_tables};
use crate::{Error, Result};

/// An IANA timezone. One that is parsed from a name has only our tables; an event's has also what its site has shown,
/// which wins.
#[derive(Debug, Clone)]
pub struct Zone {
    tables: TimeZone,
    /// The name of a zone that is newer than our tables.
    new_name: Option<Arc<str>>,
    shown: Option<Arc<Offsets>>,
}

crate::as_json_string!(Zone);

/// Not the machine's, so that every replica gives the same answer.
static TABLES: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

impl Zone {
    pub const UTC: Self = Self::of(TimeZone::UTC);

    pub(super) const fn of(tables: TimeZone) -> Self {
        Self { tables, new_name: None, shown: None }
    }

    /// For a name that comes from Indico, which may know zones that we do not.
    pub fn named_by_site(name: &str) -> Self {
        name.parse().unwrap_or_else(|_| Self { new_name: Some(name.into()), ..Self::UTC })
    }

    /// `None` if the system does not name it.
    pub fn of_this_machine() -> Option<Self> {
        let system = TimeZone::try_system().ok()?;
        system.iana_name().map(|name| if name == "Etc/UTC" { "UTC" } else { name })?.parse().ok()
    }

    /// The name as our tables hold it, for values that are `Copy`.
    pub(super) fn listed_name(&self) -> Option<&'static str> {
        static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| TABLES.available().map(|it| it.to_string()).collect());
        NAMES.iter().map(String::as_str).find(|name| *name == self.name())
    }

    pub fn from_site<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::named_by_site(&String::deserialize(deserializer)?))
    }

    pub fn corrected_by(&self, shown: Arc<Offsets>) -> Self {
        Self { shown: Some(shown), ..self.clone() }
    }

    pub fn tables(&self) -> &TimeZone {
        &self.tables
    }

    pub fn name(&self) -> &str {
        self.new_name.as_deref().or(self.tables.iana_name()).unwrap_or("UTC")
    }

    fn offset(&self, instant: Timestamp) -> Offset {
        self.shown.as_ref().map_or_else(|| by_tables(&self.tables, instant), |shown| shown.at(instant, &self.tables))
    }

    pub fn local(&self, instant: Timestamp) -> LocalTime {
        LocalTime(self.offset(instant).to_datetime(instant))
    }

    /// The instant that a wall-clock time names. Indico silently changes a time that a clock change skips or
    /// repeats, so both are refused.
    pub fn instant(&self, time: LocalTime) -> Result<Timestamp> {
        let why = match self.readings(time) {
            [first, last] if first != last => "happens twice: the clocks go back",
            [only, _] if self.local(only) == time => return Ok(only),
            _ => "does not exist: the clocks skip it",
        };
        Err(Error::invalid_input(format!("{time} {why} in {self}. Choose another time.")))
    }

    /// The instant of a time that Indico shows. In an hour that the clocks repeat, its forms mean the second pass.
    pub fn stored(&self, time: LocalTime) -> Timestamp {
        let [_, last] = self.readings(time);
        last
    }

    /// The first and last instant at which the clock shows `time`; for a time that it skips, the later reading.
    pub fn readings(&self, time: LocalTime) -> [Timestamp; 2] {
        let with = |offset: Offset| offset.to_timestamp(time.0).unwrap_or(Timestamp::MAX);
        let reading = |hours| {
            let nearby = with(Offset::UTC).checked_add(SignedDuration::from_hours(hours));
            with(self.offset(nearby.unwrap_or(Timestamp::MAX)))
        };
        // No offset reaches 16 hours, so these lie on either side of the instant.
        let (old, new) = (reading(-16), reading(16));
        let (first, last) = (old.min(new), old.max(new));
        match [first, last].map(|instant| self.local(instant) == time) {
            [true, true] => [first, last],
            [true, false] => [first, first],
            [false, _] => [last, last],
        }
    }

    /// Whether the clocks change between two instants.
    pub fn changes_between(&self, start: Timestamp, end: Timestamp) -> bool {
        let steps = start.series(jiff::Span::new().hours(SHORTEST_SEASON.as_hours())).take_while(|step| *step < end);
        steps.chain([end]).any(|step| self.offset(step) != self.offset(start))
    }
}

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Zone {}

impl FromStr for Zone {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let zone = TABLES.get(name.trim()).ok().filter(|zone| zone.iana_name().is_some());
        zone.map(Self::of)
            .ok_or_else(|| Error::invalid_input(format!("{name:?} is not a timezone. Use a name like Europe/Zurich.")))
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::Sample;

    #[test]
    fn a_zone_that_our_tables_lack_keeps_its_name_and_takes_the_sites_offsets() {
        let (noon, shown) = ("2027-07-05T12:00Z".parse().unwrap(), "2027-07-05T09:00".parse().unwrap());
        let mut offsets = Offsets::default();
        offsets.add(Sample::of(noon, shown).unwrap());
        let zone = Zone::named_by_site("America/Newly_Named").corrected_by(offsets.into());
        assert_eq!((zone.name(), zone.local(noon), zone.instant(shown)), ("America/Newly_Named", shown, Ok(noon)));
    }
}
