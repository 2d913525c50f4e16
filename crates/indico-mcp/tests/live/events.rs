//! Reading, creating, changing and deleting events.

use crate::support::*;

fn new_event(more: Value) -> Value {
    let category = &lab().seed()["categories"]["scratch"];
    let event = json!({"category_id": category, "title": "Kick-off", "start": "2027-05-03T09:00", "end": "2027-05-03T11:00", "timezone": "America/Chicago"});
    with(&event, more)
}

#[test]
fn whoami_names_the_user_the_scopes_and_the_version() {
    let me = Agent::manager().ok("whoami", json!({}));
    assert_eq!(me["user"]["email"], lab().seed()["users"]["manager"]["email"]);
    assert_eq!(me["token_allows"], json!({"exports": true, "reading": true, "writing": true}));
    assert_eq!(me["indico_version"], lab().version());

    let allowed = |token| Agent::seeded(token).ok("whoami", json!({}))["token_allows"].clone();
    assert_eq!(allowed("manager_read_only"), json!({"exports": true, "reading": true, "writing": false}));
    assert_eq!(allowed("manager_classic_only"), json!({"exports": true, "reading": false, "writing": false}));
    assert_eq!(allowed("manager_everything_only"), json!({"exports": false, "reading": true, "writing": true}));
    assert_eq!(Agent::anonymous().ok("whoami", json!({})).get("user"), None);
    assert_mentions(
        Agent::with(&[("INDICO_TOKEN", "not-a-real-token")]).fails("whoami", json!({}), "auth"),
        "INDICO_TOKEN",
    );
}

#[test]
fn a_token_without_the_classic_scope_is_told_which_scope_to_add() {
    let event = json!({"event_id": lab().seed()["full"]["event_id"]});
    assert_mentions(
        Agent::seeded("manager_everything_only").fails("get_event", event.clone(), "auth"),
        "Classic API (read only)",
    );
    let rename = with(&event, json!({"title": "No"}));
    Agent::seeded("manager_read_only").refuses("update_event", rename.clone(), "auth", "Everything (all methods)");
    Agent::anonymous().refuses("update_event", rename.clone(), "auth", "INDICO_TOKEN");
    Agent::seeded("reader").refuses("update_event", rename, "forbidden", "denies");
}

#[test]
fn an_event_is_read_with_all_its_details() {
    let full = &lab().seed()["full"];
    for mut agent in [Agent::manager(), Agent::anonymous()] {
        let event = agent.ok("get_event", json!({"event_id": full["event_id"]}));
        assert_eq!((&event["start"], &event["timezone"]), (&full["start"], &full["timezone"]));
        assert_eq!(
            event["description"],
            "Flow of CO<sub>2</sub> at 10<sup>3</sup> Pa.\n\nSee [the note](https://example.org/)."
        );
        assert_eq!(
            (&event["contact_emails"], &event["contact_phones"]),
            (&json!(["office@example.org"]), &json!(["+41 00 555 02"]))
        );
        assert_eq!((&event["label"]["title"], &event["protected"]), (&json!("Updated"), &json!(false)));
        assert_eq!(each(&event["chairs"], "last_name"), json!(["Chair"]));
        assert_mentions(each(&event["material"], "title"), "event.pdf");
        assert_eq!(each(&event["contributions"], "title"), json!(["Full talk", "Old HTML talk", "Indented talk"]));
        assert_eq!(event["contributions"][0]["contribution_id"], full["contribution_id"]);
        assert_eq!(event["contributions"][0]["speakers"], json!(["Sara Speaker"]));
    }
}

#[test]
fn detail_chooses_what_an_event_lists() {
    let (full, mut agent) = (&lab().seed()["full"], Agent::seeded("reader"));
    let mut get = |detail| agent.ok("get_event", json!({"event_id": full["event_id"], "detail": detail}));
    assert_eq!(get("events").get("contributions"), None);
    assert_eq!(get("sessions")["sessions"][0]["session_id"], full["session_id"]);
    assert_eq!(
        get("subcontributions")["contributions"][0]["subcontributions"][0]["subcontribution_id"],
        full["subcontribution_id"]
    );
}

#[test]
fn a_token_with_only_the_classic_scope_still_reads_an_event() {
    let event =
        Agent::seeded("manager_classic_only").ok("get_event", json!({"event_id": lab().seed()["full"]["event_id"]}));
    assert_eq!(event["total"], 3);
    assert_mentions(&event["warnings"], "Everything (only GET)");
}

#[test]
fn a_video_link_in_the_description_is_found() {
    let event = lab().fixture(
        "event",
        json!({"description": "<p>Join <a href=\"https://example.zoom.us/j/1?pwd=a&amp;x=1\">here</a></p>"}),
    );
    let read = Agent::anonymous().ok("get_event", json!({"event_id": event["event_id"]}));
    assert_eq!(read["video_call_url"], "https://example.zoom.us/j/1?pwd=a&x=1");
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
        (json!({"start": "2027-03-14T02:30"}), "invalid_input", "clocks skip"),
        (json!({"end": "2027-11-07T01:30"}), "invalid_input", "happens twice"),
        (json!({"start": "2027-05-03T09:00+02:00"}), "invalid_input", "offset"),
        (json!({"start": "2027-05-03"}), "invalid_input", "no time of day"),
        (json!({"end": "2027-05-03T09:00"}), "invalid_input", "must be after start"),
        (json!({"timezone": "Mars/Olympus"}), "invalid_input", "not a timezone"),
        (json!({"timezone": "Etc/GMT+5"}), "invalid_input", "timezone"),
        (json!({"title": "  "}), "invalid_input", "title: it must not be empty"),
        (json!({"occurrences": ["2027-05-10T09:00"]}), "invalid_input", "Only a lecture"),
        (json!({"persons": [{"last_name": "X", "email": "x@"}]}), "invalid_input", "not an email address"),
        (
            json!({"persons": [{"last_name": "X", "email": "x@example.org"}, {"last_name": "Y", "email": "X@example.org"}]}),
            "invalid_input",
            "twice",
        ),
        (json!({"colour": "red"}), "invalid_input", "\"colour\" is not a parameter"),
        (json!({"category_id": 99_999_999}), "not_found", "no category 99999999"),
    ] {
        assert_mentions(
            agent.fails("create_event", new_event(with(&json!({"category_id": category}), change)), code),
            words,
        );
    }
    assert_mentions(
        Agent::seeded("reader").fails("create_event", new_event(json!({"category_id": category})), "forbidden"),
        "may not create",
    );
    assert_eq!(stored(&format!("select count(*) from events.events where category_id = {category}")), 0);
}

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
    agent.refuses("update_event", with(&event, json!({"start": "2027-03-28T02:30"})), "invalid_input", "clocks skip");
    agent.refuses(
        "update_event",
        with(&event, json!({"end": "2027-05-03T10:30"})),
        "rejected",
        "Indico rejected the form: end_dt: ",
    );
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
    Agent::manager().refuses("update_event", json!({"event_id": id, "title": "No"}), "locked", "unlock");
}

#[test]
fn a_summer_after_indicos_timezone_tables_end_reads_as_it_was_written() {
    let mut agent = Agent::manager();
    let created = agent.ok("create_event", new_event(json!({"start": "2040-07-02T09:00", "end": "2040-07-02T10:00"})));
    assert_eq!(created["start"], "2040-07-02T09:00");
    let moved = agent.ok("update_event", json!({"event_id": created["event_id"], "start": "2040-07-03T09:00"}));
    assert_eq!(moved["changed"]["start"], json!({"from": "2040-07-02T09:00", "to": "2040-07-03T09:00"}));
}
