//! The tools that change one entry of a timetable.

mod checking;
mod moving;
mod running_late;
mod scheduling;

use crate::support::*;

/// An event's timetable from the database, in local time: `03 09:00-10:00 [Block]`, `03 09:00-09:20 >Talk in it`.
pub fn outline(event: &Value) -> Vec<String> {
    let rows = lab().sql(&format!(
        "SELECT to_char(t.local, 'DD HH24:MI-') || to_char(t.local + t.duration, 'HH24:MI ') || t.title AS line FROM (
           SELECT e.start_dt AT TIME ZONE 'UTC' AT TIME ZONE v.timezone AS local, e.type,
             coalesce(c.duration, k.duration, b.duration) AS duration,
             coalesce('[' || coalesce(nullif(b.title, ''), s.title) || ']',
                      CASE WHEN e.parent_id IS NULL THEN '' ELSE '>' END || coalesce(c.title, k.title)) AS title
           FROM events.timetable_entries e JOIN events.events v ON v.id = e.event_id
           LEFT JOIN events.contributions c ON c.id = e.contribution_id LEFT JOIN events.breaks k ON k.id = e.break_id
           LEFT JOIN events.session_blocks b ON b.id = e.session_block_id LEFT JOIN events.sessions s ON s.id = b.session_id
           WHERE e.event_id = {}) t
         ORDER BY t.local, t.type, t.title",
        event["event_id"]
    ));
    rows.iter().map(|row| row["line"].as_str().unwrap().to_owned()).collect()
}

/// Arguments about an event.
pub fn on(event: &Value, arguments: Value) -> Value {
    with(&json!({"event_id": event["event_id"]}), arguments)
}

/// Monday 3 May 2027: "Optics" with A and B from 09:00, and with C from 14:00; "Later" is unscheduled.
pub fn optics(header: Value, session: Value) -> Value {
    let blocks = json!([
        {"title": "Morning", "start": "09:00", "minutes": 60, "entries": [{"title": "A"}, {"title": "B"}]},
        {"title": "Afternoon", "start": "14:00", "entries": [{"title": "C"}]},
    ]);
    let usual =
        json!({"title": "Optics", "default_minutes": 15, "blocks": blocks, "unscheduled": [{"title": "Later"}]});
    lab().fixture("event", with(&header, json!({"sessions": [with(&usual, session)]})))
}

#[test]
fn a_block_is_created_with_its_room_and_conveners_and_extends_the_event() {
    let event = lab().fixture("event", json!({"timezone": "America/Chicago", "sessions": [{"title": "Optics"}]}));
    let block = json!({
        "session_id": event["sessions"]["Optics"]["session_id"], "start": "2027-05-03T17:30", "duration_minutes": 60,
        "room_name": "Aula", "persons": [{"last_name": "Abel", "email": "abel@example.org"}],
    });
    let created = Agent::manager().ok("create_session_block", on(&event, block));
    assert_eq!(outline(&event), ["03 17:30-18:30 [Optics]"]);
    assert_mentions_all(&created["warnings"], &["2027-05-03T09:00", "18:30"]);
    let row = "SELECT b.room_name || ' ' || p.email || ' ' || e.id FROM events.session_blocks b
        JOIN events.timetable_entries e ON e.session_block_id = b.id
        JOIN events.session_block_person_links l ON l.session_block_id = b.id JOIN events.persons p ON p.id = l.person_id";
    let row = stored(&format!("{row} WHERE b.id = {}", created["session_block_id"]));
    assert_eq!(row, format!("Aula abel@example.org {}", created["entry_id"]));
}

#[test]
fn editing_a_full_block_or_break_changes_only_what_was_asked() {
    let (full, mut agent) = (lab().fixture("full_event", json!({})), Agent::manager());
    let block = on(&full, json!({"entry_id": full["block_entry_id"]}));
    let result =
        agent.changes_only("update_session_block", with(&block, json!({"title": "New"})), &["session_blocks.title"]);
    assert_eq!(result["changed"]["title"]["to"], "New");
    let minutes = result["duration_minutes"].as_i64().unwrap() + 5;
    agent.changes_only(
        "update_session_block",
        with(&block, json!({"duration_minutes": minutes})),
        &["session_blocks.duration"],
    );
    agent.changes_only("update_session_block", with(&block, json!({"persons": []})), &["-session_block_person_links"]);
    agent.refuses(
        "update_session_block",
        with(&block, json!({"duration_minutes": 1})),
        "invalid_input",
        "duration_minutes",
    );
    let pause = on(&full, json!({"entry_id": full["break_entry_id"]}));
    agent.refuses("update_session_block", with(&pause, json!({"title": "New"})), "invalid_input", "update_break");
    agent.changes_only("update_break", with(&pause, json!({"title": "New"})), &["breaks.title"]);
    agent.changes_only("update_break", with(&pause, json!({"duration_minutes": 5})), &["breaks.duration"]);
}

#[test]
fn renaming_a_break_keeps_the_indent_that_opens_its_description() {
    let event =
        lab().fixture("event", json!({"entries": [{"break": true, "title": "Tea", "description": "    menu"}]}));
    let entry = &event["breaks"]["Tea"]["entry_id"];
    Agent::manager().ok("update_break", on(&event, json!({"entry_id": entry, "title": "Coffee"})));
    let description = "SELECT description FROM events.breaks k JOIN events.timetable_entries e ON e.break_id = k.id";
    assert_mentions(stored(&format!("{description} WHERE e.id = {entry}")), "\\n    menu");
}

#[test]
fn a_break_inserted_at_the_first_talks_time_stays_there_and_the_talks_follow() {
    let event = lab().fixture("event", json!({"type": "meeting", "entries": [{"title": "A"}, {"title": "B"}]}));
    let tea = json!({"title": "Tea", "start": "2027-05-03T09:00", "duration_minutes": 15, "shift_later": true});
    let mut agent = Agent::manager();
    let tea = agent.ok("create_break", on(&event, tea));
    assert_eq!(outline(&event), ["03 09:00-09:15 Tea", "03 09:15-09:35 A", "03 09:35-09:55 B"]);
    assert_eq!(each(&tea["shifted"], "title"), json!(["A", "B"]));
    let shorter =
        json!({"entry_id": tea["entry_id"], "duration_minutes": 5, "room_name": "Foyer", "shift_later": true});
    assert_eq!(agent.ok("update_break", on(&event, shorter))["changed"]["room_name"]["to"], "Foyer");
    assert_eq!(outline(&event), ["03 09:00-09:05 Tea", "03 09:05-09:25 A", "03 09:25-09:45 B"]);
}

#[test]
fn a_coordinator_runs_their_session_in_an_unpublished_conference() {
    let user = lab().fixture("user", json!({}));
    let (event, mut agent) =
        (optics(json!({"published": false}), json!({"coordinator_id": user["user_id"]})), Agent::of(&user));
    let moved =
        |title: &str, start: &str| on(&event, json!({"entry_id": event["talks"][title]["entry_id"], "start": start}));
    agent.changes_only("move_timetable_entry", moved("B", "2027-05-03T09:40"), &["timetable_entries.start_dt"]);
    let later = json!({"contribution_id": event["talks"]["Later"]["contribution_id"], "start": "2027-05-03T09:20"});
    assert_eq!(agent.ok("schedule_contribution", on(&event, later))["end"], "2027-05-03T09:40");
    agent.ok("unschedule_timetable_entry", on(&event, json!({"entry_id": event["talks"]["C"]["entry_id"]})));
    agent.ok("move_timetable_entry", moved("A", "2027-05-03T14:00"));
    let block = &event["blocks"]["Morning"];
    let tea = json!({"title": "Tea", "start": "2027-05-03T09:00", "duration_minutes": 20, "session_block_id": block["session_block_id"]});
    agent.ok("create_break", on(&event, tea));
    let wanted = [
        "03 09:00-10:00 [Morning]",
        "03 09:00-09:20 >Tea",
        "03 09:20-09:40 >Later",
        "03 09:40-10:00 >B",
        "03 14:00-14:20 [Afternoon]",
        "03 14:00-14:20 >A",
    ];
    assert_eq!(outline(&event), wanted);
    agent.refusal(
        "move_timetable_entry",
        on(&event, json!({"entry_id": block["entry_id"], "start": "2027-05-03T10:00"})),
        "forbidden",
    );
}
