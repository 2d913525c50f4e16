//! Moving entries in time and between blocks.

use super::{on, optics, outline};
use crate::support::*;

#[test]
fn times_that_a_clock_change_skips_or_repeats_are_refused() {
    let event = json!({"start": "2027-03-27T09:00", "end": "2027-10-31T18:00", "entries": [{"title": "A"}]});
    let (event, mut agent) = (lab().fixture("event", event), Agent::manager());
    for start in ["2027-03-28T02:30", "2027-10-31T02:30", "2027-03-28T09:00Z"] {
        let arguments = on(&event, json!({"entry_id": event["talks"]["A"]["entry_id"], "start": start}));
        agent.refuses("move_timetable_entry", arguments, "invalid_input", start);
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
    assert_mentions(&preview["steps"], "2027-03-29T10:00");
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
    assert_mentions(&result["warnings"], &event["talks"]["Secret"]["contribution_id"].to_string());
    assert_eq!(
        each(&Agent::seeded("reader").ok("get_timetable", on(&event, json!({})))["entries"], "title"),
        json!(["Open"])
    );
}
