//! Undoing a booking.

use lab::{Fault, Proxy};

use crate::rooms::campus;
use crate::rooms::races::through;
use crate::support::*;

fn undo(result: &Value) -> Value {
    json!({"change_id": result["change_id"]})
}

fn state(booking: &Value) -> Value {
    stored(&format!("select state from roombooking.reservations where id = {}", booking["booking_id"]))
}

#[test]
fn a_series_is_cancelled_with_a_mail_and_the_rival_that_it_rejected_stays_so() {
    let (mut campus, other) = (campus(), account(""));
    let slot = json!({"start": "2036-05-07T09:00", "end": "2036-05-07T10:00", "weekdays": []});
    let rival =
        lab().fixture("pre_booking", with(&slot, json!({"room_id": campus.id("Hall"), "user_id": other["user_id"]})));
    let series = json!({"repeat": "weekly", "until": "2036-05-21", "reject_rivals": true});
    let wanted = with(&campus.slot("Hall", "09:00", "10:00"), series);
    let preview = campus.agent.ok("book_room", with(&wanted, json!({"dry_run": true})));
    let booked = campus.agent.ok("book_room", wanted);
    assert_mentions_all(&booked["cannot_undo"], &["Mail", "stay rejected"]);
    assert_eq!(preview["cannot_undo"], booked["cannot_undo"]);

    let cancelled = campus.agent.ok("cancel_booking", json!({"booking_id": booked["booking_id"], "day": "2036-05-14"}));
    assert_eq!((cancelled.get("change_id"), cancelled["cannot_undo"].is_string()), (None, true));
    let counts = |people: [&Value; 3]| people.map(|person| mails(person).len());
    let people = [&campus.booker, &campus.made["owner"], &other];
    let [booker, owner, rejected] = counts(people);
    assert_mentions(&campus.agent.ok("undo", undo(&booked))["warnings"], "mails the booker and the room's owner");
    assert_eq!(counts(people), [booker + 1, owner + 1, rejected]);
    assert_eq!((campus.held("Hall"), state(&booked), state(&rival)), (json!([]), json!(3), json!(4)));
}

#[test]
fn a_booking_that_was_approved_or_changed_or_is_over_stays() {
    let mut campus = campus();
    let booked = campus.agent.ok("book_room", campus.slot("Council", "09:00", "10:00"));
    let (id, other) = (&booked["booking_id"], account("Olga Other"));
    let [theirs, ours] = [&other, &campus.booker].map(|user| format!("booked_for_id = {}", user["user_id"]));
    let (whole, day) = (("reservations", "id"), ("reservation_occurrences", "reservation_id"));
    for ((table, key), later, back, named) in [
        (whole, "state = 2", "state = 1", ["state", "accepted"]),
        (whole, "booking_reason = 'Exam'", "booking_reason = 'Seminar'", ["reason", "Exam"]),
        (whole, &*theirs, &*ours, ["booked_for", "Olga Other"]),
        (day, "end_dt = '2036-05-07 11:00'", "end_dt = '2036-05-07 10:00'", ["time", "11:00"]),
    ] {
        let set = |columns| lab().sql(&format!("update roombooking.{table} set {columns} where {key} = {id}"));
        set(later);
        assert_mentions_all(campus.agent.fails("undo", undo(&booked), "conflict"), &named);
        set(back);
    }
    assert_eq!(campus.held("Council"), json!(["05-07 09:00-10:00"]));
    campus.agent.ok("undo", undo(&booked));
    assert_eq!((campus.held("Council"), state(&booked)), (json!([]), json!(3)));

    let booked = campus.agent.ok("book_room", campus.slot("Hall", "09:00", "10:00"));
    // Indico tells by this end that a booking is over.
    let past = "start_dt = '2020-05-07 09:00', end_dt = '2020-05-07 10:00'";
    lab().sql(&format!("update roombooking.reservations set {past} where id = {}", booked["booking_id"]));
    campus.agent.fails("undo", undo(&booked), "conflict");
    assert_eq!(state(&booked), 2);
}

#[test]
fn the_event_gets_its_room_back_unless_it_has_moved_again() {
    let mut campus = campus();
    let header =
        json!({"start": "2036-05-07T09:00", "end": "2036-05-07T11:00", "manager_id": campus.booker["user_id"]});
    let id = lab().fixture("event", header)["event_id"].take();
    let set = |columns: &str| lab().sql(&format!("update events.events set {columns} where id = {id}"));
    let wanted = json!({"event_id": id, "room_id": campus.id("Hall"), "reason": "Workshop", "set_event_room": true});
    set("room_name = 'Barn', venue_name = 'Farm', address = '1 Lane'");
    campus.agent.is_undone_exactly("book_room", wanted.clone(), false);
    let (nook, hall) = (campus.id("Nook"), campus.id("Hall"));
    set(&format!(
        "room_name = '', venue_name = '', room_id = {nook}, venue_id = (select location_id from roombooking.rooms where id = {nook})"
    ));

    let booked = campus.agent.ok("book_room", wanted);
    set(&format!("room_id = {}, address = '2 Road'", campus.id("Studio")));
    campus.agent.cannot_undo(&booked, &id, &["room_name", "Studio"]);
    set(&format!("room_id = {hall}"));
    campus.agent.ok("undo", undo(&booked));
    let place = stored(&format!("select json_build_array(room_id, address) from events.events where id = {id}"));
    assert_eq!((place, campus.held("Hall")), (json!([nook, "2 Road"]), json!([])));
}

#[test]
fn a_booking_that_never_arrived_is_not_mistaken_for_anothers() {
    let (campus, proxy) = (campus(), Proxy::start(lab().url()));
    let mut agent = through(&proxy, &campus.booker, "POST /rooms/api/booking/create", Fault::Reset);
    let wanted = campus.slot("Hall", "09:00", "10:00");
    agent.fails("book_room", wanted.clone(), "unknown_outcome");
    let theirs = Agent::of(&account("")).ok("book_room", wanted);
    let lost = agent.ok("list_my_changes", json!({}))["changes"][0].take();
    assert_mentions(&agent.ok("undo", undo(&lost))["warnings"], "nothing to take back");
    assert_eq!(state(&theirs), 2);
}
