//! Previews of events and bookings that have to work out what Indico would do.

use crate::support::*;

fn preview(arguments: &Value) -> Value {
    with(arguments, json!({"dry_run": true}))
}

#[test]
fn new_dates_are_refused_in_the_preview_exactly_where_indico_rejects_them() {
    let mut agent = Agent::manager();
    for (dates, fits) in [
        (json!({"end": "2027-05-03T10:10"}), false),
        (json!({"start": "2027-05-03T10:05", "move_timetable": false}), false),
        (json!({"start": "2027-05-04T12:00", "end": "2027-05-04T13:10"}), false),
        (json!({"timezone": "America/Chicago", "move_timetable": false}), false),
        (json!({"start": "2027-05-03T10:00", "end": "2027-05-03T10:20", "move_timetable": false}), true),
        (json!({"start": "2027-05-04T12:00", "end": "2027-05-04T13:20"}), true),
        (json!({"timezone": "America/Chicago"}), true),
    ] {
        let event = lab().fixture("event", json!({"entries": [{"title": "Talk", "start": "10:00", "minutes": 20}]}));
        let update = with(&dates, json!({"event_id": event["event_id"]}));
        if fits {
            let previewed = agent.changes_only("update_event", preview(&update), &[]);
            assert_eq!(previewed["changed"], agent.ok("update_event", update)["changed"], "{dates}");
        } else {
            agent.fails("update_event", preview(&update), "rejected");
            agent.fails("update_event", update, "rejected");
        }
    }
}

#[test]
fn the_preview_of_a_new_event_names_the_chairs_who_gain_rights() {
    let category = lab().fixture("category", json!({}))["category_id"].clone();
    let lecture = json!({
        "category_id": category, "title": "Ferns", "event_type": "lecture", "timezone": "Europe/Zurich",
        "start": "2036-06-02T09:00", "end": "2036-06-02T10:00", "occurrences": ["2036-06-09T09:00"],
        "persons": [{"last_name": "Frond", "email": "frond@example.org"}],
    });
    let previewed = Agent::manager().ok("create_event", preview(&lecture));
    assert_eq!(previewed["changed"]["occurrences"]["to"], json!(["2036-06-09T09:00"]));
    assert_mentions(&previewed["warnings"], "frond@example.org");
    assert_eq!(stored(&format!("select count(*) from events.events where category_id = {category}")), 0);
}

#[test]
fn the_preview_of_a_deletion_counts_the_talks_and_needs_a_manager() {
    let event = lab().fixture("event", json!({"title": "Doomed", "entries": [{"title": "Talk", "start": "10:00"}]}));
    let deletion = preview(&json!({"event_id": event["event_id"], "confirm_title": "Doomed"}));
    let previewed = Agent::deleter().changes_only("delete_event", deletion.clone(), &[]);
    assert_eq!(previewed["changed"]["contribution_count"]["from"], 1);
    let mut reader = Agent::with(&[("INDICO_TOKEN", lab().token("reader")), ("INDICO_ALLOW_DELETE", "1")]);
    reader.fails("delete_event", deletion, "forbidden");
}

/// A confirmed booking of three Wednesdays from 7 May 2036, the first of which is moved into the past.
fn begun_series(booker: &Value) -> (Value, Value) {
    let made = lab().fixture("rooms", json!({"rooms": [{"name": "Council", "seats": 9, "moderated": true}]}));
    let series = json!({
        "room_id": made["rooms"]["Council"], "user_id": booker["user_id"], "weekdays": ["wed"],
        "start": "2036-05-07T10:00", "end": "2036-05-21T11:00",
    });
    let id = lab().fixture("pre_booking", series)["booking_id"].clone();
    let earlier = "start_dt = start_dt - interval '600 weeks'";
    lab().sql(&format!("update roombooking.reservations set state = 2, {earlier} where id = {id} returning id"));
    lab().sql(&format!(
        "update roombooking.reservation_occurrences set {earlier}, end_dt = end_dt - interval '600 weeks'
         where reservation_id = {id} and start_dt < '2036-05-08' returning state"
    ));
    (json!({"booking_id": id}), made["owner"].clone())
}

#[test]
fn the_preview_of_cancelling_or_rejecting_has_the_state_and_days_that_indico_leaves() {
    let booker = lab().fixture("user", json!({}));
    for (tool, days, state, held) in [
        ("cancel_booking", [None].as_slice(), "cancelled", 1),
        ("cancel_booking", &[Some("2036-05-14"), Some("2036-05-21")], "cancelled", 1),
        ("moderate_booking", &[Some("2036-05-14"), Some("2036-05-21")], "rejected", 0),
    ] {
        let (booking, owner) = begun_series(&booker);
        let (mut agent, action) = match tool {
            "cancel_booking" => (Agent::of(&booker), booking.clone()),
            _ => (Agent::of(&owner), with(&booking, json!({"action": "reject", "reason": "Repairs"}))),
        };
        let mut changed = Value::Null;
        for day in days {
            let action = with(&action, json!({"day": day}));
            changed = agent.ok(tool, preview(&action))["changed"].clone();
            assert_eq!(changed, agent.ok(tool, action)["changed"], "{tool} {day:?}");
        }
        let valid = "select count(*) from roombooking.reservation_occurrences where state = 2";
        let valid = stored(&format!("{valid} and reservation_id = {}", booking["booking_id"]));
        assert_eq!((&changed["state"]["to"], valid), (&json!(state), json!(held)), "{tool} {days:?}");
    }
}

#[test]
fn the_preview_of_cancelling_is_refused_for_someone_elses_booking_and_a_past_day() {
    let booker = lab().fixture("user", json!({}));
    let (booking, _) = begun_series(&booker);
    Agent::seeded("reader").fails("cancel_booking", preview(&booking), "forbidden");
    Agent::of(&booker).fails("cancel_booking", preview(&with(&booking, json!({"day": "2024-11-06"}))), "forbidden");
}
