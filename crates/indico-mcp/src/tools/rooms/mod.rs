//! Finding and booking rooms.

mod book_room;
mod cancel_booking;
mod find_rooms;
mod list_bookings;
mod moderate_booking;
mod period;
mod state_change;

super::toolset![
    find_rooms: "Find rooms",
    list_bookings: "List room bookings",
    book_room: "Book a room",
    cancel_booking: "Cancel a booking",
    moderate_booking: "Approve or reject a booking",
];
