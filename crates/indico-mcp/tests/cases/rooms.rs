cases! {
    reading {
        find_rooms: Case::on("room_scene", json!({
                "query": "$location", "start": "2086-01-07T10:30", "end": "2086-01-07T12:00",
            })),
        list_bookings: Case::on("room_scene", json!({"room_id": "$room", "from_date": "2086-01-01", "to_date": "2086-01-31"})),
    }
    writing {
        book_room: Case::on("room_scene", json!({
                "room_id": "$room", "reason": "Potting", "event_id": "$event", "set_event_room": true,
            }))
            .given(json!({"start": "2086-01-08T09:00"}))
            .stores("roombooking.reservations where room_id = $room and booking_reason = 'Potting' and state <> 3")
            .stores("events.events where id = $event and room_id = $room"),
        cancel_booking: Case::on("room_scene", json!({"booking_id": "$booking"}))
            .by_the_guest()
            .stores("roombooking.reservations where id = $booking and state = 3"),
        moderate_booking: Case::on("room_scene", json!({"booking_id": "$booking", "action": "approve"}))
            .stores("roombooking.reservations where id = $booking and state = 2"),
    }
}
