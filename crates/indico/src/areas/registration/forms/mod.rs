//! Registration forms themselves: listing, creating, opening and closing them.

mod create;
mod fields;
mod list;
mod occupancy;
mod schedule;

pub use create::{CREATE, FormValues, NewForm};
pub use list::{FormSummary, LIST, list};
pub use occupancy::{OCCUPANCY, Occupancy, occupancy};
pub use schedule::{FormStateUpdate, OPEN, ScheduleEdit, ScheduleUpdate};
