use jiff::civil::{Date, Time};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::{LocalTime, Zone};

/// A time in Indico's exports: a wall clock and its zone's name, but no offset.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct ExportTime {
    date: Date,
    time: Time,
    pub tz: Zone,
}

impl ExportTime {
    /// Both passes of an hour that the clocks repeat; otherwise the same instant twice.
    fn candidates(&self) -> [Timestamp; 2] {
        let ambiguous = self.tz.candidates(LocalTime(self.date.to_datetime(self.time)));
        [ambiguous.later(), ambiguous.earlier()].map(|instant| instant.unwrap_or(Timestamp::MAX))
    }

    /// Exact in exports asked for in UTC. Elsewhere a repeated hour reads as its second pass, as in Indico's forms.
    pub fn instant(&self) -> Timestamp {
        let [later, _] = self.candidates();
        later
    }

    /// The instants of an entry, using its length to tell the passes of a repeated hour apart.
    pub fn span(&self, end: &Self, length: SignedDuration) -> (Timestamp, Timestamp) {
        let mut pairs = self.candidates().into_iter().flat_map(|start| end.candidates().map(|end| (start, end)));
        pairs.find(|(start, end)| end.duration_since(*start) == length).unwrap_or((self.instant(), end.instant()))
    }
}
