use indico_model::time::{LocalTime, Zone};
use jiff::civil::{Date, Time};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

/// A time in Indico's exports: a wall clock and its zone's name, but no offset.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct ExportTime {
    date: Date,
    time: Time,
    pub tz: String,
}

impl ExportTime {
    pub fn local(&self) -> LocalTime {
        LocalTime(self.date.to_datetime(self.time))
    }

    /// For exports that were asked for in UTC.
    pub fn instant(&self) -> Timestamp {
        debug_assert_eq!(self.tz, "UTC");
        Zone::UTC.stored(self.local())
    }

    /// The instants of an entry, using its length to tell the passes of a repeated hour apart. If that does not,
    /// it is the second pass, as in Indico's forms.
    pub fn span(&self, end: &Self, length: SignedDuration, zone: &Zone) -> (Timestamp, Timestamp) {
        let (starts, ends) = (zone.readings(self.local()), zone.readings(end.local()));
        let mut pairs = starts.into_iter().rev().flat_map(|start| ends.into_iter().rev().map(move |end| (start, end)));
        let ([_, last_start], [_, last_end]) = (starts, ends);
        pairs.find(|(start, end)| end.duration_since(*start) == length).unwrap_or((last_start, last_end))
    }
}
