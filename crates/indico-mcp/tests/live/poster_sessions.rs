//! Making a session one for posters, which in Indico is a matter of its type.

use std::time::Duration;

use indico::Writer;
use indico::http::{Site, Token};
use indico::sessions::{self, SessionEdit};

use crate::support::*;
use crate::timetable::on;

fn event_with(header: Value) -> Value {
    let main = json!({"title": "Main", "description": "    code", "blocks": [{"start": "10:00", "entries": [{"title": "Talk"}]}]});
    lab().fixture("event", with(&json!({"sessions": [main, {"title": "Other"}]}), header))
}

fn session(event: &Value, title: &str, more: Value) -> Value {
    with(&on(event, json!({"session_id": event["sessions"][title]["session_id"]})), more)
}

fn types(event: &Value) -> Value {
    let of_event = format!("from events.session_types where event_id = {}", event["event_id"]);
    stored(&format!("select coalesce(string_agg(name || ' ' || is_poster, ', ' order by id), '') {of_event}"))
}

#[test]
fn the_first_poster_session_makes_the_type_and_the_next_takes_it() {
    let (event, mut agent) = (event_with(json!({})), Agent::manager());
    let first = session(&event, "Other", json!({"poster": true}));
    let result = agent.changes_only("update_session", first.clone(), &["+session_types", "sessions.type_id"]);
    assert_eq!(result["changed"], json!({"poster": {"from": false, "to": true}, "type": {"from": "", "to": "Poster"}}));
    assert_mentions(&result["warnings"], "gets one");
    assert_eq!(agent.changes_only("update_session", first, &[])["changed"], json!({}));
    let new = on(&event, json!({"title": "Third", "poster": true}));
    let result = agent.changes_only("create_session", new, &["+sessions", "events.last_friendly_session_id"]);
    assert_eq!((result.get("warnings"), types(&event)), (None, json!("Poster true")));

    let listed = agent.ok("list_sessions", on(&event, json!({})));
    let marks: Vec<_> = listed["sessions"].as_array().unwrap().iter().map(|it| it.get("poster").is_some()).collect();
    assert_eq!(marks, [false, true, true]);
}

#[test]
fn taking_the_mark_off_keeps_the_type_and_the_slots_and_is_undone() {
    let (event, mut agent) = (event_with(json!({})), Agent::manager());
    lab().fixture("show_as_posters", json!({"session_id": event["sessions"]["Other"]["session_id"]}));
    let on_main = session(&event, "Main", json!({"poster": true}));
    let result = agent.changes_only("update_session", on_main, &["sessions.type_id", "sessions.description"]);
    assert_eq!(result["changed"]["type"]["to"], "Posters");
    assert_eq!(agent.ok("list_sessions", on(&event, json!({})))["sessions"][0]["poster"], true);
    let off = session(&event, "Main", json!({"poster": false}));
    agent.is_undone_exactly("update_session", off.clone(), false);
    agent.changes_only("update_session", off, &["sessions.type_id"]);
}

#[test]
fn another_type_is_replaced_by_true_and_kept_by_false() {
    let (full, mut agent) = (lab().fixture("full_event", json!({})), Agent::manager());
    lab().fixture("save_as_in_a_browser", json!({"event_id": full["event_id"]}));
    let poster = |poster: bool| on(&full, json!({"session_id": full["session_id"], "poster": poster}));
    agent.changes_only("update_session", poster(false), &[]);
    let [result, _] = agent.is_undone_exactly("update_session", poster(true), false);
    assert_eq!(result["changed"]["type"], json!({"from": "Parallel", "to": "Poster"}));
}

#[test]
fn an_undo_leaves_a_type_that_another_session_has_taken() {
    let (event, mut agent) = (event_with(json!({})), Agent::manager());
    let first = agent.ok("create_session", on(&event, json!({"title": "First", "poster": true})));
    agent.ok("update_session", session(&event, "Other", json!({"poster": true})));
    assert_mentions(&agent.ok("undo", json!({"change_id": first["change_id"]}))["warnings"], "stays");
    let other = &event["sessions"]["Other"]["session_id"];
    assert_eq!(stored(&format!("select type_id is not null from events.sessions where id = {other}")), true);
    assert_eq!(stored(&format!("select is_deleted from events.sessions where id = {}", first["session_id"])), true);
}

#[test]
fn a_meeting_has_no_poster_sessions() {
    let (event, mut agent) = (event_with(json!({"type": "meeting"})), Agent::manager());
    agent.refuses("update_session", session(&event, "Main", json!({"poster": true})), "invalid_input", "conferences");
    agent.refuses("create_session", on(&event, json!({"title": "X", "poster": true})), "invalid_input", "conferences");
    agent.changes_only("update_session", session(&event, "Main", json!({"poster": false})), &[]);
}

#[tokio::test]
async fn sessions_that_are_created_side_by_side_share_one_new_type() {
    let event = event_with(json!({}));
    let site = Site::new(lab().url(), Duration::from_secs(60)).unwrap();
    let writer = Writer::new(site.into(), Some(Token::new(lab().token("manager")).unwrap()));
    let writer = writer.with_client(|client| client.declaring(&[sessions::CREATE]));
    let create = async |title: &str| {
        let new = SessionEdit { title: Some(title.parse()?), poster: Some(true), ..SessionEdit::default() };
        let id = serde_json::from_value(event["event_id"].clone()).unwrap();
        new.prepare_unlike_any(&writer, id).await?.create(&writer).await
    };
    tokio::try_join!(create("A"), create("B"), create("C")).unwrap();
    let typed = format!("from events.sessions where type_id is not null and event_id = {}", event["event_id"]);
    assert_eq!((types(&event), stored(&format!("select count(*) {typed}"))), (json!("Poster true"), json!(3)));
}
