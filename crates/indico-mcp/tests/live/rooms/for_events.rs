//! Rooms for an event, whose timezone may not be the site's.

use super::{Campus, campus};
use crate::support::*;

fn subjects(person: &Value) -> String {
    mails(person).into_iter().map(|mail| mail.subject + "\n").collect()
}

/// A campus, and an event of its booker's in Chicago on 7 May from 09:00 to 11:00.
fn from_chicago() -> (Campus, Value) {
    let campus = campus();
    let header = json!({"timezone": "America/Chicago", "start": "2036-05-07T09:00", "end": "2036-05-07T11:00", "manager_id": campus.booker["user_id"]});
    let event = json!({"event_id": lab().fixture("event", header)["event_id"]});
    (campus, event)
}

#[test]
fn a_free_room_is_found_and_booked_for_an_event_in_another_timezone() {
    let (mut campus, event) = from_chicago();
    let for_thirty = with(&event, json!({"capacity": 30, "query": campus.made["location"]}));

    let found = campus.agent.ok("find_rooms", for_thirty.clone());
    assert_eq!((&found["timezone"], &found["start"]), (&json!("Europe/Zurich"), &json!("2036-05-07T16:00")));
    assert_eq!(each(&found["rooms"], "room_id"), json!([campus.id("Studio"), campus.id("Council"), campus.id("Hall")]));
    assert_eq!(each(&found["rooms"], "booking"), json!([null, "needs_approval", null]));
    assert_mentions(&found["rooms"][0]["equipment"], "Projector");

    let wanted = with(&event, json!({"room_id": found["rooms"][0]["room_id"], "reason": "Workshop"}));
    campus.agent.changes_only("book_room", with(&wanted, json!({"dry_run": true})), &[]);
    assert_eq!(campus.held("Studio"), json!([]));
    let booked = campus.agent.ok("book_room", wanted);
    assert_eq!((&booked["state"], &booked["end"]), (&json!("accepted"), &json!("2036-05-07T18:00")));
    assert_eq!(campus.held("Studio"), json!(["05-07 16:00-18:00"]));
    let links =
        format!("select count(*) from roombooking.reservation_occurrence_links where event_id = {}", event["event_id"]);
    let place = format!("select room_id from events.events where id = {}", event["event_id"]);
    assert_eq!((stored(&links), stored(&place)), (json!(1), Value::Null));
    assert_mentions(subjects(&campus.booker), "Studio");
    assert_mentions(subjects(&campus.made["owner"]), "Studio");
    assert_eq!(campus.agent.ok("find_rooms", for_thirty)["rooms"][0]["room_id"], campus.id("Council"));
}

#[test]
fn a_clash_names_the_other_booking_free_rooms_and_free_times_in_the_events_timezone() {
    let (mut campus, event) = from_chicago();
    let wanted = with(&event, json!({"room_id": campus.id("Studio"), "reason": "Workshop"}));
    let booked = campus.agent.ok("book_room", wanted.clone());
    let clash = campus.agent.fails("book_room", wanted, "conflict");
    assert_mentions_all(
        &clash,
        &["2036-05-07T16:00", "18:00", &format!("booking {}", booked["booking_id"]), "\"Workshop\""],
    );
    assert_mentions_all(&clash, &["Hall", &format!("room_id {}", campus.id("Hall")), "120"]);
    assert_mentions_all(&clash, &["America/Chicago", "2036-05-07T11:00", "2036-05-07T13:00", "2036-05-07T07:00"]);
}

#[test]
fn a_booking_ends_by_the_sites_midnight_and_can_become_the_events_room() {
    let (mut campus, event) = from_chicago();
    let late = with(&event, campus.slot("Hall", "15:00", "19:00"));
    let refusal = campus.agent.refusal("book_room", late.clone(), "invalid_input");
    assert_mentions_all(refusal, &["2036-05-07T17:00", "America/Chicago"]);
    campus.agent.ok("book_room", with(&late, json!({"end": "2036-05-07T17:00", "set_event_room": true})));
    assert_eq!(campus.held("Hall"), json!(["05-07 22:00-23:59"]));
    assert_eq!(
        stored(&format!("select room_id from events.events where id = {}", event["event_id"])),
        campus.id("Hall")
    );
}

#[test]
fn a_series_warns_of_the_days_on_which_the_two_clocks_differ() {
    let (mut campus, event) = from_chicago();
    // Chicago's clocks go forward three weeks before Zurich's.
    let spring =
        json!({"start": "2036-03-05T09:00", "end": "2036-03-05T10:00", "repeat": "weekly", "until": "2036-04-02"});
    let wanted = with(&event, json!({"room_id": campus.id("Studio"), "reason": "Workshop", "dry_run": true}));
    let warnings = campus.agent.ok("book_room", with(&wanted, spring))["warnings"].to_string();
    assert_mentions_all(&warnings, &["America/Chicago", "2036-03-12, 2036-03-19, 2036-03-26"]);
    assert!(!warnings.contains("2036-03-05") && !warnings.contains("2036-04-02"), "{warnings}");
}

#[test]
fn times_are_converted_by_indicos_own_timezone_tables() {
    let mut campus = campus();
    // Tables from before 2023 give Mexico a summer time that it no longer has.
    let zone = "America/Mexico_City";
    let header = json!({"timezone": zone, "start": "2036-07-09T09:00", "end": "2036-07-09T10:00", "manager_id": campus.booker["user_id"]});
    let event = json!({"event_id": lab().fixture("event", header)["event_id"]});
    let in_january = json!({"start": "2037-01-14T09:00", "end": "2037-01-14T10:00"});
    let in_june = json!({"start": "2037-06-10T09:00", "end": "2037-06-10T10:00"});
    let on_site = |time: &str| lab().fixture("in_site_timezone", json!({"time": time, "timezone": zone}));

    let found =
        Agent::seeded("manager_read_only").ok("find_rooms", with(&event, json!({"query": campus.made["location"]})));
    assert_eq!((&found["start"], found.get("warnings")), (&on_site("2036-07-09T09:00"), None));
    for (room, when) in [("Hall", json!({})), ("Studio", in_january), ("Nook", in_june)] {
        let start = on_site(when["start"].as_str().unwrap_or("2036-07-09T09:00"));
        let when = with(&event, when);
        assert_eq!(
            campus.agent.ok("find_rooms", with(&when, json!({"query": campus.made["location"]})))["start"],
            start
        );
        campus.agent.ok("book_room", with(&when, json!({"room_id": campus.id(room), "reason": "Seminar"})));
        let booked = r#"select to_char(start_dt, 'YYYY-MM-DD"T"HH24:MI') from roombooking.reservations"#;
        assert_eq!(stored(&format!("{booked} where room_id = {}", campus.id(room))), start, "{room}");
    }
}
