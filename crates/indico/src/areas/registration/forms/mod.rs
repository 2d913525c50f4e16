//! Registration forms themselves: listing, creating, opening and closing them.

mod create;
mod fields;
mod list;
mod occupancy;
mod removal;
mod rescheduling;
mod schedule;
mod uses;

pub(super) use create::SETTINGS;
pub use create::{CREATE, FormValues, NewForm};
pub use list::{FormSummary, LIST, list};
pub use occupancy::{OCCUPANCY, Occupancy, occupancy};
pub use removal::FormCreated;
pub use rescheduling::FormScheduled;
pub use schedule::{FormStateUpdate, OPEN, ScheduleEdit, ScheduleUpdate};
