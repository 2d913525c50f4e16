//! When a room is wanted, which rooms could serve, and booking one.

mod booking;
mod clash;
mod offers;
mod period;
pub mod state_change;
mod zones;

use indico::events::{self, clocks};
use indico::{Route, rooms};

pub use booking::{BookingRequest, PlannedBooking};
pub use offers::{Offer, offers};
pub use period::Period;

pub const FIND: Route = Route::group(&[
    rooms::SITE_ZONE,
    events::READ,
    rooms::LIST,
    rooms::RIGHTS,
    rooms::TIMELINES,
    rooms::LIMITS,
    clocks::ASK,
]);
pub const BOOK: Route = Route::group(&[FIND, rooms::READ, rooms::CREATE]);
