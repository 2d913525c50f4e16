//! The mails that Indico sends in a caller's words: to registrants, to invitees, to an event's people, and as reminders.

mod compose;
mod wording;

pub use compose::Mail;
pub(crate) use compose::{LONGEST_SUBJECT, NAMES, check_length, offered_in};
pub(crate) use wording::{check_subject, is_garbled_in_subject};
