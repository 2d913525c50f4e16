//! Bad input about abstracts is refused and writes nothing.

use std::sync::LazyLock;

use super::{Call, conference, judgment};
use crate::support::*;

/// A call, and its one abstract.
static OPEN: LazyLock<(Call, Value)> = LazyLock::new(|| {
    let call = Call::open();
    let only = call.submit("One", "Text", &call.sensors);
    (call, only)
});

#[test]
fn without_a_call_only_a_valid_opening_turns_the_feature_on() {
    let ((event, _), mut manager) = (conference(), Agent::manager());
    for (tool, more, code, named) in [
        ("list_abstracts", json!({}), "disabled", "abstracts"),
        ("submit_abstract", json!({"title": "T"}), "disabled", "abstracts"),
        ("set_call_for_abstracts", json!({"open": false}), "disabled", "abstracts"),
        ("set_call_for_abstracts", json!({"open": true, "end": "2020-01-01T09:00"}), "invalid_input", "end"),
        ("set_call_for_abstracts", json!({"end": "2027-03-14T02:30"}), "invalid_input", "2027-03-14T02:30"),
    ] {
        manager.refuses(tool, with(&event, more), code, named);
    }
}

#[test]
fn a_meeting_has_no_call() {
    let meeting = json!({"event_id": lab().fixture("event", json!({"type": "meeting"}))["event_id"], "open": true});
    Agent::manager().refuses("set_call_for_abstracts", meeting, "disabled", "conference");
}

#[test]
fn a_bad_end_or_team_changes_nothing_of_the_call() {
    let (call, mut manager) = (&OPEN.0, Agent::manager());
    let in_no_track = json!({"open": false, "add_reviewers": [{"email": call.rex["email"], "track_id": 0}]});
    let with_a_stranger = json!({"title": "New", "reviewers": ["nobody@example.org"]});
    for (tool, more, code, named) in [
        ("set_call_for_abstracts", json!({"end": "2020-01-01T09:00"}), "invalid_input", "2020-01-01T09:00"),
        ("set_call_for_abstracts", in_no_track, "not_found", "track 0"),
        ("create_track", with_a_stranger, "not_found", "nobody@example.org"),
        ("create_track", json!({"title": "sensors"}), "conflict", &format!("track_id {}", call.sensors)),
    ] {
        manager.refuses(tool, with(&call.event, more), code, named);
    }
}

#[test]
fn an_incomplete_abstract_or_comment_and_unknown_ids_are_refused() {
    let ((call, only), mut manager) = (&*OPEN, Agent::manager());
    let in_no_track = json!({"title": "T", "description": "D", "track_ids": [0]});
    for (tool, more, code, named) in [
        ("submit_abstract", json!({"title": "T"}), "rejected", "description"),
        ("submit_abstract", in_no_track, "invalid_input", "Sensors\""),
        ("comment_abstract", with(only, json!({"text": " "})), "invalid_input", "text"),
        ("list_abstracts", json!({"track_id": 0}), "not_found", "track 0"),
        ("get_abstract", json!({"abstract_id": 0}), "not_found", "abstract_id 0"),
    ] {
        manager.refuses(tool, with(&call.event, more), code, named);
    }
}

#[test]
fn a_judgment_with_an_unknown_id_judges_nothing() {
    let (only, mut manager) = (&OPEN.1, Agent::manager());
    for (more, code, named) in [
        (json!({"abstract_ids": []}), "invalid_input", "abstract_ids"),
        (json!({"abstract_ids": [only["abstract_id"], 0]}), "not_found", "abstract_id 0"),
        (json!({"session_id": 0}), "invalid_input", "\"Main\""),
        (json!({"action": "merge", "other_abstract_id": 0}), "not_found", "other_abstract_id"),
    ] {
        manager.refuses("judge_abstracts", with(&judgment(only, json!({"action": "accept"})), more), code, named);
    }
}

#[test]
fn a_bad_review_is_not_saved() {
    let (call, only) = &*OPEN;
    let mut reviewer = Agent::of(&call.rex);
    for (more, named) in [
        (json!({}), &["action"][..]),
        (json!({"action": "merge"}), &["other_abstract_id"]),
        (json!({"action": "accept", "track_id": 0}), &["track_id", &call.sensors.to_string()]),
        (json!({"action": "accept", "answers": [{"question": "Novelty", "answer": 6}]}), &["Novelty", "5"]),
        (json!({"action": "accept", "answers": [{"question": "Beauty", "answer": 1}]}), &["1 \"Novelty\""]),
    ] {
        assert_mentions_all(reviewer.refusal("review_abstract", with(only, more), "invalid_input"), named);
    }
}

#[test]
fn a_manager_does_not_review_and_a_reviewer_does_not_rank() {
    let (call, only) = &*OPEN;
    let review = with(only, json!({"action": "accept"}));
    Agent::manager().refuses("review_abstract", review, "forbidden", "set_call_for_abstracts");
    Agent::of(&call.rex).fails("list_abstracts", with(&call.event, json!({"by_score": true})), "forbidden");
}
