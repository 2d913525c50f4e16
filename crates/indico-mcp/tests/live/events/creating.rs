//! Creating events.

use crate::support::*;

fn new_event(more: Value) -> Value {
    let category = &lab().seed()["categories"]["scratch"];
    let event = json!({"category_id": category, "title": "Kick-off", "start": "2027-05-03T09:00", "end": "2027-05-03T11:00", "timezone": "America/Chicago"});
    with(&event, more)
}

#[test]
fn an_event_is_created_on_a_default_indico() {
    let details = json!({"event_type": "conference", "venue_name": "Hall", "room_name": "B1", "address": "1 Example Road", "protection_mode": "protected",
        "description": "Bring **ideas**", "persons": [{"first_name": "Cleo", "last_name": "Chair", "email": "cleo@example.org"}]});
    let id = Agent::manager().ok("create_event", new_event(details))["event_id"].clone();
    let row = &lab().sql(&format!("select * from events.events where id = {id}"))[0];
    let columns = [
        "start_dt",
        "end_dt",
        "timezone",
        "type",
        "venue_name",
        "room_name",
        "address",
        "protection_mode",
        "description",
    ];
    let expected = json!([
        "2027-05-03 14:00:00",
        "2027-05-03 16:00:00",
        "America/Chicago",
        3,
        "Hall",
        "B1",
        "1 Example Road",
        2,
        "<p>Bring <strong>ideas</strong></p>"
    ]);
    assert_eq!(json!(columns.map(|column| &row[column])), expected);
    assert_eq!(
        stored(&format!(
            "select p.email from events.event_person_links l join events.persons p on p.id = l.person_id where l.event_id = {id}"
        )),
        "cleo@example.org"
    );
}

#[test]
fn a_lecture_series_keeps_its_local_time_across_a_clock_change_and_gives_every_id() {
    let series = json!({"event_type": "lecture", "timezone": "Europe/Zurich", "start": "2027-03-23T16:00", "end": "2027-03-23T17:30",
        "occurrences": ["2027-04-06T16:00", "2027-03-30T16:00"], "persons": [{"last_name": "Lecturer"}]});
    let created = Agent::manager().ok("create_event", new_event(series));
    let start = |id: &Value| {
        stored(&format!(
            "select start_dt || ' ' || (end_dt - start_dt) || ' ' || (select count(*) from events.event_person_links where event_id = e.id) from events.events e where id = {id}"
        ))
    };
    let starts: Vec<_> = created["event_ids"].as_array().unwrap().iter().map(start).collect();
    assert_eq!(
        starts,
        ["2027-03-23 15:00:00 01:30:00 1", "2027-03-30 14:00:00 01:30:00 1", "2027-04-06 14:00:00 01:30:00 1"]
    );
}

#[test]
fn an_unlisted_event_is_unlisted_or_not_created() {
    let (user, category) = (lab().fixture("user", json!({"admin": true})), lab().fixture("category", json!({})));
    let unlisted = new_event(json!({"listed": false, "category_id": category["category_id"]}));
    let mut agent = Agent::of(&user);
    assert_mentions(agent.fails("create_event", unlisted.clone(), "disabled"), "unlisted");
    assert_eq!(stored(&format!("select count(*) from events.events where creator_id = {}", user["user_id"])), 0);

    lab().fixture("site_setting", json!({"module": "unlisted_events", "name": "enabled", "value": true}));
    let created = agent.ok("create_event", unlisted);
    lab().fixture("site_setting", json!({"module": "unlisted_events", "name": "enabled", "value": false}));
    assert_eq!(
        stored(&format!("select category_id from events.events where id = {}", created["event_id"])),
        Value::Null
    );
}

#[test]
fn bad_input_creates_no_event() {
    let category = lab().fixture("category", json!({}))["category_id"].clone();
    let mut agent = Agent::manager();
    for (change, code, words) in [
        (json!({"start": "2027-03-14T02:30"}), "invalid_input", "2027-03-14T02:30"),
        (json!({"end": "2027-11-07T01:30"}), "invalid_input", "2027-11-07T01:30"),
        (json!({"start": "2027-05-03T09:00+02:00"}), "invalid_input", "2027-05-03T09:00+02:00"),
        (json!({"start": "2027-05-03"}), "invalid_input", "\"2027-05-03\""),
        (json!({"end": "2027-05-03T09:00"}), "invalid_input", "end"),
        (json!({"timezone": "Mars/Olympus"}), "invalid_input", "Mars/Olympus"),
        (json!({"timezone": "Etc/GMT+5"}), "invalid_input", "Etc/GMT+5"),
        (json!({"title": "  "}), "invalid_input", "title"),
        (json!({"occurrences": ["2027-05-10T09:00"]}), "invalid_input", "occurrences"),
        (json!({"persons": [{"last_name": "X", "email": "x@"}]}), "invalid_input", "\"x@\""),
        (
            json!({"persons": [{"last_name": "X", "email": "x@example.org"}, {"last_name": "Y", "email": "X@example.org"}]}),
            "invalid_input",
            "persons: Y",
        ),
        (json!({"colour": "red"}), "invalid_input", "\"colour\""),
        (json!({"category_id": 99_999_999}), "not_found", "99999999"),
    ] {
        assert_mentions(
            agent.fails("create_event", new_event(with(&json!({"category_id": category}), change)), code),
            words,
        );
    }
    assert_mentions(
        Agent::seeded("reader").fails("create_event", new_event(json!({"category_id": category})), "forbidden"),
        &format!("category {category}"),
    );
    assert_eq!(stored(&format!("select count(*) from events.events where category_id = {category}")), 0);
}

#[test]
fn a_summer_after_indicos_timezone_tables_end_reads_as_it_was_written() {
    let mut agent = Agent::manager();
    let created = agent.ok("create_event", new_event(json!({"start": "2040-07-02T09:00", "end": "2040-07-02T10:00"})));
    assert_eq!(created["start"], "2040-07-02T09:00");
    let moved = agent.ok("update_event", json!({"event_id": created["event_id"], "start": "2040-07-03T09:00"}));
    assert_eq!(moved["changed"]["start"], json!({"from": "2040-07-02T09:00", "to": "2040-07-03T09:00"}));
}
