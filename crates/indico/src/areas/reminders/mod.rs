//! Mails that Indico sends by itself before an event.

mod create;

pub use create::{CREATE, NewReminder, ReminderRecipients, ReminderTime};
