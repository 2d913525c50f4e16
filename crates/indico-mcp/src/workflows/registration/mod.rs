//! Jobs on a registration form.

pub mod moderation;
pub mod period;
pub mod selection;
pub mod tally;
