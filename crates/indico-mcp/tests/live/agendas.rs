//! Whole agendas: from items and sheets, and interrupted.

use crate::support::*;
use crate::timetable::{on, outline};

pub fn counts(result: &Value) -> [&Value; 3] {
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

#[test]
fn a_workshop_is_built_in_one_call_and_a_second_only_reads() {
    let (event, user) = own_event(json!({"end": "2027-05-03T10:00"}));
    let (arguments, mut agent) = (on(&event, json!({"items": workshop()})), Agent::of(&user));
    agent.refuses("apply_agenda", arguments.clone(), "invalid_input", "items[6].start");
    let mut arguments = arguments;
    arguments["items"]
        .as_array_mut()
        .unwrap()
        .push(json!({"title": "Close", "start": "2027-05-03T11:30", "duration_minutes": 5}));
    let preview = agent.changes_only("apply_agenda", with(&arguments, json!({"dry_run": true})), &[]);
    assert_eq!(preview["assumed"], json!({"start": 13}));
    assert_eq!(preview["steps"].as_array().unwrap().len(), 1 + 2 + 2 + 14);
    assert_eq!(
        preview["items"][1],
        json!({"index": 1, "status": "created", "title": "Talk 1", "start": "2027-05-03T09:10", "duration_minutes": 10, "session": "Part 0",
            "persons": [{"first_name": "Pat", "last_name": "No1", "email": "no1@example.org"}], "assumed": ["start"]})
    );
    let first = agent.ok("apply_agenda", arguments.clone());
    assert_eq!(counts(&first), [14, 0, 0]);
    assert_mentions_all(&first["warnings"], &["2027-05-03T09:00", "11:35"]);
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
    assert_eq!(counts(&second), [0, 0, 14]);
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
    let sheet = "Programme;;;\nTime;Title;Speaker;Session;Paid\n09:00-09:20;Lenses;Bo Best;Optics;yes\n09:20;MIRRORS;;Optics;\n09:50;Prisms;;Optics;\n";
    std::fs::write(folder.path().join("agenda.csv"), sheet).unwrap();
    let mut agent = Agent::with(&[
        ("INDICO_TOKEN", lab().token("manager")),
        ("INDICO_UPLOAD_DIR", folder.path().to_str().unwrap()),
    ]);
    let arguments = on(&event, json!({"file_path": "agenda.csv"}));
    let result = agent.ok("apply_agenda", arguments.clone());
    assert_eq!(counts(&result), [1, 2, 0]);
    let warnings = result["warnings"].as_array().unwrap();
    assert_mentions(warnings[0].as_str().unwrap(), "\"Paid\"");
    assert_mentions_all(&result["warnings"], &["bo.best@", "Ann Ames"]);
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
    let rename = on(&event, json!({"items": [{"subcontribution_id": north, "title": "East"}]}));
    let renamed = agent.changes_only("apply_agenda", rename, &["subcontributions.title"]);
    assert_eq!(renamed["items"][0]["changed"], json!({"title": {"from": "North", "to": "East"}}));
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
fn a_description_in_html_is_not_written_again() {
    let (event, mut agent) = (lab().fixture("event", json!({})), Agent::manager());
    let texts =
        ["<b>One</b>\n\n\n<b>Two</b>", "<ul>\n  <li> Item </li>\n</ul>", "<p>A<br>B &amp; C</p>", "a <b and c> d"];
    let items: Vec<_> =
        texts.iter().enumerate().map(|(n, text)| json!({"title": format!("T{n}"), "description": text})).collect();
    agent.ok("apply_agenda", on(&event, json!({"items": items})));
    assert_eq!(counts(&agent.changes_only("apply_agenda", on(&event, json!({"items": items})), &[])), [0, 0, 4]);
}
