//! What tells whether anyone has worked on an event.

mod activity;
mod belongings;
mod digest;
mod opened;

pub use activity::{newest_in_log, uncancelled, whole_log};
pub use belongings::{Belonging, belongings};
pub use digest::{digest, programme_digest};
pub use opened::{OpenedScope, opened_since};

use crate::http::Route;

pub const READ: Route = Route::group(&[belongings::READ, super::READ, super::log::READ]);
