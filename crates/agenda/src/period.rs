//! A stretch of time, and the arithmetic that planning needs.

pub(crate) use indico_model::time::MINUTE;
use jiff::{SignedDuration, Timestamp};

/// From `start` up to, but not including, `end`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Period {
    pub start: Timestamp,
    pub end: Timestamp,
}

impl Period {
    pub fn new(start: Timestamp, length: SignedDuration) -> Self {
        Self { start, end: later(start, length) }
    }

    pub fn length(self) -> SignedDuration {
        self.end.duration_since(self.start)
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// The shortest period that contains both.
    pub fn hull(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// What two periods that overlap have in common.
    pub(crate) fn shared_with(self, other: Self) -> Self {
        Self { start: self.start.max(other.start), end: self.end.min(other.end) }
    }

    /// The free time between the two, unless they overlap or adjoin.
    pub(crate) fn gap(self, other: Self) -> Option<Self> {
        let gap = Self { start: self.end.min(other.end), end: self.start.max(other.start) };
        (gap.start < gap.end).then_some(gap)
    }
}

pub(crate) fn later(time: Timestamp, by: SignedDuration) -> Timestamp {
    time.checked_add(by).unwrap_or(time)
}
