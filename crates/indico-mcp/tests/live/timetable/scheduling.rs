//! Giving talks a slot, and taking it away.

use super::{on, optics, outline};
use crate::support::*;

#[test]
fn scheduling_finds_the_sessions_block_and_never_drops_the_session() {
    let (event, mut agent) = (optics(json!({}), json!({})), Agent::manager());
    let later = on(&event, json!({"contribution_id": event["talks"]["Later"]["contribution_id"]}));
    let at = |start: &str| with(&later, json!({"start": start}));
    agent.refuses("schedule_contribution", at("2027-05-03T12:00"), "invalid_input", "create_session_block");
    agent.refuses("schedule_contribution", at("2027-05-04T09:00"), "invalid_input", "2027-05-04T09:00");
    let result = agent.ok("schedule_contribution", at("2027-05-03T09:30"));
    assert_eq!(result["session_block_id"], event["blocks"]["Morning"]["session_block_id"]);
    assert_mentions_all(&result["warnings"], &["overlap", "Later"]);
    assert_eq!(outline(&event)[3], "03 09:30-09:50 >Later");
}

#[test]
fn a_talk_scheduled_before_its_block_stretches_it_and_leaves_no_trace() {
    let event = optics(json!({}), json!({}));
    let later = json!({"contribution_id": event["talks"]["Later"]["contribution_id"], "start": "2027-05-03T13:40"});
    assert_mentions(&Agent::manager().ok("schedule_contribution", on(&event, later))["warnings"], "13:40");
    assert_eq!(outline(&event)[3..], ["03 13:40-14:20 [Afternoon]", "03 13:40-14:00 >Later", "03 14:00-14:20 >C"]);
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
    assert_mentions_all(last["warnings"][0].as_str().unwrap(), &["\"Optics\"", "deleted"]);
    assert!(outline(&event).is_empty());
}
