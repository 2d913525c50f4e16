//! Finding and booking rooms.

mod book_room;
mod cancel_booking;
mod find_rooms;
mod list_bookings;
mod moderate_booking;
mod period;
mod state_change;

super::toolset![find_rooms, list_bookings, book_room, cancel_booking, moderate_booking];
