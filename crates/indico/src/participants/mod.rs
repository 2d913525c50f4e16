//! Bringing people to an event: forms, registering, tags, and the mail that goes to them.

mod blank;
mod chosen;
mod enrol;
mod field;
mod invitations;
mod letter;
mod opening;
mod reminders;
mod setup;
mod tags;

pub use blank::{Blank, Filled};
pub use chosen::with_ids;
pub use enrol::{REGISTER, register_oneself, register_other};
pub use field::{Field, GivenAnswer};
pub use invitations::{INVITE, Invitations, Invitee};
pub use letter::{EMAIL, Letter, Mailing};
pub use opening::{OPEN, read_form, schedule, set_open};
pub use reminders::{ADD_REMINDER, Audience, Due, Reminder};
pub use setup::{CREATE_FORM, NewForm, NewQuestion, Visibility};
pub use tags::{TAG, Tag, assign_tags, tags};
