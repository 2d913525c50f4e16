//! Room booking. All its times are wall-clock times in the site's own timezone, whatever the user's or an event's.
//!
//! - `room`, `rights`, `limits`: the rooms, who may book them, and how far ahead
//! - `slot`, `site_zone`: when a room is wanted
//! - `occurrence`, `timeline`, `calendar`: what rooms are booked for
//! - `booking`, `create`, `state_change`: reading, making, cancelling and moderating a booking
//! - `undo`, `event_room`: taking a new booking back

mod booking;
mod calendar;
mod create;
mod event_room;
mod limits;
mod occurrence;
mod rights;
mod room;
mod site_zone;
mod slot;
mod state_change;
mod timeline;
mod undo;

pub use booking::Booking;
pub use calendar::{CALENDAR, occurrences};
pub use create::{CREATE, EventLink, NewBooking};
pub use limits::{LIMITS, Limits, refuse_past};
pub use occurrence::{Occurrence, Rivals};
pub use rights::{RIGHTS, Rights};
pub use room::{EQUIPMENT, LIST, READ, Room, equipment, missing};
pub use site_zone::{SITE_ZONE, site_zone};
pub use slot::Slot;
pub use state_change::{BookingAction, CHANGE_STATE, StateChange};
pub use timeline::{TIMELINES, Timeline};
pub use undo::RoomBooked;
