//! What setting up a call for abstracts or papers opens, and what it asks for first.

use super::{conference, submit};
use crate::support::*;

#[test]
fn a_call_that_was_turned_off_comes_back_only_when_asked() {
    for feature in ["abstracts", "papers"] {
        let ((event, _), mut manager, tool) = (conference(), Agent::manager(), format!("set_call_for_{feature}"));
        let id = &event["event_id"];
        let is_on = || {
            let query = format!("select value from events.settings where event_id = {id} and module = 'features'");
            stored(&query).as_array().unwrap().contains(&json!(feature))
        };
        manager.ok(&tool, with(&event, json!({"open": true})));
        lab().fixture("feature_off", with(&event, json!({"feature": feature})));
        let refusal = manager.fails(&tool, with(&event, json!({"rating_questions": ["Novelty"]})), "conflict");
        assert_mentions(refusal, "open: true");
        assert!(!is_on());

        let later = manager.ok(&tool, with(&event, json!({"start": "2036-01-10T09:00"})));
        assert_eq!((&later["open"], &later["changed"]["start"]["to"]), (&json!(false), &json!("2036-01-10T09:00")));
        let start = format!(
            "select value from events.settings where event_id = {id} and name = 'start_dt' and module like '{}%'",
            feature.trim_end_matches('s')
        );
        assert_eq!((is_on(), stored(&start)), (true, json!("2036-01-10T15:00:00+00:00")));
    }
}

#[test]
fn reviewers_of_a_protected_event_are_said_to_gain_access() {
    let event = json!({"event_id": lab().fixture("event", json!({"protected": true}))["event_id"]});
    let (mut manager, rex, cora) = (Agent::manager(), account("Rex Reviewer"), account("Cora Convener"));
    Agent::of(&rex).fails("list_tracks", event.clone(), "forbidden");
    let adding = with(&event, json!({"add_reviewers": [{"email": rex["email"]}]}));
    assert_mentions(&manager.ok("set_call_for_abstracts", adding.clone())["warnings"], rex["email"].as_str().unwrap());
    assert_eq!(manager.ok("set_call_for_abstracts", adding).get("warnings"), None);
    Agent::of(&rex).ok("list_abstracts", event.clone());
    let track = manager.ok("create_track", with(&event, json!({"title": "Sensors", "conveners": [cora["email"]]})));
    assert_mentions(&track["warnings"], cora["email"].as_str().unwrap());
}

#[test]
fn an_accepted_abstract_is_not_shown_to_a_sessions_outside_readers() {
    let sessions = json!([{"title": "Shared", "protected": true}, {"title": "Own"}]);
    let made = lab().fixture("event", json!({"protected": true, "sessions": sessions}));
    let (event, mut manager, guest) = (json!({"event_id": made["event_id"]}), Agent::manager(), account("Gus Guest"));
    let [shared, own] = ["Shared", "Own"].map(|title| json!({"session_id": made["sessions"][title]["session_id"]}));
    lab().fixture("session_access", with(&shared, json!({"reader_ids": [guest["user_id"]]})));
    manager.opens_nothing("set_call_for_abstracts", with(&event, json!({"rating_questions": ["Novelty"]})));
    let id = &submit(&mut manager, &event, json!({"title": "Secret"}))["abstract_id"];
    let accepting = with(&event, json!({"abstract_ids": [id], "action": "accept"}));
    manager.refuses("judge_abstracts", with(&accepting, shared), "conflict", "session_id");
    let accepted = manager.opens_nothing_to(&guest["user_id"], "judge_abstracts", with(&accepting, own.clone()));
    let talk = &accepted["judged"][0]["contribution_id"];
    assert_eq!(stored(&format!("select session_id from events.contributions where id = {talk}")), own["session_id"]);
}

#[test]
fn times_far_from_the_event_are_those_of_indicos_clock() {
    let event = json!({"event_id": lab().fixture("event", json!({"timezone": "America/Mexico_City", "start": "2027-12-06T09:00"}))["event_id"]});
    let mut manager = Agent::manager();
    manager.ok("set_call_for_abstracts", with(&event, json!({"open": true})));
    let which = submit(&mut manager, &event, json!({"title": "Summer"}));
    let shown = lab().fixture("submitted_in_summer", json!({"abstract_id": which["abstract_id"]}));
    assert_eq!(manager.ok("get_abstract", which)["submitted"], shown);
}

#[test]
fn what_the_event_lacks_is_named_with_the_next_step() {
    let ((event, _), mut manager) = (conference(), Agent::manager());
    let staffed = json!({"title": "Sensors", "reviewers": [account("Rex Reviewer")["email"]]});
    manager.refuses("create_track", with(&event, staffed), "disabled", "set_call_for_abstracts");
    let track = manager.ok("create_track", with(&event, json!({"title": "Sensors"})))["track_id"].clone();
    assert_eq!(each(&manager.ok("list_tracks", event.clone())["tracks"], "track_id"), json!([track]));

    manager.ok("set_call_for_abstracts", with(&event, json!({"open": true})));
    let typed = json!({"title": "T", "description": "Text", "type": "Poster"});
    manager.refuses("submit_abstract", with(&event, typed), "invalid_input", "type:");
    let id = &submit(&mut manager, &event, json!({"title": "T"}))["abstract_id"];
    let typed = json!({"abstract_ids": [id], "action": "accept", "type": "Poster"});
    manager.refuses("judge_abstracts", with(&event, typed), "invalid_input", "type:");
}

#[test]
fn a_call_opens_with_its_end_and_questions() {
    let opening = json!({"open": true, "end": "2036-04-03T23:59", "rating_questions": ["Novelty", "Clarity"]});
    let call = Agent::manager().ok("set_call_for_abstracts", with(&conference().0, opening));
    assert_eq!(
        json!([call["open"], call["end"], call["review_questions"]]),
        json!([true, "2036-04-03T23:59", ["Novelty", "Clarity"]])
    );
}

#[test]
fn a_closed_call_takes_abstracts_only_from_managers() {
    let ((event, _), mut manager) = (conference(), Agent::manager());
    manager.ok("set_call_for_abstracts", with(&event, json!({"open": true, "end": "2036-04-03T23:59"})));
    let closed = manager.ok("set_call_for_abstracts", with(&event, json!({"open": false})));
    assert_eq!(closed["changed"]["open"]["to"], false);
    let late = with(&event, json!({"title": "Late", "description": "Text"}));
    Agent::of(&account("Ada Author")).refuses("submit_abstract", late.clone(), "forbidden", "closed");
    manager.ok("submit_abstract", late);
}

#[test]
fn the_tracks_of_an_unknown_event_say_where_events_are_found() {
    assert_mentions(
        Agent::manager().fails("list_tracks", json!({"event_id": 99_999_999}), "not_found"),
        "search_events",
    );
}
