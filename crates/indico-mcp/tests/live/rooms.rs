//! Finding, booking and moderating rooms. Bookings must lie ahead, so these are in 2036.

mod finding;
mod for_events;
mod moderating;
pub mod races;
mod series;

use crate::support::*;

pub struct Campus {
    pub made: Value,
    pub booker: Value,
    pub agent: Agent,
}

pub fn campus() -> Campus {
    let rooms = json!([
        {"name": "Nook", "seats": 10, "from_hour": 9},
        {"name": "Studio", "seats": 32, "equipped": true},
        {"name": "Hall", "seats": 120},
        {"name": "Council", "seats": 60, "moderated": true},
        {"name": "Vault", "seats": 50, "restricted": true},
    ]);
    let (made, booker) = (lab().fixture("rooms", json!({"rooms": rooms})), lab().fixture("user", json!({})));
    Campus { made, agent: Agent::of(&booker), booker }
}

impl Campus {
    pub fn id(&self, room: &str) -> Value {
        self.made["rooms"][room].clone()
    }

    /// The arguments that book a room on Wednesday 7 May.
    pub fn slot(&self, room: &str, from: &str, to: &str) -> Value {
        let at = |time| format!("2036-05-07T{time}");
        json!({"room_id": self.id(room), "reason": "Seminar", "start": at(from), "end": at(to)})
    }

    /// The days that hold in Indico's database.
    pub fn held(&self, room: &str) -> Value {
        let query = format!(
            "select to_char(o.start_dt, 'MM-DD HH24:MI') || to_char(o.end_dt, '-HH24:MI') as held
             from roombooking.reservation_occurrences o join roombooking.reservations r on r.id = reservation_id
             where room_id = {} and o.state = 2 order by o.start_dt",
            self.id(room)
        );
        each(&lab().sql(&query).into(), "held")
    }
}

fn booking(result: &Value) -> Value {
    json!({"booking_id": result["booking_id"]})
}

#[test]
fn rooms_of_one_name_in_two_locations_keep_all_their_bookings() {
    let booker = lab().fixture("user", json!({}));
    let mut agent = Agent::of(&booker);
    let twins = ["Twin 1", "Twin 01"]
        .map(|name| lab().fixture("rooms", json!({"rooms": [{"name": name, "seats": 10}]}))["rooms"][name].clone());
    let booked = Value::from_iter((0..6).map(|n| {
        let at = |time| format!("2037-02-1{n}T{time}");
        let slot = json!({"room_id": twins[n % 2], "reason": "Seminar", "start": at("10:00"), "end": at("11:00")});
        agent.ok("book_room", slot)["booking_id"].clone()
    }));
    let mut listed = |filter| {
        let february = json!({"from_date": "2037-02-01", "query": booker["last_name"]});
        each(&agent.ok("list_bookings", with(&february, filter))["bookings"], "booking_id")
    };
    assert_eq!(listed(json!({"mine": true})), booked);
    assert_eq!(listed(json!({"mine": false})), booked);
    assert_eq!(listed(json!({"mine": true, "room_id": twins[0]})), json!([booked[0], booked[2], booked[4]]));
}

#[test]
fn bad_bookings_are_refused_and_book_nothing() {
    let mut campus = campus();
    for (change, code, words) in [
        (json!({"room_id": 999_999}), "not_found", "999999"),
        (json!({"room_id": campus.id("Vault")}), "forbidden", "Vault"),
        (json!({"start": "2036-05-07T08:00"}), "conflict", "2036-05-07 ("),
        (json!({"start": "2036-05-07T12:00"}), "invalid_input", "end"),
        (json!({"start": "2036-05-07T10:00+02:00"}), "invalid_input", "2036-05-07T10:00+02:00"),
        (json!({"start": "2036-03-30T02:30", "end": "2036-03-30T04:00"}), "invalid_input", "2036-03-30T02:30"),
        (json!({"start": "2020-05-07T10:00", "end": "2020-05-07T11:00"}), "invalid_input", "2020-05-07T10:00"),
        (json!({"end": "2036-05-08T02:00"}), "invalid_input", "2036-05-08T02:00"),
        (json!({"end": null}), "invalid_input", "event_id"),
        (json!({"reason": " "}), "invalid_input", "reason"),
        (json!({"count": 3}), "invalid_input", "repeat"),
        (json!({"repeat": "weekly"}), "invalid_input", "until"),
        (json!({"repeat": "weekly", "count": 0}), "invalid_input", "start"),
        (json!({"repeat": "daily", "every": 2, "count": 3}), "invalid_input", "every"),
        (json!({"repeat": "monthly", "every": 60_000, "count": 60_000}), "too_large", "1098"),
        (json!({"repeat": "monthly", "count": 20}), "invalid_input", "365"),
        (json!({"set_event_room": true}), "invalid_input", "event_id"),
    ] {
        assert_mentions(
            campus.agent.fails("book_room", with(&campus.slot("Nook", "10:00", "11:00"), change), code),
            words,
        );
    }
    assert_eq!((campus.held("Nook"), campus.held("Vault")), (json!([]), json!([])));
    campus.agent.fails("cancel_booking", json!({"booking_id": 999_999}), "not_found");
    campus.agent.fails("list_bookings", json!({"room_id": 999_999}), "not_found");
    campus.agent.fails("list_bookings", json!({"to_date": "-2d"}), "invalid_input");
    Agent::anonymous().fails("find_rooms", json!({}), "auth");
}
