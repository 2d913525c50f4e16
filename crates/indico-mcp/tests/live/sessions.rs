//! Sessions, and what happens to talks when theirs changes.

use crate::support::*;

fn with_one_session(header: Value, session: Value) -> (Value, Value) {
    let session =
        with(&json!({"title": "Main", "blocks": [{"start": "10:00", "entries": [{"title": "Talk"}]}]}), session);
    let event = lab().fixture("event", with(&json!({"sessions": [session, {"title": "Other"}]}), header));
    let session = json!({"event_id": event["event_id"], "session_id": event["sessions"]["Main"]["session_id"]});
    (event, session)
}

#[test]
fn a_session_is_created_with_every_field() {
    let event = lab().fixture("event", json!({}));
    let new = json!({"event_id": event["event_id"], "title": "Sensors", "description": "All *kinds*", "code": "S1", "default_contribution_minutes": 12, "room_name": "B1"});
    let id = Agent::manager().changes_only("create_session", new, &["+sessions", "events.last_friendly_session_id"])["session_id"].clone();
    let row = &lab().sql(&format!("select title, description, code, default_contribution_duration::text as length, room_name from events.sessions where id = {id}"))[0];
    assert_eq!(
        *row,
        json!({"title": "Sensors", "description": "All *kinds*", "code": "S1", "length": "00:12:00", "room_name": "B1"})
    );
}

#[test]
fn a_field_that_the_form_lacks_stops_the_edit_and_lists_the_fields() {
    let (_, session) = with_one_session(json!({"type": "meeting"}), json!({}));
    let edit = with(&session, json!({"title": "Never", "code": "X"}));
    assert_mentions_all(
        Agent::manager().refusal("update_session", edit, "unsupported"),
        &["code", "title, description"],
    );
}

#[test]
fn each_field_of_a_full_session_changes_alone() {
    let full = lab().fixture("full_event", json!({}));
    let (session, mut agent) =
        (json!({"event_id": full["event_id"], "session_id": full["session_id"]}), Agent::manager());
    for (field, value, column) in [
        ("title", json!("New"), "sessions.title"),
        ("description", json!("Other"), "sessions.description"),
        ("code", json!("S-2"), "sessions.code"),
        ("default_contribution_minutes", json!(5), "sessions.default_contribution_duration"),
        ("address", json!("Elsewhere"), "sessions.address"),
    ] {
        let result = agent.changes_only("update_session", with(&session, json!({field: value})), &[column]);
        assert_eq!(result["changed"][field]["to"], value);
    }
}

#[test]
fn a_scheduled_talk_given_another_session_reports_the_slot_it_lost() {
    let (event, _) = with_one_session(json!({}), json!({}));
    let talk = json!({"event_id": event["event_id"], "contribution_id": event["talks"]["Talk"]["contribution_id"]});
    let mut agent = Agent::manager();
    agent.refuses("assign_contribution_session", talk.clone(), "invalid_input", "session_id");
    agent.refuses(
        "assign_contribution_session",
        with(&talk, json!({"session_id": 99_999_999})),
        "not_found",
        "99999999",
    );

    let to_other = with(&talk, json!({"session_id": event["sessions"]["Other"]["session_id"]}));
    let result = agent.changes_only(
        "assign_contribution_session",
        to_other,
        &["contributions.session_id", "contributions.session_block_id", "-timetable_entries"],
    );
    assert_eq!(result["lost_slot"]["start"], "2027-05-03T10:00");
    assert_mentions(&result["warnings"], "schedule_contribution");
    let result = agent.changes_only(
        "assign_contribution_session",
        with(&talk, json!({"session_id": null})),
        &["contributions.session_id"],
    );
    assert_eq!((&result["changed"]["session_id"]["to"], result.get("lost_slot")), (&Value::Null, None));
}

#[test]
fn a_talk_stays_hidden_when_it_leaves_a_protected_session() {
    for tool in ["assign_contribution_session", "delete_session"] {
        let (event, session) = with_one_session(json!({}), json!({"protected": true}));
        let talk = json!({"event_id": event["event_id"], "contribution_id": event["talks"]["Talk"]["contribution_id"]});
        let arguments = if tool == "delete_session" { session } else { with(&talk, json!({"session_id": null})) };
        assert_mentions(
            &Agent::deleter().ok(tool, arguments)["warnings"],
            &format!("contribution_id {}", talk["contribution_id"]),
        );
        assert_eq!(
            stored(&format!("select session_id from events.contributions where id = {}", talk["contribution_id"])),
            Value::Null
        );
        Agent::seeded("reader").fails("get_contribution", talk, "forbidden");
    }
}

#[test]
fn deleting_a_conference_session_keeps_its_talks() {
    let (event, session) = with_one_session(json!({}), json!({}));
    Agent::manager().refuses("delete_session", session.clone(), "disabled", "INDICO_ALLOW_DELETE");
    let talk = &event["talks"]["Talk"]["contribution_id"];
    assert_eq!(Agent::deleter().ok("delete_session", session.clone())["kept_contribution_ids"], json!([talk]));
    assert_eq!(stored(&format!("select is_deleted from events.sessions where id = {}", session["session_id"])), true);
    assert_eq!(stored(&format!("select is_deleted from events.contributions where id = {talk}")), false);
}

#[test]
fn deleting_a_meeting_session_takes_its_talks_only_when_told_to() {
    let (event, session) = with_one_session(json!({"type": "meeting"}), json!({}));
    let mut agent = Agent::deleter();
    assert_mentions_all(agent.refusal("delete_session", session.clone(), "conflict"), &["\"Talk\"", "delete_contents"]);
    let talk = &event["talks"]["Talk"]["contribution_id"];
    assert_eq!(
        agent.ok("delete_session", with(&session, json!({"delete_contents": true})))["deleted_contribution_ids"],
        json!([talk])
    );
    assert_eq!(stored(&format!("select is_deleted from events.contributions where id = {talk}")), true);
}

#[test]
fn a_title_edit_keeps_the_indent_that_opens_a_sessions_description() {
    let (_, session) = with_one_session(json!({}), json!({"description": "    code"}));
    Agent::manager().ok("update_session", with(&session, json!({"title": "New"})));
    let description = stored(&format!("select description from events.sessions where id = {}", session["session_id"]));
    assert_eq!(description, "<!-- -->\n\n    code");
}

#[test]
fn a_talk_leaves_its_session_for_null_or_nought_but_not_for_silence() {
    let sessions = json!([{"title": "Optics", "unscheduled": [{"title": "One"}, {"title": "Two"}]}]);
    let (mut agent, event) = (Agent::manager(), lab().fixture("event", json!({"sessions": sessions})));
    for (title, none) in [("One", Value::Null), ("Two", json!(0))] {
        let id = &event["talks"][title]["contribution_id"];
        let talk = json!({"event_id": event["event_id"], "contribution_id": id});
        agent.refuses("assign_contribution_session", talk.clone(), "invalid_input", "session_id");
        agent.ok("assign_contribution_session", with(&talk, json!({"session_id": none})));
        assert_eq!(stored(&format!("select session_id from events.contributions where id = {id}")), Value::Null);
    }
}
