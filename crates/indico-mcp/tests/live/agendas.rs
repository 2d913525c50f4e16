//! Whole agendas: from items and sheets, interrupted, and round trips.

use std::path::Path;

use crate::support::*;
use crate::timetable::{on, outline};

fn counts(result: &Value) -> [&Value; 3] {
    ["created", "updated", "unchanged"].map(|key| &result[key])
}

/// A user of the test's own, so that their requests can be counted, and an event that they manage.
fn own_event(header: Value) -> (Value, Value) {
    let user = lab().fixture("user", json!({}));
    (lab().fixture("event", with(&header, json!({"manager_id": user["user_id"]}))), user)
}

fn workshop() -> Value {
    let talk = |n: usize| {
        let speaker = json!({"first_name": "Pat", "last_name": format!("No{}", n % 5), "email": format!("no{}@example.org", n % 5)});
        json!({"title": format!("Talk {n}"), "session": format!("Part {}", n / 6), "duration_minutes": 10, "persons": [speaker]})
    };
    let mut items: Vec<_> = (0..12).map(talk).collect();
    items.insert(6, json!({"title": "Coffee", "kind": "break", "duration_minutes": 30}));
    items.into()
}

fn run(arguments: &[&str], event: &Value, file: &Path) -> std::process::Output {
    let settings = [("INDICO_URL", lab().url()), ("INDICO_TOKEN", lab().token("manager"))];
    let mut command = lab::program(PROGRAM, &settings);
    command.args(arguments).arg(file).args(["--event-id", &event["event_id"].to_string()]).output().unwrap()
}

fn succeeds(arguments: &[&str], event: &Value, file: &Path) -> Value {
    let output = run(arguments, event, file);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_workshop_is_built_in_one_call_and_a_second_only_reads() {
    let (event, user) = own_event(json!({"end": "2027-05-03T10:00"}));
    let (arguments, mut agent) = (on(&event, json!({"items": workshop()})), Agent::of(&user));
    let preview = agent.changes_only("apply_agenda", with(&arguments, json!({"dry_run": true})), &[]);
    assert_eq!(preview["steps"].as_array().unwrap().len(), 1 + 2 + 2 + 13);
    let first = agent.ok("apply_agenda", arguments.clone());
    assert_eq!(counts(&first), [13, 0, 0]);
    assert_mentions_all(&first["warnings"], &["2027-05-03T09:00", "11:30"]);
    assert_eq!(
        outline(&event)[6..10],
        ["03 09:50-10:00 >Talk 5", "03 10:00-10:30 Coffee", "03 10:30-11:30 [Part 1]", "03 10:30-10:40 >Talk 6"]
    );
    let speaker = "SELECT c.title || ' ' || p.email FROM events.contributions c
        JOIN events.contribution_person_links l ON l.contribution_id = c.id AND l.is_speaker JOIN events.persons p ON p.id = l.person_id";
    assert_eq!(
        stored(&format!("{speaker} WHERE c.id = {}", first["items"][8]["contribution_id"])),
        "Talk 7 no2@example.org"
    );

    let requests = || lab().requests_by(user["token"].as_str().unwrap()).len();
    let before = requests();
    let second = agent.changes_only("apply_agenda", arguments, &[]);
    assert_eq!(counts(&second), [0, 0, 13]);
    assert_eq!(each(&second["items"], "entry_id"), each(&first["items"], "entry_id"));
    // The event, its offset from UTC, its timetable and its talks.
    assert!(requests() - before <= 4, "{} requests", requests() - before);
}

#[test]
fn a_call_that_is_killed_or_cancelled_is_finished_by_the_next() {
    let whole = lab().fixture("event", json!({}));
    Agent::manager().ok("apply_agenda", on(&whole, json!({"items": workshop()})));
    let (event, user) = own_event(json!({}));
    let arguments = on(&event, json!({"items": workshop()}));
    let interrupted = |steps: u64| {
        let mut agent = Agent::of(&user);
        let call = json!({"name": "indico_apply_agenda", "arguments": arguments, "_meta": {"progressToken": 1}});
        let id = agent.mcp.send("tools/call", call);
        agent.mcp.receive(|message| message["params"]["progress"].as_f64().is_some_and(|done| done >= steps as f64));
        (agent, id)
    };
    interrupted(3).0.mcp.kill();
    // What was under way still lands, and Indico logs a request only once it is done.
    let mut logged = 0;
    while std::mem::replace(&mut logged, lab().requests_by(user["token"].as_str().unwrap()).len()) != logged {
        std::thread::sleep(std::time::Duration::from_secs(3));
    }
    let (mut agent, id) = interrupted(3);
    agent.mcp.notify("notifications/cancelled", json!({"requestId": id}));
    let last = agent.ok("apply_agenda", arguments);
    assert!(last["created"] != 0 && last["unchanged"] != 0, "{last}");
    assert_eq!(outline(&event), outline(&whole));
    assert_eq!(stored(&format!("SELECT count(*) FROM events.sessions WHERE event_id = {}", event["event_id"])), 2);
}

#[test]
fn a_fault_in_the_last_item_stops_the_call_before_its_first_write() {
    let (event, mut agent) = (lab().fixture("event", json!({"entries": [{"title": "Old"}]})), Agent::manager());
    let ending = |last: Value| on(&event, json!({"items": [{"title": "Fine", "start": "2027-05-03T10:00"}, last]}));
    agent.refuses(
        "apply_agenda",
        ending(json!({"title": "Bad", "start": "2027-06-03T10:00"})),
        "invalid_input",
        "items[1].start",
    );
    agent.refuses(
        "apply_agenda",
        ending(json!({"title": "Bad", "persons": [{"last_name": "A", "email": "a"}]})),
        "invalid_input",
        "email",
    );
    agent.refuses("apply_agenda", ending(json!({"title": "Old"})), "conflict", "same_title");
    agent.refuses("apply_agenda", on(&event, json!({"items": vec![json!({"title": "x"}); 2001]})), "too_large", "2000");
    agent.refuses("apply_agenda", on(&event, json!({"file_path": "agenda.csv"})), "disabled", "INDICO_UPLOAD_DIR");
    agent.ok("apply_agenda", with(&ending(json!({"title": "Old"})), json!({"same_title": "update"})));
    assert_eq!(outline(&event), ["03 10:00-10:20 Fine", "03 10:20-10:40 Old"]);
}

#[test]
fn a_sheet_schedules_accepted_abstracts_without_copies_and_keeps_their_authors() {
    let people = json!([
        {"first_name": "Ann", "last_name": "Ames", "speaker": true, "author_type": "primary"},
        {"first_name": "Bo", "last_name": "Best", "speaker": false, "author_type": "secondary"},
    ]);
    let event = lab().fixture(
        "event",
        json!({
            "sessions": [{"title": "Optics", "default_minutes": 25, "room": "Aula"}],
            "unscheduled": [{"title": "Lenses", "speakers": people}, {"title": "Mirrors", "minutes": 30}],
        }),
    );
    let folder = tempfile::tempdir().unwrap();
    let sheet = "Programme;;;\nTime;Title;Speaker;Session;Paid\n09:00;Lenses;Bo Best;Optics;yes\n;MIRRORS;;Optics;\n;Prisms;;Optics;\n";
    std::fs::write(folder.path().join("agenda.csv"), sheet).unwrap();
    let mut agent = Agent::with(&[
        ("INDICO_TOKEN", lab().token("manager")),
        ("INDICO_UPLOAD_DIR", folder.path().to_str().unwrap()),
    ]);
    let arguments = on(&event, json!({"file_path": "agenda.csv"}));
    let result = agent.ok("apply_agenda", arguments.clone());
    assert_eq!(counts(&result), [1, 2, 0]);
    let warnings = result["warnings"].as_array().unwrap();
    assert_eq!(warnings.len(), 2);
    assert_mentions(warnings[0].as_str().unwrap(), "\"Paid\"");
    assert_mentions(&warnings[1], "bo.best@");
    assert_eq!(
        outline(&event),
        ["03 09:00-10:15 [Optics]", "03 09:00-09:20 >Lenses", "03 09:20-09:50 >Mirrors", "03 09:50-10:15 >Prisms"]
    );
    let roles =
        "SELECT string_agg(p.last_name || ' ' || l.is_speaker || ' ' || l.author_type, ', ' ORDER BY p.last_name)
        FROM events.contribution_person_links l JOIN events.persons p ON p.id = l.person_id";
    let lenses = &event["talks"]["Lenses"]["contribution_id"];
    assert_eq!(stored(&format!("{roles} WHERE l.contribution_id = {lenses}")), "Ames false 1, Best true 2");
    assert_eq!(counts(&agent.changes_only("apply_agenda", arguments, &[])), [0, 0, 3]);
}

#[test]
fn a_meetings_subcontributions_are_created_once_and_then_edited() {
    let (event, mut agent) = (lab().fixture("event", json!({"type": "meeting"})), Agent::manager());
    let agenda = |minutes: u32| {
        let north = json!({"title": "North", "kind": "subcontribution", "duration_minutes": minutes, "description": "Cold", "persons": [{"last_name": "Abel"}]});
        on(
            &event,
            json!({"items": [{"title": "Reports", "room_name": "Aula"}, north, {"title": "South", "kind": "subcontribution"}]}),
        )
    };
    let north = agent.ok("apply_agenda", agenda(5))["items"][1]["subcontribution_id"].clone();
    assert_eq!(
        stored(&format!("SELECT title || description FROM events.subcontributions WHERE id = {north}")),
        "NorthCold"
    );
    assert_eq!(counts(&agent.changes_only("apply_agenda", agenda(5), &[])), [0, 0, 3]);
    assert_eq!(counts(&agent.changes_only("apply_agenda", agenda(7), &["subcontributions.duration"])), [0, 1, 2]);
}

#[test]
fn posters_are_shown_together_and_a_second_run_finds_them() {
    let event = lab().fixture("event", json!({"sessions": [{"title": "Posters", "default_minutes": 45}]}));
    let (id, mut agent) = (&event["event_id"], Agent::manager());
    lab().sql(&format!(
        "WITH poster AS (INSERT INTO events.session_types (event_id, name, code, is_poster) VALUES ({id}, 'Poster', '', true) RETURNING id)
         UPDATE events.sessions SET type_id = (SELECT id FROM poster) WHERE event_id = {id} RETURNING id"
    ));
    let arguments = on(
        &event,
        json!({"items": [{"title": "P1", "session": "Posters"}, {"title": "P2", "session": "Posters", "duration_minutes": 10}]}),
    );
    assert!(agent.ok("apply_agenda", arguments.clone()).get("warnings").is_none());
    assert_eq!(outline(&event), ["03 09:00-09:45 [Posters]", "03 09:00-09:45 >P1", "03 09:00-09:10 >P2"]);
    assert_eq!(counts(&agent.ok("apply_agenda", arguments)), [0, 0, 2]);
}

#[test]
fn an_exported_full_event_changes_nothing_in_either_format() {
    let (full, folder) = (lab().fixture("full_event", json!({})), tempfile::tempdir().unwrap());
    let before = lab().snapshot(full["event_id"].clone());
    for file in ["agenda.xlsx", "agenda.csv"].map(|name| folder.path().join(name)) {
        let rows = succeeds(&["export-agenda"], &full, &file)["rows"].clone();
        assert_eq!(counts(&succeeds(&["apply-agenda", "--file-path"], &full, &file)), [&json!(0), &json!(0), &rows]);
        assert_mentions(String::from_utf8_lossy(&run(&["export-agenda"], &full, &file).stderr), "--overwrite");
    }
    assert_eq!(before.diff(&lab().snapshot(full["event_id"].clone())), []);
}

#[test]
fn an_edited_export_changes_exactly_the_times_rooms_and_speakers_edited() {
    let talks = json!([{"title": "=1+1", "speakers": ["Ann Ames"]}, {"title": "B"}, {"title": "C"}]);
    let event = lab().fixture("event", json!({"sessions": [{"title": "S", "blocks": [{"start": "09:00", "minutes": 90, "room": "Aula", "entries": talks}]}]}));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("agenda.csv");
    succeeds(&["export-agenda"], &event, &file);
    let edit = |from: &str, to: &str, columns: &[&str]| {
        let text = std::fs::read_to_string(&file).unwrap();
        assert_mentions(&text, from);
        std::fs::write(&file, text.replace(from, to)).unwrap();
        let before = lab().snapshot(event["event_id"].clone());
        succeeds(&["apply-agenda", "--file-path"], &event, &file);
        assert_eq!(before.changed(&lab().snapshot(event["event_id"].clone())), columns);
    };
    edit("09:40,20,talk,C", "10:00,20,talk,C", &["timetable_entries.start_dt"]);
    edit("talk,B,,", "talk,B,Bo Best,", &["+contribution_person_links", "+persons"]);
    edit("talk,C,,S,Aula", "talk,C,,S,Annex", &["contributions.inherit_location", "contributions.room_name"]);
    // The talks' rows still say Aula, so they stay there.
    edit(
        "block,S,,S,Aula",
        "block,S,,S,Hall",
        &["contributions.inherit_location", "contributions.room_name", "session_blocks.room_name"],
    );
    let entries = &Agent::manager().ok("get_timetable", on(&event, json!({})))["entries"];
    assert_eq!(
        (each(entries, "room"), &entries[1]["title"]),
        (json!(["Hall", "Aula", "Aula", "Annex"]), &json!("=1+1"))
    );
}
