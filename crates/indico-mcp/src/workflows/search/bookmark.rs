//! A place in a sweep, which stays the same place when files and events are added or removed.

use std::cmp::Reverse;
use std::fmt;

use indico::events::clocks::Span;
use indico_model::time::Timestamp;

/// In the order of a sweep: the newest event first, and in it what the export shows and then each file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bookmark {
    start: Reverse<Timestamp>,
    event: Reverse<u32>,
    /// 0 stands for all that is not inside a file.
    file: u32,
    /// How many of its rows have been given.
    pub(super) rows: usize,
}

impl Bookmark {
    pub(super) fn of(event: &Span) -> Self {
        Self { event: Reverse(event.id.0), ..Self::at(event.start) }
    }

    /// Before all events that start then.
    pub(super) fn at(start: Timestamp) -> Self {
        Self { start: Reverse(start), event: Reverse(u32::MAX), file: 0, rows: 0 }
    }

    pub(super) fn of_its_event(self) -> Self {
        self.in_file(0)
    }

    pub(super) fn in_file(self, file: u32) -> Self {
        Self { file, rows: 0, ..self }
    }

    /// The same place, before any of its rows.
    pub(super) fn rewound(self) -> Self {
        self.in_file(self.file)
    }

    pub(super) fn after(self, rows: usize) -> Self {
        Self { rows: self.rows + rows, ..self }
    }

    pub(super) fn start(self) -> Timestamp {
        self.start.0
    }

    pub fn parse(text: &str) -> Option<Self> {
        let [start, event, file, rows] = text.split('_').collect::<Vec<_>>().try_into().ok()?;
        Some(Self {
            start: Reverse(Timestamp::from_microsecond(start.parse().ok()?).ok()?),
            event: Reverse(event.parse().ok()?),
            file: file.parse().ok()?,
            rows: rows.parse::<u32>().ok()? as usize,
        })
    }
}

impl fmt::Display for Bookmark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}_{}_{}", self.start.0.as_microsecond(), self.event.0, self.file, self.rows)
    }
}
