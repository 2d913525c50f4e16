//! `shift_later` across rooms.

use super::{on, outline};
use crate::support::*;

/// A keynote in a block, coffee in the foyer, and two tracks until the event ends.
fn conference(header: Value, opening: Value) -> Value {
    let track = |title: &str, room: &str| {
        let talks = [1, 2].map(|number| json!({"title": format!("{title}{number}"), "minutes": 30}));
        json!({"title": title, "blocks": [{"start": "10:30", "room": room, "entries": talks}]})
    };
    let talks = json!([{"title": "Keynote", "minutes": 40}, {"title": "News"}]);
    let opening =
        with(&opening, json!({"title": "Opening", "blocks": [{"start": "09:00", "room": "Aula", "entries": talks}]}));
    let programme = json!({
        "start": "2027-05-03T09:00", "end": "2027-05-03T11:30",
        "sessions": [opening, track("A", "Room 1"), track("B", "Room 2")],
        "entries": [{"break": true, "title": "Coffee", "start": "10:00", "minutes": 30, "room": "Foyer"}],
    });
    lab().fixture("event", with(&header, programme))
}

const LATE_TRACKS: [&str; 6] = [
    "03 10:45-11:45 [A]",
    "03 10:45-11:45 [B]",
    "03 10:45-11:15 >A1",
    "03 10:45-11:15 >B1",
    "03 11:15-11:45 >A2",
    "03 11:15-11:45 >B2",
];

fn longer_keynote(event: &Value, more: Value) -> Value {
    let id = &event["talks"]["Keynote"]["contribution_id"];
    on(event, with(&json!({"contribution_id": id, "duration_minutes": 55}), more))
}

#[test]
fn running_late_is_one_call_and_one_undo() {
    let (event, mut agent) = (conference(json!({}), json!({})), Agent::manager());
    let (before, opening) = (outline(&event), &event["blocks"]["Opening"]["entry_id"]);
    let calls = [
        ("update_contribution", longer_keynote(&event, json!({}))),
        ("update_session_block", json!({"entry_id": opening, "duration_minutes": 75})),
        ("move_timetable_entry", json!({"entry_id": opening, "start": "2027-05-03T09:15"})),
        ("update_break", json!({"entry_id": event["breaks"]["Coffee"]["entry_id"], "duration_minutes": 45})),
        (
            "create_break",
            json!({"title": "Photo", "start": "2027-05-03T10:30", "duration_minutes": 15, "room_name": "Lawn"}),
        ),
        ("create_contribution", json!({"title": "Prize", "start": "2027-05-03T10:00", "duration_minutes": 15})),
    ];
    for (tool, arguments) in calls {
        let result = agent.ok(tool, on(&event, with(&arguments, json!({"shift_later": true}))));
        assert!(outline(&event).ends_with(&LATE_TRACKS.map(String::from)), "{tool}: {:?}", outline(&event));
        assert_eq!(result["all_rooms"], true, "{tool}");
        assert_mentions(&result["shift_rule"], "would run into");
        assert_mentions(&result["warnings"], "The event is extended");
        assert!(!result["warnings"].to_string().contains("overlap"), "{result}");
        agent.ok("undo", json!({"change_id": result["change_id"]}));
        assert_eq!(outline(&event), before, "{tool}");
    }
}

#[test]
fn a_shift_of_blocks_under_way_is_undone_exactly() {
    let event = conference(json!({}), json!({}));
    for minutes in [45, 20] {
        let id = &event["talks"]["A1"]["contribution_id"];
        let resize =
            json!({"contribution_id": id, "duration_minutes": minutes, "shift_later": true, "all_rooms": true});
        let [done, _] = Agent::manager().is_undone_exactly("update_contribution", on(&event, resize), false);
        assert_eq!(each(&done["shifted"], "title"), json!(["A2", "B2"]));
    }
}

#[test]
fn other_rooms_stay_when_told_to_and_the_overlap_is_named() {
    for more in [json!({}), json!({"shift_later": true, "all_rooms": false})] {
        let (event, mut agent) = (conference(json!({}), json!({})), Agent::manager());
        let (before, block) = (outline(&event), &event["blocks"]["Opening"]["entry_id"]);
        let longer = on(&event, json!({"entry_id": block, "duration_minutes": 75}));
        agent.refuses(
            "update_session_block",
            with(&longer, json!({"all_rooms": true})),
            "invalid_input",
            "shift_later",
        );
        let result = agent.ok("update_session_block", with(&longer, more.clone()));
        assert_eq!(result.get("all_rooms"), more.get("all_rooms"));
        assert_mentions_all(&result["warnings"], &["Coffee", "overlaps", "Opening"]);
        assert_eq!(outline(&event)[1..], before[1..]);
    }
}

#[test]
fn a_coordinator_who_would_move_other_sessions_is_refused_before_any_write() {
    let user = lab().fixture("user", json!({}));
    let (event, mut agent) = (conference(json!({}), json!({"coordinator_id": user["user_id"]})), Agent::of(&user));
    let before = outline(&event);
    let late =
        json!({"entry_id": event["talks"]["Keynote"]["entry_id"], "start": "2027-05-03T09:15", "shift_later": true});
    agent.refuses("move_timetable_entry", on(&event, late), "forbidden", "all_rooms: false");
    assert_eq!(outline(&event), before);
}

#[test]
fn a_coordinators_shift_in_one_room_does_not_stop_halfway_at_another_session() {
    let user = lab().fixture("user", json!({}));
    let sessions = json!([
        {"title": "Mine", "coordinator_id": user["user_id"], "blocks": [{"start": "09:00"}]},
        {"title": "Theirs", "blocks": [{"start": "10:00"}]},
    ]);
    let event = lab().fixture("event", json!({"sessions": sessions}));
    let id = &event["event_id"];
    lab().sql(&format!(
        "INSERT INTO events.settings (event_id, module, name, value) VALUES ({id}, 'sessions', 'coordinators_manage_blocks', 'true') RETURNING id"
    ));
    let (before, mut agent) = (outline(&event), Agent::of(&user));
    let longer = on(&event, json!({"entry_id": event["blocks"]["Mine"]["entry_id"], "duration_minutes": 75}));
    agent.refusal("update_session_block", with(&longer, json!({"shift_later": true})), "forbidden");
    assert_eq!(outline(&event), before);
    agent.ok("update_session_block", longer);
}

#[test]
fn a_new_break_gets_its_place() {
    let event = lab().fixture("event", json!({}));
    let tea = json!({
        "title": "Tea", "start": "2027-05-03T10:00", "duration_minutes": 15,
        "venue_name": "Castle", "room_name": "Foyer", "address": "1 Hill Road",
    });
    let tea = Agent::manager().ok("create_break", on(&event, tea));
    let place = "SELECT concat_ws('|', venue_name, room_name, address, inherit_location) FROM events.breaks k
        JOIN events.timetable_entries e ON e.break_id = k.id";
    assert_eq!(stored(&format!("{place} WHERE e.id = {}", tea["entry_id"])), "Castle|Foyer|1 Hill Road|f");
}

#[test]
fn the_preview_of_a_shift_in_many_rooms_is_whole() {
    let track = |room: u32| {
        let talks: Vec<_> = (0..20).map(|n| json!({"title": format!("{room}.{n} {}", "long ".repeat(20))})).collect();
        json!({"title": format!("Track {room}"), "blocks": [{"start": "09:00", "room": room.to_string(), "entries": talks}]})
    };
    let event = lab().fixture("event", json!({"sessions": (0..10).map(track).collect::<Vec<_>>()}));
    let pause = json!({
        "title": "Alarm", "start": "2027-05-03T09:20", "duration_minutes": 15,
        "shift_later": true, "all_rooms": true, "dry_run": true,
    });
    let preview = Agent::manager().ok("create_break", on(&event, pause));
    assert_eq!((&preview["more_shifted"], preview.get("truncated")), (&json!(140), None));
}
