//! What previews tell beyond the one that each case in the table has.

use crate::support::*;

fn meeting_with_a_block() -> Value {
    let block = json!({"start": "10:00", "entries": [{"title": "Lenses"}, {"break": true, "title": "Tea"}]});
    lab().fixture("event", json!({"type": "meeting", "sessions": [{"title": "Optics", "blocks": [block]}]}))
}

#[test]
fn a_preview_shows_what_would_be_lost_and_that_the_call_would_be_refused() {
    let event = meeting_with_a_block();
    let entry = &event["blocks"]["Optics"]["entry_id"];
    let arguments = json!({"event_id": event["event_id"], "entry_id": entry, "dry_run": true});
    let preview = Agent::manager().changes_only("unschedule_timetable_entry", arguments, &[]);
    assert_eq!(preview["changed"]["deleted_titles"], json!({"from": ["Optics", "Tea", "Lenses"], "to": null}));
    assert_eq!(preview["deleted"], false);
    assert_mentions_all(&preview["warnings"], &["INDICO_ALLOW_DELETE", "delete_contents"]);
}

#[test]
fn a_preview_is_forbidden_to_someone_who_may_not_make_the_change() {
    let event = meeting_with_a_block();
    let (about, talk) = (json!({"event_id": event["event_id"], "dry_run": true}), &event["talks"]["Lenses"]);
    let mut reader = Agent::with(&[("INDICO_TOKEN", lab().token("reader")), ("INDICO_ALLOW_DELETE", "1")]);
    for (tool, arguments) in [
        ("create_break", json!({"title": "Lunch", "start": "2027-05-03T12:00", "duration_minutes": 30})),
        ("move_timetable_entry", json!({"entry_id": talk["entry_id"], "start": "2027-05-03T10:10"})),
        ("unschedule_timetable_entry", json!({"entry_id": talk["entry_id"]})),
        ("delete_contribution", json!({"contribution_id": talk["contribution_id"]})),
    ] {
        reader.fails(tool, with(&about, arguments), "forbidden");
    }
}

#[test]
fn an_updated_item_of_an_agenda_has_the_same_old_and_new_values_before_and_after() {
    let event = meeting_with_a_block();
    let item = json!({"contribution_id": event["talks"]["Lenses"]["contribution_id"], "title": "Mirrors", "duration_minutes": 15});
    let arguments = json!({"event_id": event["event_id"], "items": [item]});
    let expected = json!({"title": {"from": "Lenses", "to": "Mirrors"}, "duration_minutes": {"from": 20, "to": 15}});
    let mut agent = Agent::manager();
    let preview = agent.changes_only("apply_agenda", with(&arguments, json!({"dry_run": true})), &[]);
    assert_eq!(each(&preview["items"], "changed"), json!([expected]));
    let result = agent.changes_only("apply_agenda", arguments, &["contributions.duration", "contributions.title"]);
    assert_eq!(each(&result["items"], "changed"), json!([expected]));
}

#[test]
fn a_new_blocks_preview_has_its_whole_place() {
    let event = meeting_with_a_block();
    let arguments = json!({
        "event_id": event["event_id"], "session_id": event["sessions"]["Optics"]["session_id"], "dry_run": true,
        "start": "2027-05-03T14:00", "duration_minutes": 30, "venue_name": "Annex", "room_name": "B2",
    });
    let changed = &Agent::manager().changes_only("create_session_block", arguments, &[])["changed"];
    assert_eq!([&changed["venue_name"]["to"], &changed["room_name"]["to"]], ["Annex", "B2"]);
}

#[test]
fn a_preview_of_a_talks_title_leaves_its_speakers_alone() {
    let event = lab().fixture("event", json!({"entries": [{"title": "Lenses", "speakers": ["Ann Ames"]}]}));
    let talk = &event["talks"]["Lenses"]["contribution_id"];
    let arguments = json!({"event_id": event["event_id"], "contribution_id": talk, "title": "Prisms", "dry_run": true});
    let preview = Agent::manager().changes_only("update_contribution", arguments, &[]);
    assert_eq!(preview["changed"], json!({"title": {"from": "Lenses", "to": "Prisms"}}));
}

#[test]
fn a_deletions_preview_names_the_material_that_goes() {
    let files = |title| json!([{"title": title, "content": "x"}]);
    let session = json!({"title": "Optics", "files": files("Plan"), "unscheduled": [{"title": "Lenses", "files": files("Slides")}]});
    let (event, mut agent) = (lab().fixture("event", json!({"sessions": [session]})), Agent::deleter());
    let about = json!({"event_id": event["event_id"], "dry_run": true});
    for (tool, id, title) in [
        ("delete_session", json!({"session_id": event["sessions"]["Optics"]["session_id"]}), "Plan"),
        ("delete_contribution", json!({"contribution_id": event["talks"]["Lenses"]["contribution_id"]}), "Slides"),
    ] {
        assert_eq!(agent.changes_only(tool, with(&about, id), &[])["changed"]["material"]["from"], json!([title]));
    }
}
