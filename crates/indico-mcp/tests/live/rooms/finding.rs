//! `find_rooms` offers what `book_room` books, and what Indico itself takes.

use lab::web;

use super::campus;
use crate::support::*;

fn indico_books_every_day(user: &Value, booking: Value) -> bool {
    let request =
        web::agent().post(format!("{}/rooms/api/booking/create", lab().url())).content_type("application/json");
    let request = request.header("Authorization", format!("Bearer {}", user["token"].as_str().unwrap()));
    let (status, _) = web::read(request.send(with(&booking, json!({"reason": "Seminar"})).to_string())).unwrap();
    assert!([200, 403, 418].contains(&status), "{status}");
    let skipped = format!(
        "select count(*) from roombooking.reservation_occurrences o join roombooking.reservations r
         on r.id = reservation_id where room_id = {} and o.state <> 2",
        booking["room_id"]
    );
    status == 200 && stored(&skipped) == 0
}

/// `find_rooms`, with both kinds of token, a dry run and Indico's own verdict on the booking itself must all allow
/// just the `expected` rooms. `posted` is `when` as Indico's own page sends it.
#[track_caller]
fn assert_agreement(rooms: Value, when: Value, posted: Value, expected: &[&str]) {
    let made = lab().fixture("rooms", json!({"rooms": rooms}));
    let booker = account("Bea Booker");
    let mut agent = Agent::of(&booker);
    let mut reader = Agent::of(&lab().fixture("user", json!({"scopes": ["read:everything"]})));
    let found = [&mut agent, &mut reader].map(|agent| {
        each(&agent.ok("find_rooms", with(&when, json!({"query": made["location"]})))["rooms"], "room_id")
    });
    for (name, id) in made["rooms"].as_object().unwrap() {
        let wanted = with(&when, json!({"room_id": id, "reason": "Seminar", "dry_run": true}));
        let dry_run = agent.mcp.call("indico_book_room", wanted.clone());
        let [offered, offered_to_reader] = found.each_ref().map(|found| found.as_array().unwrap().contains(id));
        // What we would book is booked; what we would not, Indico is asked for directly.
        let is_booked = match offered {
            true => agent.ok("book_room", with(&wanted, json!({"dry_run": false}))).get("skipped_days").is_none(),
            false => indico_books_every_day(&booker, with(&posted, json!({"room_id": id}))),
        };
        let verdicts = [offered, offered_to_reader, !dry_run.is_error, is_booked];
        assert_eq!(verdicts, [expected.contains(&name.as_str()); 4], "{name}: {}", dry_run.text);
    }
}

#[test]
fn found_rooms_are_those_that_can_be_booked_whatever_their_hours_closures_and_longest_booking() {
    let mut rooms = json!([
        {"name": "Mondays", "hours": [[8, 18, "mon"]]},
        {"name": "Wednesdays", "hours": [[8, 18, "wed"]]},
        {"name": "Two periods", "hours": [[8, 11, null], [11, 18, null]]},
        {"name": "Afternoons", "hours": [[11, 18, null]]},
        {"name": "Closed between", "closed": ["2036-05-09T00:00", "2036-05-12T23:59"]},
        {"name": "Closed before", "closed": ["2036-05-07T08:00", "2036-05-07T10:00"]},
        {"name": "Closed once", "closed": ["2036-05-14T00:00", "2036-05-14T23:59"]},
        {"name": "Blocked between", "blocked": ["2036-05-09", "2036-05-12"]},
        {"name": "Blocked once", "blocked": ["2036-05-21", "2036-05-22"]},
        {"name": "Fortnight", "longest_days": 14},
        {"name": "Shorter", "longest_days": 13},
        {"name": "Restricted", "restricted": true},
    ]);
    rooms.as_array_mut().unwrap().iter_mut().for_each(|room| room["seats"] = json!(10));
    let when =
        json!({"start": "2036-05-07T10:00", "end": "2036-05-07T12:00", "repeat": "weekly", "until": "2036-05-27"});
    let free = ["Wednesdays", "Two periods", "Closed between", "Closed before", "Blocked between", "Fortnight"];
    let posted = json!({"start_dt": when["start"], "end_dt": "2036-05-21T12:00", "repeat_frequency": "WEEK", "repeat_interval": 1});
    assert_agreement(rooms, when, posted, &free);
}

#[test]
fn found_rooms_are_those_that_can_be_booked_so_far_ahead() {
    let day = lab().fixture("day_ahead", json!({"days": 30}));
    let when =
        json!({"start": format!("{}T10:00", day.as_str().unwrap()), "end": format!("{}T11:00", day.as_str().unwrap())});
    let rooms = json!([{"name": "30", "seats": 9, "days_ahead": 30}, {"name": "31", "seats": 9, "days_ahead": 31}]);
    let posted = json!({"start_dt": when["start"], "end_dt": when["end"], "repeat_frequency": "NEVER"});
    assert_agreement(rooms.clone(), when.clone(), posted, &["31"]);

    let made = lab().fixture("rooms", json!({"rooms": rooms}));
    let (mut agent, near) = (Agent::of(&account("Bea Booker")), with(&when, json!({"query": made["location"]})));
    let wanted = with(&when, json!({"room_id": made["rooms"]["30"], "reason": "Seminar"}));
    let horizon = lab().fixture("day_ahead", json!({"days": 29}));
    assert_mentions(agent.fails("book_room", wanted.clone(), "invalid_input"), horizon.as_str().unwrap());
    assert_mentions(&agent.ok("find_rooms", near.clone())["warnings"], ": 1.");
    let mut owner = Agent::of(&made["owner"]);
    assert_eq!(owner.ok("find_rooms", near)["total"], 2);
    assert_eq!(owner.ok("book_room", wanted)["state"], "accepted");
    agent.fails("find_rooms", json!({"start": "2020-05-07T10:00", "end": "2020-05-07T11:00"}), "invalid_input");
}

#[test]
fn found_rooms_show_rivals_and_rules_that_changed_a_moment_ago() {
    let mut campus = campus();
    let when = json!({"start": "2036-05-07T10:00", "end": "2036-05-07T11:00", "query": campus.made["location"]});
    assert_eq!(campus.agent.ok("find_rooms", when.clone())["total"], 4);
    for (room, change) in [("Nook", "is_reservable = false"), ("Studio", "reservations_need_confirmation = true")] {
        lab().sql(&format!("update roombooking.rooms set {change} where id = {}", campus.id(room)));
    }
    let found = campus.agent.ok("find_rooms", when.clone());
    assert_eq!(each(&found["rooms"], "booking"), json!(["needs_approval", "needs_approval", null]));

    campus.agent.ok("book_room", campus.slot("Council", "10:30", "12:00"));
    let found = Agent::of(&campus.made["owner"]).ok("find_rooms", with(&when, json!({"capacity": 60})));
    assert_eq!(each(&found["rooms"], "booking"), json!(["needs_reject_rivals", null]));
}
