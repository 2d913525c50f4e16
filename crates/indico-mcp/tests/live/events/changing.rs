//! Changing and deleting events.

use crate::support::*;

#[test]
fn each_field_of_a_full_event_changes_alone() {
    let mut agent = Agent::manager();
    for kind in ["conference", "meeting"] {
        let event = json!({"event_id": lab().fixture("full_event", json!({"type": kind}))["event_id"]});
        let mut change = |field: Value, columns: &[&str]| {
            let changed = agent.changes_only("update_event", with(&event, field.clone()), columns)["changed"].clone();
            assert_eq!(changed.as_object().unwrap().len(), columns.len().min(1), "{field} reported {changed}");
            changed
        };
        assert_eq!(change(json!({"title": "Renamed <b>"}), &["events.title"])["title"]["to"], "Renamed <b>");
        change(json!({"title": "Renamed <b>"}), &[]);
        change(
            json!({"description": "Flow of CO<sub>2</sub> at 10<sup>3</sup> Pa.\n\nSee [the note](https://example.org/)."}),
            &[],
        );
        change(json!({"description": "*New*"}), &["events.description"]);
        change(json!({"end": "2027-05-04T12:00"}), &["events.end_dt"]);
        change(json!({"address": "2 Other Road"}), &["events.address"]);
        change(json!({"room_name": "Attic"}), &["events.room_id", "events.room_name"]);
        change(json!({"keywords": ["one"]}), &["events.keywords"]);
        change(json!({"contact_title": "Desk"}), &["settings.value"]);
        change(json!({"contact_emails": ["desk@example.org"]}), &["settings.value"]);
        change(json!({"contact_phones": ["1", "2"]}), &["settings.value"]);
        // Where DESY is predefined, the entry is linked to it too.
        let affiliation = ["event_person_links.affiliation", "event_person_links.affiliation_id"];
        change(
            json!({"add_persons": [{"last_name": "Chair", "affiliation": "DESY"}]}),
            &affiliation[..if lab().is_real_site() { 2 } else { 1 }],
        );
        change(json!({"add_persons": [{"last_name": "Second"}]}), &["+persons", "+event_person_links"]);
        change(json!({"remove_persons": ["second"]}), &["-event_person_links"]);
    }
}

#[test]
fn a_good_title_with_a_bad_start_saves_nothing() {
    let event = json!({"event_id": lab().fixture("full_event", json!({}))["event_id"], "title": "Never"});
    let mut agent = Agent::manager();
    agent.refuses("update_event", with(&event, json!({"start": "next week"})), "invalid_input", "start:");
    agent.refuses(
        "update_event",
        with(&event, json!({"start": "2027-03-28T02:30"})),
        "invalid_input",
        "2027-03-28T02:30",
    );
    agent.refuses("update_event", with(&event, json!({"end": "2027-05-03T10:30"})), "rejected", "end_dt");
    agent.refuses(
        "update_event",
        with(&event, json!({"remove_persons": ["Nobody"]})),
        "invalid_input",
        "Charlie Chair",
    );
}

#[test]
fn a_new_start_keeps_the_length_and_takes_the_timetable_along_unless_told_not_to() {
    let event = lab().fixture("event", json!({"entries": [{"title": "Talk", "start": "10:00"}]}));
    let (id, mut agent) = (json!({"event_id": event["event_id"]}), Agent::manager());
    let talk_start =
        || stored(&format!("select start_dt from events.timetable_entries where event_id = {}", event["event_id"]));

    let changed = agent.ok("update_event", with(&id, json!({"start": "2027-06-05T08:00"})))["changed"].clone();
    assert_eq!(changed["end"], json!({"from": "2027-05-03T18:00", "to": "2027-06-05T17:00"}));
    assert_eq!(talk_start(), "2027-06-05 07:00:00");
    agent.changes_only(
        "update_event",
        with(&id, json!({"start": "2027-06-05T07:00", "move_timetable": false})),
        &["events.start_dt", "events.end_dt"],
    );
}

#[test]
fn reads_are_fresh_after_a_write() {
    let event = lab().fixture("event", json!({"title": "Before", "entries": [{"title": "Talk", "start": "10:00"}]}));
    let (id, mut agent) = (json!({"event_id": event["event_id"]}), Agent::deleter());
    agent.ok("get_event", id.clone());
    agent.ok("get_timetable", id.clone());
    agent.ok("update_event", with(&id, json!({"title": "After", "timezone": "America/New_York"})));

    assert_eq!(agent.ok("get_event", id.clone())["title"], "After");
    let timetable = agent.ok("get_timetable", id.clone());
    assert_eq!(
        (&timetable["timezone"], &timetable["entries"][0]["start"]),
        (&json!("America/New_York"), &json!("2027-05-03T10:00"))
    );
    agent.refuses("delete_event", with(&id, json!({"confirm_title": "Before"})), "invalid_input", "confirm_title");
    agent.ok("delete_event", with(&id, json!({"confirm_title": "After"})));
    assert_eq!(stored(&format!("select is_deleted from events.events where id = {}", event["event_id"])), true);
    agent.fails("get_event", id, "not_found");
}

#[test]
fn publishing_shows_the_programme_to_readers() {
    let id = json!({"event_id": lab().fixture("event", json!({"published": false, "entries": [{"title": "Talk"}]}))["event_id"]});
    let mut reader = Agent::seeded("reader");
    assert_mentions(&reader.ok("get_event", id.clone())["warnings"], "[unpublished]");
    let changed =
        Agent::manager().changes_only("update_event", with(&id, json!({"published": true})), &["settings.value"]);
    assert_eq!(changed["changed"], json!({"published": {"from": false, "to": true}}));
    assert_eq!(reader.ok("get_event", id)["total"], 1);
}

#[test]
fn a_locked_event_says_so() {
    let id = lab().fixture("event", json!({"locked": true}))["event_id"].clone();
    Agent::manager().refusal("update_event", json!({"event_id": id, "title": "No"}), "locked");
}
