//! Registration forms themselves: listing, creating, changing, opening and closing them.

mod create;
mod design;
mod edit;
mod fields;
mod list;
mod occupancy;
mod offers;
mod questions;
mod removal;
mod rescheduling;
mod restoring;
mod schedule;
mod settings;
mod setup;
mod unadding;
mod uses;

pub use create::{CREATE, FormValues, NewForm};
pub use edit::{EDIT, FormUpdate};
pub use list::{FormSummary, LIST, list};
pub use occupancy::{OCCUPANCY, Occupancy, occupancy};
pub use questions::QuestionsEdit;
pub use removal::FormCreated;
pub use rescheduling::FormScheduled;
pub use restoring::{QuestionEdited, QuestionSwitched};
pub use schedule::{FormStateUpdate, OPEN, ScheduleEdit, ScheduleUpdate};
pub(super) use settings::SETTINGS;
pub use settings::{FormEdited, SettingsEdit};
pub use unadding::QuestionsAdded;
