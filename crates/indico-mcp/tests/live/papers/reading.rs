//! Lists of papers, and their scores.

use crate::support::*;

#[test]
fn a_deleted_question_no_longer_counts_towards_a_score() {
    let (event, mut manager) = (lab().fixture("many_papers", json!({"count": 1})), Agent::manager());
    let listed = manager.ok("list_papers", event.clone())["papers"][0].clone();
    assert_eq!(listed["score"], 1.0);
    lab().sql(&format!(
        "update event_paper_reviewing.review_questions set is_deleted = true where event_id = {} returning id",
        event["event_id"]
    ));
    assert_eq!(manager.ok("list_papers", event.clone())["papers"][0].get("score"), None);
    let paper = manager.ok("get_paper", with(&event, json!({"contribution_id": listed["contribution_id"]})));
    assert_eq!(paper["revisions"][0]["reviews"][0].get("score"), None);
}

#[test]
fn a_token_that_may_only_read_lists_the_same_papers() {
    let event = lab().fixture("many_papers", json!({"count": 3}));
    let listed = Agent::manager().ok("list_papers", event.clone());
    assert_eq!(listed["total"], 3);
    let mut reader = Agent::seeded("manager_read_only");
    // That release exports papers only to a POST.
    if is_old_indico() {
        return assert_mentions(reader.fails("list_papers", event, "auth"), "full:everything");
    }
    assert_eq!(reader.ok("list_papers", event), listed);
}
