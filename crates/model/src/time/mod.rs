//! Time as callers write it (local to an event) and as we compute with it (instants).
//!
//! A [`Zone`] is the only way from one to the other.

mod day;
mod local;
mod offsets;
mod recurrence;
mod window;
mod zone;

pub use day::Day;
pub use jiff::civil::Date;
pub use jiff::{SignedDuration, Timestamp};
pub use local::LocalTime;
pub use offsets::{MINUTE, Offsets, SHORTEST_SEASON, Sample};
pub use recurrence::{Frequency, Recurrence, SeriesEnd};
pub use window::Window;
pub use zone::Zone;

/// Years beyond these are typing slips, and near the calendar's ends Indico's arithmetic overflows.
const YEARS: std::ops::RangeInclusive<i16> = 1900..=2200;
