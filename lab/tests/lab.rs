//! The lab's own instruments must be right, or the tests built on them prove nothing.

use lab::{Lab, web};
use serde_json::{Value, json};

#[cfg(test)]
fn get(path: &str, token: &str) -> Value {
    let reply = web::agent()
        .get(format!("{}{path}", Lab::get().url()))
        .header("Authorization", format!("Bearer {token}"))
        .call();
    serde_json::from_str(&web::read(reply).unwrap().1).unwrap()
}

#[test]
fn a_fresh_users_requests_are_counted_exactly() {
    let lab = Lab::get();
    let user = lab.fixture("user", json!({"name": "Quentin Quiet"}));
    let token = user["token"].as_str().unwrap();
    assert_eq!(get("/api/user/", token)["last_name"], "Quiet");
    get("/api/user/", lab.token("reader"));

    let [request] = &lab.requests_by(token)[..] else {
        panic!("not one request");
    };
    assert!(request.path.ends_with("/api/user/"));
    assert_eq!((request.method.as_str(), request.status), ("GET", 200));
    assert!(request.bytes > 0 && request.seconds > 0.0);
}

#[test]
fn a_snapshot_shows_exactly_what_changed_in_its_own_event() {
    let lab = Lab::get();
    let full = lab.fixture("full_event", json!({}));
    let other = lab.fixture("full_event", json!({"type": "meeting"}));
    let before = lab.snapshot(full["event_id"].clone());
    for event in [&full, &other] {
        let (talk, pause) = (&event["contribution_id"], &event["break_entry_id"]);
        lab.sql(&format!(
            "update events.contributions set title = '100%' where id = {talk};
             delete from events.contribution_references where contribution_id = {talk};
             update events.breaks set title = 'Tea'
             where id = (select break_id from events.timetable_entries where id = {pause})"
        ));
    }
    let after = lab.snapshot(full["event_id"].clone());

    let changed = ["-contribution_references", "breaks.title", "contributions.title"];
    assert_eq!(before.changed(&after), changed);
    let changes = before.diff(&after);
    assert_eq!(changes.len(), 3);
    assert_eq!(changes[2].key, full["contribution_id"].to_string());
    assert_eq!((&changes[2].from, &changes[2].to), (&json!("Full talk"), &json!("100%")));
    assert_eq!(after.changed(&before)[0], "+contribution_references");
    for table in ["settings", "principals", "persons", "attachments.files", "note_revisions"] {
        assert!(after.rows(table).count() > 0, "no rows of {table}");
    }
}

#[test]
fn a_declared_event_has_local_times_and_every_id() {
    let lab = Lab::get();
    let entries = json!([{"title": "A", "speakers": ["Ann Ames"]}, {"break": true, "title": "Tea"}, {"title": "A"}]);
    let event = lab.fixture(
        "event",
        json!({
            "timezone": "America/Chicago",
            "sessions": [{"title": "S", "blocks": [{"start": "2027-05-04T10:00", "entries": entries}]}],
            "unscheduled": [{"title": "Later"}],
        }),
    );
    let rows = lab.sql(&format!(
        "select start_dt, parent_id from events.timetable_entries where id = {}",
        event["talks"]["A #2"]["entry_id"]
    ));
    let block = &event["blocks"]["S"]["entry_id"];
    assert_eq!(rows, [json!({"start_dt": "2027-05-04 15:40:00", "parent_id": block})]);
    assert_eq!(event["end"], "2027-05-04T11:00");
    assert!(event["talks"]["Later"]["entry_id"].is_null());
}

#[test]
fn mail_that_indico_sends_reaches_the_sink() {
    let lab = Lab::get();
    let form = lab.fixture("registrations", json!({}));
    let (event, pending) = (&form["event_id"], &form["registrations"][0]);
    let address = pending["email"].as_str().unwrap();
    assert!(lab.mails_to(address).is_empty());
    web::agent()
        .post(format!(
            "{}/event/{event}/manage/registration/{}/registrations/{}/approve",
            lab.url(),
            form["form_id"],
            pending["registration_id"]
        ))
        .header("Authorization", format!("Bearer {}", lab.token("manager")))
        .send_empty()
        .unwrap();

    let mails = lab.mails_to(address);
    assert_eq!(mails.len(), 1);
    assert_eq!(mails[0].to, [address]);
    assert!(mails[0].text.contains("complete"), "{}", mails[0].text);
}

#[test]
fn the_big_conference_has_its_documented_size() {
    let lab = Lab::get();
    let event = &lab.seed()["big"]["event_id"];
    let counts = lab.sql(&format!(
        "select (select count(*) from events.contributions where event_id = {event}) as talks,
                (select count(*) from events.timetable_entries where event_id = {event}) as entries,
                count(*) as registrants,
                count(*) filter (where state = 2) as pending
         from event_registration.registrations where event_id = {event}"
    ));
    let expected = json!({"talks": 1425, "entries": 1500, "registrants": 400, "pending": 80});
    assert_eq!(counts, [expected]);
}
