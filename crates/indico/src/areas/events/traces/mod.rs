//! What tells whether anyone has worked on an event.
//!
//! - `belongings`: things that its management pages list
//! - `digest`: its values and its programme, in few bytes
//! - `activity`: its log, and whether the changes in it cancel out

mod activity;
mod belongings;
mod digest;
mod opened;

pub use activity::{newest_in_log, uncancelled, whole_log};
pub use belongings::{Belonging, belongings};
pub use digest::{digest, programme_digest};
pub use opened::{Opened, opened_since};

use crate::http::Route;

pub const READ: Route = Route::group(&[belongings::READ, super::READ, super::log::READ]);
