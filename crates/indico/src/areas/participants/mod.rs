//! Bringing people to an event: forms, registering, tags, and the mail that goes to them.

mod addresses;
mod blank;
mod chosen;
mod enrol;
mod field;
mod fill;
mod invitations;
mod letter;
mod opening;
mod own;
mod reminders;
mod setup;
mod tags;
mod value;
mod wording;

pub use addresses::{Standing, standings};
pub use blank::Blank;
pub use chosen::with_ids;
pub use enrol::{REGISTER, register_other};
pub use fill::Filled;
pub use invitations::{INVITE, Invitations, Invitee};
pub use letter::{EMAIL, Letter, Mailing};
pub use opening::{OPEN, Schedule, read_form, schedule, set_open};
pub use own::{Own, check_own_address, register_oneself};
pub use reminders::{ADD_REMINDER, Audience, Due, Reminder};
pub use setup::{CREATE_FORM, NewForm, Visibility};
pub use tags::{TAG, Tag, assign_tags, tags};
