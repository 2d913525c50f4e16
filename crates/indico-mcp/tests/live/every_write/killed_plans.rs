//! Timetable changes whose steps, or those of their undo, pass through states that nobody asked for. As cases they
//! would meet every fault too, which takes too long.

use serde_json::json;

use super::cases::Case;
use super::undoing::survives_being_killed;

#[test]
fn a_block_that_is_parked_or_stretched_by_a_placeholder_goes_back() {
    let items = json!([
        {"entry_id": "$block_entry", "kind": "session_block", "start": "2036-05-06T10:00"},
        {"entry_id": "$secret_block_entry", "kind": "session_block", "start": "2036-05-05T13:30", "duration_minutes": 90},
        {"contribution_id": "$secret_talk", "start": "2036-05-05T14:00"},
    ]);
    let case = Case::on("programme_scene", json!({"event_id": "$event", "items": items}))
        .given(json!({"end": "2036-05-06T11:00"}))
        .stores("events.timetable_entries where id = $block_entry and start_dt = '2036-05-06 08:00'");
    survives_being_killed(&Case { name: "apply_agenda", ..case });
}

#[test]
fn talks_that_are_made_side_by_side_go_and_a_meetings_talk_is_unscheduled_again() {
    let items = json!([
        {"title": "Loose", "start": "2036-05-05T09:00"}, {"title": "Tea", "kind": "break"},
        {"title": "Q&A"}, {"title": "News"}, {"title": "Q&A"},
    ]);
    let case = Case::on("bare_scene", json!({"event_id": "$event", "items": items}))
        .given(json!({"type": "meeting", "unscheduled": [{"title": "Loose"}]}))
        .stores("events.timetable_entries where event_id = $event");
    survives_being_killed(&Case { name: "apply_agenda", ..case });
}
