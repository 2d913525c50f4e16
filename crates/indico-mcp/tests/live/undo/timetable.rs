//! Undoing agendas and changes to single entries.

use crate::support::*;
use crate::timetable::{on, optics, outline};

fn at(time: &str) -> String {
    format!("2027-05-03T{time}")
}

fn moved(event: &Value, group: &str, title: &str, time: &str) -> Value {
    on(event, json!({"entry_id": event[group][title]["entry_id"], "start": at(time)}))
}

/// Edits the row behind an entry, as its form would.
fn edit(table: &str, entry: &Value, change: &str) {
    let column = table.trim_end_matches('s');
    let id = format!("select {column}_id from events.timetable_entries where id = {entry}");
    assert_eq!(lab().sql(&format!("update events.{table} set {change} where id = ({id}) returning id")).len(), 1);
}

fn person(name: &str) -> Value {
    json!([{"first_name": "New", "last_name": name, "email": format!("{name}@people.example.org")}])
}

#[test]
fn a_wrong_agenda_over_a_full_event_is_put_back_in_one_call() {
    for kind in ["conference", "meeting"] {
        let full = lab().fixture("full_event", json!({"type": kind}));
        let items = json!([
            {"entry_id": full["block_entry_id"], "kind": "session_block", "title": "Wrong block", "start": at("09:30"), "room_name": "Shed", "persons": person("Abel")},
            {"entry_id": full["break_entry_id"], "kind": "break", "title": "Wrong break", "description": "Water", "duration_minutes": 5},
            {"contribution_id": full["contribution_id"], "title": "Wrong talk", "description": "Wrong.", "start": at("19:00"), "duration_minutes": 50, "session": "Algae", "persons": person("Brandt")},
            {"kind": "subcontribution", "title": "Full subcontribution", "duration_minutes": 7, "persons": person("Costa")},
            {"kind": "subcontribution", "title": "New part"},
            {"title": "Kelp", "session": "Algae", "description": "A *weed*.", "room_name": "Shed", "persons": person("Brandt")},
            {"kind": "subcontribution", "title": "Part of kelp", "persons": person("Dahl")},
            {"kind": "session_block", "title": "Evening", "session": "Full session", "start": at("21:00"), "room_name": "Bar", "persons": person("Eck")},
            {"kind": "break", "title": "Breakfast", "start": at("07:00"), "description": "Rolls", "room_name": "Foyer"},
        ]);
        let persons = format!("select count(*) from events.persons where event_id = {}", full["event_id"]);
        let before = stored(&persons);
        let [_, undone] = Agent::manager().is_undone_exactly("apply_agenda", on(&full, json!({"items": items})), false);
        assert_mentions_all(
            &undone["restored"],
            &["Wrong block", "Wrong talk", "Kelp", "Algae", "Breakfast", "the event"],
        );
        assert_eq!(stored(&persons), before);
    }
}

#[test]
fn changes_to_single_full_entries_are_undone_exactly_and_keep_their_entry_ids() {
    let (full, mut agent) = (lab().fixture("full_event", json!({})), Agent::manager());
    let ids =
        format!("select json_agg(id order by id) from events.timetable_entries where event_id = {}", full["event_id"]);
    let ids_before = stored(&ids);
    let (block, pause) = (&full["block_entry_id"], &full["break_entry_id"]);
    for (tool, arguments) in [
        (
            "update_session_block",
            json!({"entry_id": block, "title": "", "address": "Far", "persons": [], "duration_minutes": 600}),
        ),
        ("update_break", json!({"entry_id": pause, "description": "", "room_name": "Foyer"})),
        (
            "move_timetable_entry",
            json!({"entry_id": full["entry_id"], "start": at("08:00"), "session_block_id": full["session_block_id"]}),
        ),
        ("move_timetable_entry", json!({"entry_id": pause, "start": at("16:00")})),
        ("move_timetable_entry", json!({"entry_id": block, "start": at("22:30")})),
        (
            "create_break",
            json!({"title": "Pause", "start": at("10:00"), "duration_minutes": 100, "shift_later": true, "session_block_id": full["session_block_id"]}),
        ),
        ("create_break", json!({"title": "Doors", "start": at("09:00"), "duration_minutes": 0})),
    ] {
        agent.is_undone_exactly(tool, on(&full, arguments), false);
    }
    assert_eq!(stored(&ids), ids_before);
}

#[test]
fn a_break_of_no_length_and_an_indented_description_come_back() {
    let tea = json!({"break": true, "title": "Tea", "description": "    menu", "minutes": 0});
    let (event, mut agent) = (lab().fixture("event", json!({"entries": [tea]})), Agent::manager());
    let entry = &event["breaks"]["Tea"]["entry_id"];
    let result = agent.ok("update_break", on(&event, json!({"entry_id": entry, "description": "Other"})));
    agent.ok("undo", json!({"change_id": result["change_id"]}));
    assert_eq!(outline(&event), ["03 09:00-09:00 Tea"]);
    let description = "select description from events.breaks k join events.timetable_entries e on e.break_id = k.id";
    assert_mentions(stored(&format!("{description} where e.id = {entry}")), "\\n    menu");
}

#[test]
fn a_meetings_talk_loses_its_slot_again_and_is_not_deleted() {
    let event = optics(json!({"type": "meeting", "unscheduled": [{"title": "Loose"}]}), json!({"protected": true}));
    let talk = |title: &str| &event["talks"][title]["contribution_id"];
    let mut agent = Agent::manager();
    agent.is_undone_exactly(
        "schedule_contribution",
        on(&event, json!({"contribution_id": talk("Loose"), "start": at("18:30")})),
        false,
    );

    let before = lab().essence(event["event_id"].clone());
    let result =
        agent.ok("schedule_contribution", on(&event, json!({"contribution_id": talk("Later"), "start": at("09:40")})));
    agent.cannot_undo(&result, &event["event_id"], &["For a moment", "reopen"]);
    agent.ok("undo", json!({"change_id": result["change_id"], "reopen": true}));
    assert_eq!(before.diff(&lab().essence(event["event_id"].clone())), []);
}

#[test]
fn what_indico_cannot_take_back_is_said_before_and_after() {
    let event = lab().fixture("event", json!({"type": "meeting", "sessions": [{"title": "Bare"}, {"title": "Void"}], "entries": [{"break": true, "title": "Tea"}]}));
    let mut agent = Agent::deleter();
    let mut says = |tool: &str, arguments: Value, words: &str| {
        let preview = agent.ok(tool, with(&on(&event, arguments.clone()), json!({"dry_run": true})));
        let result = agent.ok(tool, on(&event, arguments));
        assert_mentions(&result["cannot_undo"], words);
        assert_eq!(preview["cannot_undo"], result["cannot_undo"]);
        result["change_id"].clone()
    };
    let block =
        json!({"session_id": event["sessions"]["Bare"]["session_id"], "start": at("10:00"), "duration_minutes": 30});
    assert_eq!(says("create_session_block", block, "last block"), Value::Null);
    assert_eq!(
        says("unschedule_timetable_entry", json!({"entry_id": event["breaks"]["Tea"]["entry_id"]}), "deleted"),
        Value::Null
    );
    let change = says(
        "apply_agenda",
        json!({"items": [{"title": "News", "session": "Void", "start": at("11:00")}]}),
        "last block",
    );
    agent.ok("undo", json!({"change_id": change}));
    assert_eq!(outline(&event), ["03 10:00-10:30 [Bare]", "03 11:00-11:20 [Void]"]);
}

#[test]
fn later_work_on_what_was_moved_is_a_conflict_and_other_work_stays() {
    let (event, mut agent) = (optics(json!({}), json!({})), Agent::manager());
    let (id, b) = (&event["event_id"], &event["talks"]["B"]["entry_id"]);
    let start_b = |utc: &str| {
        lab().sql(&format!("update events.timetable_entries set start_dt = '{}' where id = {b} returning id", at(utc)))
    };
    let result = agent.ok("move_timetable_entry", moved(&event, "talks", "B", "10:00"));
    start_b("07:50");
    agent.cannot_undo(&result, id, &["talk \"B\"", "start", "2027-05-03T09:50"]);
    start_b("08:00");
    edit("contributions", b, "title = 'Better', duration = '10 minutes'");
    agent.ok("undo", json!({"change_id": result["change_id"]}));
    assert_eq!(outline(&event)[..3], ["03 09:00-10:00 [Morning]", "03 09:00-09:20 >A", "03 09:20-09:30 >Better"]);

    let morning = &event["blocks"]["Morning"]["entry_id"];
    let longer = agent.ok("update_session_block", on(&event, json!({"entry_id": morning, "duration_minutes": 120})));
    lab().fixture("later_talk", on(&event, json!({"title": "Guest", "start": at("10:30"), "block_entry_id": morning})));
    agent.cannot_undo(&longer, id, &["Guest", "outside", "Morning"]);

    let late =
        agent.ok("create_break", on(&event, json!({"title": "Dinner", "start": at("19:00"), "duration_minutes": 60})));
    lab().fixture("later_talk", on(&event, json!({"title": "Speech", "start": at("19:10")})));
    agent.cannot_undo(&late, id, &["Speech", "outside the event"]);
}

#[test]
fn a_new_block_or_break_is_removed_only_as_it_was_made() {
    let (event, mut agent) = (optics(json!({}), json!({})), Agent::manager());
    let id = &event["event_id"];
    let tea =
        agent.ok("create_break", on(&event, json!({"title": "Tea", "start": at("11:00"), "duration_minutes": 15})));
    edit("breaks", &tea["entry_id"], "description = 'Scones'");
    agent.cannot_undo(&tea, id, &["description", "Scones"]);
    edit("breaks", &tea["entry_id"], "description = '', duration = '25 minutes'");
    agent.cannot_undo(&tea, id, &["duration_minutes", "25"]);
    edit("breaks", &tea["entry_id"], "duration = '15 minutes', inherit_location = false, room_name = 'Foyer'");
    agent.cannot_undo(&tea, id, &["room_name", "Foyer"]);

    let session = &event["sessions"]["Optics"]["session_id"];
    let block = |title: &str| {
        on(&event, json!({"session_id": session, "title": title, "start": at("12:00"), "duration_minutes": 60}))
    };
    let [coded, booked, filled, untouched] =
        ["1", "2", "3", "4"].map(|title| agent.ok("create_session_block", block(title)));
    edit("session_blocks", &coded["entry_id"], "code = 'B-7'");
    agent.cannot_undo(&coded, id, &["code", "B-7"]);
    lab().fixture("booking_for_block", json!({"block_entry_id": booked["entry_id"]}));
    agent.cannot_undo(&booked, id, &["room booking"]);
    lab().fixture(
        "later_talk",
        on(&event, json!({"title": "Guest", "start": at("12:00"), "block_entry_id": filled["entry_id"]})),
    );
    agent.cannot_undo(&filled, id, &["has gained", "Guest"]);
    agent.ok("undo", json!({"change_id": untouched["change_id"]}));
    assert!(!outline(&event).contains(&"03 12:00-13:00 [4]".to_owned()));
}

#[test]
fn a_coordinator_undoes_their_own_changes_in_a_draft() {
    let user = account("");
    let event = optics(json!({"published": false}), json!({"coordinator_id": user["user_id"]}));
    let (morning, mut agent) = (&event["blocks"]["Morning"]["session_block_id"], Agent::of(&user));
    for (tool, arguments) in [
        ("move_timetable_entry", moved(&event, "talks", "A", "14:00")),
        (
            "schedule_contribution",
            json!({"contribution_id": event["talks"]["Later"]["contribution_id"], "start": at("09:10")}),
        ),
        ("unschedule_timetable_entry", json!({"entry_id": event["talks"]["C"]["entry_id"]})),
        (
            "create_break",
            json!({"title": "Tea", "start": at("09:00"), "duration_minutes": 20, "session_block_id": morning, "shift_later": true}),
        ),
    ] {
        agent.is_undone_exactly(tool, on(&event, arguments), false);
    }
}

#[test]
fn a_poster_gets_its_own_time_back_and_not_its_blocks() {
    let event = optics(json!({}), json!({}));
    lab().fixture("show_as_posters", event["sessions"]["Optics"].clone());
    let poster = on(&event, json!({"entry_id": event["talks"]["B"]["entry_id"]}));
    Agent::manager().is_undone_exactly("unschedule_timetable_entry", poster, false);
}

#[test]
fn a_break_that_goes_back_out_of_a_protected_session_needs_reopen() {
    let event =
        optics(json!({"entries": [{"break": true, "title": "Tea", "start": "11:00"}]}), json!({"protected": true}));
    let inside = json!({"session_block_id": event["blocks"]["Morning"]["session_block_id"]});
    let (arguments, mut agent) = (with(&moved(&event, "breaks", "Tea", "09:40"), inside), Agent::manager());
    let result = agent.ok("move_timetable_entry", arguments);
    agent.cannot_undo(&result, &event["event_id"], &["Tea", "reopen"]);
    agent.ok("undo", json!({"change_id": result["change_id"], "reopen": true}));
    assert!(outline(&event).contains(&"03 11:00-11:20 Tea".to_owned()));
}

#[test]
fn undoing_a_long_agenda_takes_fewer_writes_than_it_has_talks() {
    let (event, proxy) = (optics(json!({}), json!({})), lab::Proxy::start(lab().url()));
    let talk = |number: usize| {
        let session = (number >= 10).then(|| format!("Track {}", number / 10));
        json!({"title": format!("Talk {number}"), "session": session, "duration_minutes": 5, "start": (number == 0).then(|| at("15:00"))})
    };
    let mut agent = Agent::at(proxy.url(), &[("INDICO_TOKEN", lab().token("manager"))]);
    let before = lab().essence(event["event_id"].clone());
    let result = agent.ok("apply_agenda", on(&event, json!({"items": Vec::from_iter((0..30).map(talk))})));
    proxy.arm(Vec::new());
    agent.ok("undo", json!({"change_id": result["change_id"]}));
    assert_eq!(before.diff(&lab().essence(event["event_id"].clone())), []);
    assert!(proxy.seen_writes().len() <= 5, "{:#?}", proxy.seen_writes());
}
