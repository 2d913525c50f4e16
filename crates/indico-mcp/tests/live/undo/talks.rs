//! Undoing edits of talks and sessions.

use crate::support::*;
use crate::timetable::on;

/// An event with every field filled, and the ids of its full talk.
pub fn full() -> (Value, Value) {
    let event = lab().fixture("full_event", json!({}));
    lab().fixture("save_as_in_a_browser", json!({"event_id": event["event_id"]}));
    let talk = talk_of(&event, "Full talk");
    (event, talk)
}

pub fn talk_of(event: &Value, title: &str) -> Value {
    on(event, json!({"contribution_id": event["talks"][title]["contribution_id"]}))
}

pub fn undo(agent: &mut Agent, result: &Value) -> Value {
    agent.ok("undo", json!({"change_id": result["change_id"]}))
}

/// Someone else sets columns of the thing that `key` names in `thing`.
pub fn set_later(thing: &Value, key: &str, values: Value) {
    lab().fixture("later_values", json!({key: thing[key], "values": values}));
}

fn column(talk: &Value, column: &str) -> Value {
    stored(&format!("select {column} from events.contributions where id = {}", talk["contribution_id"]))
}

fn rendered(talk: &Value) -> Value {
    lab().fixture("rendered_description", json!({"contribution_id": talk["contribution_id"]}))
}

#[test]
fn every_field_of_a_talk_and_a_session_comes_back() {
    let ((event, talk), mut agent) = (full(), Agent::manager());
    let all = json!({
        "title": "New", "description": "Other *words*.", "duration_minutes": 10, "room_name": "Shed", "address": "",
        "track": "Software", "type": "", "keywords": [], "persons": [{"last_name": "Newcomer"}],
    });
    let [_, undone] = agent.is_undone_exactly("update_contribution", with(&talk, all), false);
    assert_mentions_all(&undone["restored"], &["Full talk", "Hardware", "Oral", "Sara Speaker", "tracking"]);
    let session = json!({
        "session_id": event["session_id"], "title": "New", "description": "", "code": "",
        "default_contribution_minutes": 5, "venue_name": "Garden",
    });
    agent.is_undone_exactly("update_session", on(&event, session), false);
}

#[test]
fn an_inherited_place_is_inherited_again() {
    let event =
        lab().fixture("event", json!({"room": "Hall", "sessions": [{"title": "S"}], "entries": [{"title": "T"}]}));
    let (mut agent, shed) = (Agent::manager(), json!({"room_name": "Shed"}));
    agent.is_undone_exactly("update_contribution", with(&talk_of(&event, "T"), shed.clone()), false);
    agent.is_undone_exactly("update_session", on(&event, with(&event["sessions"]["S"], shed)), false);
}

#[test]
fn old_html_and_indented_descriptions_render_as_before() {
    let ((event, _), mut agent) = (full(), Agent::manager());
    for title in ["Old HTML talk", "Indented talk"] {
        let talk = talk_of(&event, title);
        let before = rendered(&talk);
        for edit in [json!({"description": "Gone.", "drop_formatting": true}), json!({"title": "New"})] {
            let result = agent.ok("update_contribution", with(&talk, edit));
            assert!(result["cannot_undo"].is_null(), "{result}");
            undo(&mut agent, &result);
            assert_eq!((rendered(&talk), column(&talk, "title")), (before.clone(), json!(title)));
        }
    }
}

#[test]
fn a_sessions_indent_and_the_markup_that_was_dropped_come_back() {
    let (marked_up, indented) = ("Some <u>underlined</u> words.", "    run(1)\n\nAs above.");
    let sessions = json!([{"title": "M", "description": marked_up}, {"title": "I", "description": indented}]);
    let event =
        lab().fixture("event", json!({"sessions": sessions, "entries": [{"title": "T", "description": marked_up}]}));
    let (mut agent, plain) = (Agent::manager(), json!({"description": "Plain.", "drop_formatting": true}));
    agent.is_undone_exactly("update_contribution", with(&talk_of(&event, "T"), plain.clone()), false);
    agent.is_undone_exactly("update_session", on(&event, with(&event["sessions"]["M"], plain.clone())), false);

    let session = &event["sessions"]["I"];
    let result = agent.ok("update_session", on(&event, with(session, plain)));
    undo(&mut agent, &result);
    let text = stored(&format!("select description from events.sessions where id = {}", session["session_id"]));
    assert_eq!(text.as_str().unwrap().replace('\r', ""), format!("<!-- -->\n\n{indented}"));
}

#[test]
fn colours_of_old_html_are_said_to_stay_lost_and_a_length_alone_keeps_them() {
    let event = lab().fixture("event", json!({"unscheduled": [{"title": "T"}], "entries": [{"title": "Slotted"}]}));
    let (html, mut agent) = (r#"<p>In <span style="color: red">red</span> and <b>bold</b>.</p>"#, Agent::manager());
    for title in ["T", "Slotted"] {
        let talk = talk_of(&event, title);
        lab().fixture("old_html_description", json!({"contribution_id": talk["contribution_id"], "html": html}));
        let [result, _] =
            agent.is_undone_exactly("update_contribution", with(&talk, json!({"duration_minutes": 7})), false);
        assert!(result["cannot_undo"].is_null(), "{result}");
    }
    let talk = talk_of(&event, "T");
    let edit = with(&talk, json!({"description": "Plain.", "drop_formatting": true}));
    let preview = agent.ok("update_contribution", with(&edit, json!({"dry_run": true})));
    let result = agent.ok("update_contribution", edit);
    assert_mentions(&result["cannot_undo"], "colours");
    assert_eq!(preview["cannot_undo"], result["cannot_undo"]);
    undo(&mut agent, &result);
    assert_mentions_all(rendered(&talk), &["red", ">bold<"]);
}

#[test]
fn later_values_stay_or_are_a_conflict() {
    let ((event, talk), mut agent) = (full(), Agent::manager());
    let result = agent.ok("update_contribution", with(&talk, json!({"title": "Ours", "track": ""})));
    set_later(&talk, "contribution_id", json!({"title": "Theirs"}));
    agent.cannot_undo(&result, &event["event_id"], &["title", "Theirs"]);
    set_later(&talk, "contribution_id", json!({"title": "Ours", "track_id": event["tracks"]["Software"]}));
    agent.cannot_undo(&result, &event["event_id"], &["track", "Software"]);

    set_later(&talk, "contribution_id", json!({"track_id": null, "description": "Later.", "board_number": "Z1"}));
    undo(&mut agent, &result);
    let now = ["title", "track_id", "description", "board_number"].map(|name| column(&talk, name));
    assert_eq!(json!(now), json!(["Full talk", event["tracks"]["Hardware"], "Later.", "Z1"]));
}

#[test]
fn a_length_that_shifted_others_goes_back_with_the_title() {
    let ((_, talk), mut agent) = (full(), Agent::manager());
    let longer = json!({"title": "Longer", "duration_minutes": 200, "shift_later": true});
    agent.is_undone_exactly("update_contribution", with(&talk, longer), false);
}

#[test]
fn an_edited_and_an_added_subcontribution_go_back() {
    let ((event, _), mut agent) = (full(), Agent::manager());
    let part = json!({
        "title": "Full subcontribution", "kind": "subcontribution", "description": "Other.", "duration_minutes": 9,
        "persons": [{"last_name": "Newcomer"}],
    });
    let added = json!({"title": "Added", "kind": "subcontribution", "persons": [{"last_name": "N"}]});
    let items = json!([{"title": "Full talk"}, part, added]);
    agent.is_undone_exactly("apply_agenda", on(&event, json!({"items": items, "same_title": "update"})), false);
}

fn with_sessions(kind: &str) -> Value {
    let block = |start: &str, talk: &str| json!([{"start": start, "minutes": 60, "entries": [{"title": talk}]}]);
    let sessions = json!([
        {"title": "Open", "blocks": block("10:00", "In a block")},
        {"title": "Closed", "protected": true, "blocks": block("14:00", "Secret")},
    ]);
    lab().fixture("event", json!({"type": kind, "sessions": sessions, "entries": [{"title": "On top"}]}))
}

fn assignment(event: &Value, talk: &str, session: &str) -> Value {
    with(&talk_of(event, talk), event["sessions"].get(session).cloned().unwrap_or(json!({"session_id": 0})))
}

#[test]
fn a_talk_that_changed_session_gets_its_slot_back() {
    let mut agent = Agent::manager();
    for kind in ["conference", "meeting"] {
        let event = with_sessions(kind);
        agent.is_undone_exactly("assign_contribution_session", assignment(&event, "In a block", "none"), false);
        agent.is_undone_exactly("assign_contribution_session", assignment(&event, "On top", "Open"), false);
    }
}

#[test]
fn a_talk_leaves_a_protected_session_again_only_with_reopen() {
    let (event, mut agent) = (with_sessions("conference"), Agent::manager());
    let before = lab().essence(event["event_id"].clone());
    let result = agent.ok("assign_contribution_session", assignment(&event, "In a block", "Closed"));
    agent.cannot_undo(&result, &event["event_id"], &["Everyone can open talk", "reopen: true"]);
    agent.ok("undo", json!({"change_id": result["change_id"], "reopen": true}));
    assert_eq!(before.diff(&lab().essence(event["event_id"].clone())), []);
    agent.is_undone_exactly("assign_contribution_session", assignment(&event, "Secret", "none"), true);
}

#[test]
fn a_later_slot_or_session_or_a_slot_that_no_longer_fits_is_a_conflict() {
    let (event, mut agent) = (with_sessions("conference"), Agent::manager());
    let (talk, id) = (talk_of(&event, "In a block"), &event["event_id"]);
    let result = agent.ok("assign_contribution_session", assignment(&event, "In a block", "none"));
    set_later(&talk, "contribution_id", event["sessions"]["Closed"].clone());
    agent.cannot_undo(&result, id, &["session_id"]);
    set_later(&talk, "contribution_id", json!({"session_id": null, "minutes": 90}));
    agent.cannot_undo(&result, id, &["no longer fits into its block"]);
    lab().fixture("later_work", json!({"work": "slot", "contribution_id": talk["contribution_id"]}));
    agent.cannot_undo(&result, id, &["start", "2027-05-03T09:00"]);
}
