//! Mails that Indico sends by itself before an event.

mod create;
mod undo;

pub use create::{CREATE, NewReminder, ReminderRecipients, ReminderTime};
pub use undo::ReminderAdded;
pub(crate) use undo::{FILTERS, limited_to_form, limited_to_tag};
