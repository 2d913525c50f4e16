//! The tools that change one entry of a timetable.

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
fn optics(header: Value, session: Value) -> Value {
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
    assert_mentions(&created["warnings"], "The event is extended");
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
    agent.refuses("update_session_block", with(&block, json!({"duration_minutes": 1})), "invalid_input", "needs");
    let pause = on(&full, json!({"entry_id": full["break_entry_id"]}));
    agent.refuses("update_session_block", with(&pause, json!({"title": "New"})), "invalid_input", "Use update_break");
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
fn scheduling_finds_the_sessions_block_and_never_drops_the_session() {
    let (event, mut agent) = (optics(json!({}), json!({})), Agent::manager());
    let later = on(&event, json!({"contribution_id": event["talks"]["Later"]["contribution_id"]}));
    let at = |start: &str| with(&later, json!({"start": start}));
    agent.refuses("schedule_contribution", at("2027-05-03T12:00"), "invalid_input", "no block at that time");
    agent.refuses("schedule_contribution", at("2027-05-04T09:00"), "invalid_input", "not on a day of the event");
    let result = agent.ok("schedule_contribution", at("2027-05-03T09:30"));
    assert_eq!(result["session_block_id"], event["blocks"]["Morning"]["session_block_id"]);
    assert_mentions(&result["warnings"], "overlap");
    assert_eq!(outline(&event)[3], "03 09:30-09:50 >Later");
}

#[test]
fn a_talk_scheduled_before_its_block_stretches_it_and_leaves_no_trace() {
    let event = optics(json!({}), json!({}));
    let later = json!({"contribution_id": event["talks"]["Later"]["contribution_id"], "start": "2027-05-03T13:40"});
    assert_mentions(&Agent::manager().ok("schedule_contribution", on(&event, later))["warnings"], "Extended");
    assert_eq!(outline(&event)[3..], ["03 13:40-14:20 [Afternoon]", "03 13:40-14:00 >Later", "03 14:00-14:20 >C"]);
}

#[test]
fn times_that_a_clock_change_skips_or_repeats_are_refused() {
    let event = json!({"start": "2027-03-27T09:00", "end": "2027-10-31T18:00", "entries": [{"title": "A"}]});
    let (event, mut agent) = (lab().fixture("event", event), Agent::manager());
    for (start, why) in
        [("2027-03-28T02:30", "does not exist"), ("2027-10-31T02:30", "twice"), ("2027-03-28T09:00Z", "offset")]
    {
        let arguments = on(&event, json!({"entry_id": event["talks"]["A"]["entry_id"], "start": start}));
        agent.refuses("move_timetable_entry", arguments, "invalid_input", why);
    }
}

#[test]
fn a_block_of_20_talks_moves_across_a_clock_change_and_nothing_else_does() {
    let talks: Vec<_> = (0..20).map(|n| json!({"title": format!("T{n}"), "minutes": 10})).collect();
    let event = lab().fixture(
        "event",
        json!({
            "start": "2027-03-26T09:00", "end": "2027-03-29T18:00",
            "sessions": [
                {"title": "Moved", "blocks": [{"start": "09:00", "entries": talks}]},
                {"title": "Stays", "blocks": [{"start": "2027-03-26T15:00", "entries": [{"title": "Other"}]}]},
            ],
        }),
    );
    let mut agent = Agent::manager();
    let to = |start: &str| on(&event, json!({"entry_id": event["blocks"]["Moved"]["entry_id"], "start": start}));
    let preview =
        agent.changes_only("move_timetable_entry", with(&to("2027-03-29T10:00"), json!({"dry_run": true})), &[]);
    assert_mentions(&preview["steps"], "and its contents to 2027-03-29T10:00");
    let result = agent.changes_only("move_timetable_entry", to("2027-03-29T10:00"), &["timetable_entries.start_dt"]);
    assert_eq!(result["changed"], json!({"start": {"from": "2027-03-26T09:00", "to": "2027-03-29T10:00"}}));
    assert!(result.get("shifted").is_none());
    let moved = outline(&event);
    assert_eq!(
        moved[..4],
        ["26 15:00-15:20 [Stays]", "26 15:00-15:20 >Other", "29 10:00-13:20 [Moved]", "29 10:00-10:10 >T0"]
    );
    assert_eq!(moved[22], "29 13:10-13:20 >T19");
    agent.changes_only("move_timetable_entry", to("2027-03-29T08:00"), &["timetable_entries.start_dt"]);
    assert_eq!(outline(&event)[22], "29 11:10-11:20 >T19");
}

#[test]
fn a_block_can_run_past_midnight_and_come_back() {
    let (event, mut agent) = (optics(json!({"end": "2027-05-04T18:00"}), json!({})), Agent::manager());
    let to = |start: &str| on(&event, json!({"entry_id": event["blocks"]["Morning"]["entry_id"], "start": start}));
    agent.ok("move_timetable_entry", to("2027-05-03T23:50"));
    assert_eq!(outline(&event)[2..], ["03 23:50-00:50 [Morning]", "03 23:50-00:10 >A", "04 00:10-00:30 >B"]);
    let longer = json!({"contribution_id": event["talks"]["B"]["contribution_id"], "duration_minutes": 50});
    agent.ok("update_contribution", on(&event, longer));
    agent.ok("move_timetable_entry", to("2027-05-03T09:00"));
    assert_eq!(outline(&event)[..3], ["03 09:00-10:10 [Morning]", "03 09:00-09:20 >A", "03 09:20-10:10 >B"]);
}

#[test]
fn a_talk_moved_to_another_block_keeps_its_entry_and_that_block_its_length() {
    for kind in ["conference", "meeting"] {
        let event = optics(json!({"type": kind}), json!({}));
        let to = json!({"entry_id": event["talks"]["A"]["entry_id"], "start": "2027-05-03T14:00"});
        let columns = ["contributions.session_block_id", "timetable_entries.parent_id", "timetable_entries.start_dt"];
        Agent::manager().changes_only("move_timetable_entry", on(&event, to), &columns);
        assert_eq!(outline(&event)[2..], ["03 14:00-14:20 [Afternoon]", "03 14:00-14:20 >A", "03 14:00-14:20 >C"]);
    }
}

#[test]
fn what_leaves_a_protected_session_stays_protected_or_stays_there() {
    let closed = json!([{"start": "09:00", "entries": [{"title": "Secret"}, {"title": "Tea", "break": true}]}]);
    let event = lab().fixture(
        "event",
        json!({"sessions": [
            {"title": "Closed", "protected": true, "blocks": closed},
            {"title": "Open", "blocks": [{"start": "11:00", "minutes": 60}]},
        ]}),
    );
    let to = on(
        &event,
        json!({"start": "2027-05-03T11:00", "session_block_id": event["blocks"]["Open"]["session_block_id"]}),
    );
    let mut agent = Agent::manager();
    agent.refuses(
        "move_timetable_entry",
        with(&to, json!({"entry_id": event["breaks"]["Tea"]["entry_id"]})),
        "conflict",
        "protected",
    );
    let result = agent.ok("move_timetable_entry", with(&to, json!({"entry_id": event["talks"]["Secret"]["entry_id"]})));
    assert_mentions(&result["warnings"], "now protected");
    assert_eq!(
        each(&Agent::seeded("reader").ok("get_timetable", on(&event, json!({})))["entries"], "title"),
        json!(["Open"])
    );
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
fn a_talk_is_inserted_or_lengthened_in_one_call_and_its_block_grows() {
    let (event, mut agent) = (optics(json!({}), json!({})), Agent::manager());
    let new = json!({
        "title": " New ", "session_id": event["sessions"]["Optics"]["session_id"], "start": "2027-05-03T09:20",
        "shift_later": true, "persons": [{"last_name": "Abel"}], "description": "*Fresh*",
    });
    let new = agent.ok("create_contribution", on(&event, new));
    assert_eq!(outline(&event)[2..4], ["03 09:20-09:35 >New", "03 09:35-09:55 >B"]);
    let id = &new["contribution_id"];
    assert_eq!(
        stored(&format!("SELECT description || friendly_id FROM events.contributions WHERE id = {id}")),
        format!("*Fresh*{}", new["public_id"])
    );
    let longer = agent.ok(
        "update_contribution",
        on(&event, json!({"contribution_id": id, "duration_minutes": 45, "shift_later": true})),
    );
    assert_eq!(
        outline(&event)[..4],
        ["03 09:00-10:25 [Morning]", "03 09:00-09:20 >A", "03 09:20-10:05 >New", "03 10:05-10:25 >B"]
    );
    assert_eq!(longer["changed"], json!({"duration_minutes": {"from": 15, "to": 45}}));
    let overlapping =
        agent.ok("update_contribution", on(&event, json!({"contribution_id": id, "duration_minutes": 50})));
    assert_mentions(&overlapping["warnings"], "overlap");
    let outside = agent.ok("create_contribution", on(&event, json!({"title": "Alone", "start": "2027-05-03T16:00"})));
    assert_eq!((outline(&event).pop().unwrap().as_str(), outside.get("session_id")), ("03 16:00-16:20 Alone", None));
}

#[test]
fn unscheduling_keeps_a_conferences_talks_and_deletes_only_when_allowed() {
    let event = optics(json!({}), json!({}));
    let entry = |list: &str, title: &str| on(&event, json!({"entry_id": event[list][title]["entry_id"]}));
    let mut agent = Agent::manager();
    agent.changes_only(
        "unschedule_timetable_entry",
        entry("talks", "C"),
        &["-timetable_entries", "contributions.session_block_id"],
    );
    agent.refuses("unschedule_timetable_entry", entry("blocks", "Morning"), "disabled", "INDICO_ALLOW_DELETE");
    let removed = Agent::deleter().ok("unschedule_timetable_entry", entry("blocks", "Morning"));
    assert_eq!(removed["unscheduled_contribution_ids"].as_array().unwrap().len(), 2);
    assert_eq!(
        stored(&format!(
            "SELECT count(*) FROM events.contributions WHERE event_id = {} AND NOT is_deleted",
            event["event_id"]
        )),
        4
    );
}

#[test]
fn unscheduling_deletes_a_meetings_talks_only_when_told_twice() {
    let event = optics(json!({"type": "meeting"}), json!({}));
    let block = |title: &str, sure: bool| {
        on(&event, json!({"entry_id": event["blocks"][title]["entry_id"], "delete_contents": sure}))
    };
    Agent::manager().refuses("unschedule_timetable_entry", block("Morning", true), "disabled", "\"A\", \"B\"");
    let mut agent = Agent::deleter();
    agent.refuses("unschedule_timetable_entry", block("Morning", false), "conflict", "delete_contents");
    assert!(agent.ok("unschedule_timetable_entry", block("Morning", true)).get("warnings").is_none());
    let last = agent.ok("unschedule_timetable_entry", block("Afternoon", true));
    assert_eq!(last["deleted_contribution_ids"], json!([event["talks"]["C"]["contribution_id"]]));
    assert_mentions(&last["warnings"], "deleted too");
    assert!(outline(&event).is_empty());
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
    agent.refuses(
        "move_timetable_entry",
        on(&event, json!({"entry_id": block["entry_id"], "start": "2027-05-03T10:00"})),
        "forbidden",
        "denies",
    );
}

#[test]
fn check_timetable_finds_each_kind_of_problem() {
    let talk = |title: &str, start: &str| json!({"title": title, "start": start, "speakers": ["Ann Ames"], "files": [{"title": "s.txt", "content": "x"}]});
    let event = lab().fixture("event", json!({
        "sessions": [{"title": "S", "blocks": [{"start": "09:00", "minutes": 60, "room": "Aula", "entries": [talk("A", "09:00"), {"title": "B", "start": "09:10"}]}]}],
        "entries": [with(&talk("C", "09:00"), json!({"room": "Library"}))],
        "unscheduled": [{"title": "Later", "speakers": ["Bo Best"]}],
    }));
    let result = Agent::manager().ok("check_timetable", on(&event, json!({})));
    let kinds = json!(["room_overlap", "speaker_overlap", "gap", "unscheduled", "no_speaker", "no_material"]);
    assert_eq!(each(&result["problems"], "kind"), kinds);
    assert_eq!(
        result["problems"][0]["entry_ids"],
        json!([event["talks"]["A"]["entry_id"], event["talks"]["B"]["entry_id"]])
    );
    let reader = Agent::seeded("reader").ok("check_timetable", on(&event, json!({"day": "2027-05-03"})));
    assert_eq!(reader["total"], 5);
}
