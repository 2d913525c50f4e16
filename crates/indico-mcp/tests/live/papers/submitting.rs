//! The call for papers, and what authors send to it.

use super::{Conference, conference};
use crate::support::*;

#[test]
fn opening_the_call_turns_the_feature_on() {
    let (event, mut manager) = (json!({"event_id": lab().fixture("event", json!({}))["event_id"]}), Agent::manager());
    manager.refuses("list_papers", event.clone(), "disabled", "papers");
    let call = manager.ok("set_call_for_papers", with(&event, json!({"open": true, "rating_questions": ["Rigour"]})));
    assert_eq!((&call["open"], &call["review_questions"]), (&json!(true), &json!(["Rigour"])));
}

#[test]
fn a_closed_call_takes_no_paper_and_opens_again() {
    let Conference { event, first, mut author, mut manager, _folder, .. } = conference();
    manager.changes_only("set_call_for_papers", with(&event, json!({"open": false})), &["+settings"]);
    let late = with(&first, json!({"file_paths": ["draft.txt"]}));
    assert_mentions(author.fails("submit_paper", late, "forbidden"), "closed");
    assert_eq!(manager.ok("set_call_for_papers", with(&event, json!({"open": true})))["open"], true);
}

#[test]
fn files_are_sorted_into_the_calls_types_of_file() {
    let Conference { event, first, mut author, _folder, .. } = conference();
    lab().fixture("elaborate_call_for_papers", event.clone());
    let both = with(&first, json!({"file_paths": ["a.tex", "draft.txt"]}));
    // Types of file are newer than this release.
    if is_old_indico() {
        return assert_eq!(author.ok("submit_paper", both)["revision"], 1);
    }
    lab().fixture("paper_file_types", event.clone());
    let mistyped = with(&first, json!({"file_paths": ["a.tex"], "file_types": ["Poster"]}));
    author.refuses("submit_paper", mistyped, "invalid_input", "\"Article\"");
    author.ok("submit_paper", both);
    let query = "select name from event_paper_reviewing.file_types t join event_paper_reviewing.files f on f.file_type_id = t.id";
    assert_eq!(stored(&format!("{query} where filename = 'a.tex' and event_id = {}", event["event_id"])), "Source");
}

#[test]
fn what_an_author_cannot_send_or_may_not_do_writes_nothing() {
    let Conference { event, first, second, mut author, _folder, .. } = conference();
    author.ok("submit_paper", with(&first, json!({"file_paths": ["draft.txt"]})));
    let (unknown, accept) = (with(&event, json!({"contribution_id": 999_999})), json!({"action": "accept"}));
    for (tool, paper, more, code, named) in [
        ("submit_paper", &first, json!({"file_paths": ["final.txt"]}), "conflict", "submitted"),
        ("submit_paper", &second, json!({"file_paths": ["empty.txt"]}), "invalid_input", "empty.txt"),
        ("submit_paper", &second, json!({"file_paths": []}), "invalid_input", "file_paths"),
        ("submit_paper", &unknown, json!({"file_paths": ["draft.txt"]}), "not_found", "999999"),
        ("get_paper", &second, json!({}), "not_found", &format!("contribution_id {}", second["contribution_id"])),
        ("review_paper", &first, accept.clone(), "forbidden", "assign_paper_reviewers"),
        ("comment_paper", &first, json!({"text": "Hi", "visibility": "judges"}), "invalid_input", "contributors"),
    ] {
        author.refuses(tool, with(paper, more), code, named);
    }
    author.refusal("judge_paper", with(&first, accept), "forbidden");
}
