//! Refusals mean the same in every language.

use crate::support::*;

/// An event whose pages are in French on every site.
fn french(description: Value) -> Value {
    let event = lab().fixture("event", description);
    lab().fixture("real_habits", json!({"event_id": event["event_id"]}));
    event
}

#[test]
fn a_talk_in_a_draft_is_unpublished_and_a_missing_one_is_not_found() {
    let event = french(json!({"published": false, "entries": [{"title": "Hidden"}]}));
    let talk = |id: &Value| json!({"event_id": event["event_id"], "contribution_id": id});
    for mut agent in [Agent::seeded("reader"), Agent::anonymous()] {
        agent.fails("get_contribution", talk(&event["talks"]["Hidden"]["contribution_id"]), "unpublished");
        agent.fails("get_contribution", talk(&json!(99_999_999)), "not_found");
    }
}

#[test]
fn a_locked_event_is_told_from_a_missing_right() {
    let rename = |event: Value| json!({"event_id": event["event_id"], "title": "Other"});
    Agent::manager().refusal("update_event", rename(french(json!({"locked": true}))), "locked");
    let link = json!({"event_id": french(json!({}))["event_id"], "title": "Plots", "url": "https://example.org/"});
    Agent::seeded("reader").refusal("add_link", link, "forbidden");
}

#[test]
fn a_feature_that_is_off_is_told_from_a_missing_event() {
    let mut manager = Agent::manager();
    for (tool, feature, kind) in [
        ("list_abstracts", "abstracts", "conference"),
        ("list_papers", "papers", "conference"),
        ("list_registration_forms", "registration", "meeting"),
    ] {
        let event = french(json!({"type": kind}));
        assert_mentions(manager.fails(tool, json!({"event_id": event["event_id"]}), "disabled"), feature);
        manager.fails(tool, json!({"event_id": 99_999_999}), "not_found");
    }
}

#[test]
fn the_prompt_for_an_access_key_is_a_denial() {
    let event = french(json!({"protected": true, "entries": [{"title": "Closed"}]}));
    lab().fixture("protection_settings", json!({"event_id": event["event_id"], "access_key": "open sesame"}));
    let talk = json!({"event_id": event["event_id"], "contribution_id": event["talks"]["Closed"]["contribution_id"]});
    Agent::seeded("reader").fails("get_contribution", talk, "forbidden");
}
