//! Reviewing and judging a paper.

use super::{Conference, assignment, conference};
use crate::support::*;

fn harsh_review(paper: &Value) -> Value {
    let answers = json!([{"question": "Rigour", "answer": -2}]);
    with(paper, json!({"action": "to_be_corrected", "comment": "Secret", "answers": answers}))
}

#[test]
fn a_reviewer_finds_the_paper_that_is_due_with_its_questions_and_text() {
    let mut conference = conference();
    let mut reviewer = Agent::of(&conference.put_under_review().0);
    let due = reviewer.ok("list_papers", conference.event)["papers"].take();
    assert_eq!((each(&due, "title"), each(&due, "your_review_is_due")), (json!(["First"]), json!([true])));
    let paper = reviewer.ok("get_paper", conference.first);
    assert_eq!(
        paper["your_reviews"][0]["questions"],
        json!([{"number": 1, "title": "Rigour", "type": "number", "required": false, "min": -3, "max": 3}])
    );
    let file = json!({"url": paper["revisions"][0]["files"][0]["url"]});
    assert_mentions(reviewer.ok("read_material", file), "Muons are heavy.");
}

#[test]
fn a_review_reaches_the_judge_and_the_managers_list() {
    let mut conference = conference();
    let (rex, judy) = conference.put_under_review();
    let Conference { event, first, mut manager, .. } = conference;
    Agent::of(&rex).ok("review_paper", harsh_review(&first));
    assert_eq!(mails(&judy).len(), 1);

    let mut judge = Agent::of(&judy);
    assert_eq!(each(&judge.ok("list_papers", event.clone())["papers"], "state"), json!(["submitted"]));
    assert_eq!(judge.ok("get_paper", first)["revisions"][0]["reviews"][0]["comment"], "Secret");
    let mut listed = |filter| manager.ok("list_papers", with(&event, filter))["papers"].take();
    let row = &listed(json!({"by_score": true, "query": "rex"}))[0];
    assert_eq!(
        json!([row["score"], row["reviews"], row["judges"], row["content_reviewers"]]),
        json!([-2.0, 1, ["Judy Judge"], ["Rex Reviewer"]])
    );
    assert_eq!(each(&listed(json!({"state": "missing"})), "title"), json!(["Second"]));
}

#[test]
fn an_author_is_told_to_correct_a_paper_but_not_what_reviewers_said() {
    let mut conference = conference();
    let (rex, judy) = conference.put_under_review();
    let (Conference { event, first, ada, mut author, .. }, mut reviewer) = (conference, Agent::of(&rex));
    reviewer.ok("review_paper", harsh_review(&first));
    assert_eq!(reviewer.ok("comment_paper", with(&first, json!({"text": "Thin"})))["visibility"], "judges");
    let judged = ["judge_id", "judgment_comment", "judgment_dt", "state"]
        .map(|column| format!("event_paper_reviewing.revisions.{column}"));
    let correct = with(&first, json!({"action": "to_be_corrected", "comment": "Say more"}));
    Agent::of(&judy).changes_only("judge_paper", correct, &judged.each_ref().map(String::as_str));

    assert_eq!(mails(&ada).len(), 1);
    assert_eq!(each(&author.ok("list_papers", event)["papers"], "state"), json!(["to_be_corrected"]));
    let own = &author.ok("get_paper", first)["revisions"][0];
    assert_eq!((&own["judgment_comment"], own.get("reviews"), own.get("comments")), (&json!("Say more"), None, None));
}

#[test]
fn a_corrected_paper_is_accepted_for_good() {
    let mut conference = conference();
    let (rex, judy) = conference.put_under_review();
    let (Conference { first, mut author, _folder, .. }, mut judge) = (conference, Agent::of(&judy));
    let judgment = |action: &str| with(&first, json!({"action": action}));
    judge.ok("judge_paper", judgment("to_be_corrected"));
    assert_eq!(author.ok("submit_paper", with(&first, json!({"file_paths": ["final.txt"]})))["revision"], 2);
    assert_eq!(mails(&rex).len(), 1);
    assert_eq!(author.ok("comment_paper", with(&first, json!({"text": "Done"})))["visibility"], "contributors");

    assert_eq!(judge.ok("judge_paper", judgment("accept"))["changed"]["state"]["to"], "accepted");
    let revisions = lab().sql(&format!(
        "select state, filename from event_paper_reviewing.revisions r join event_paper_reviewing.files f on f.revision_id = r.id
         where r.contribution_id = {} order by r.id",
        first["contribution_id"]
    ));
    assert_eq!(revisions, [json!({"state": 4, "filename": "draft.txt"}), json!({"state": 2, "filename": "final.txt"})]);
    judge.refuses("judge_paper", judgment("reject"), "conflict", "accepted");
}

#[test]
fn content_and_layout_are_reviewed_apart_and_an_edit_keeps_the_rest_of_a_review() {
    let (Conference { event, first, mut author, mut manager, _folder, .. }, rex) =
        (conference(), account("Rex Reviewer"));
    lab().fixture("elaborate_call_for_papers", event.clone());
    author.ok("submit_paper", with(&first, json!({"file_paths": ["draft.txt"]})));
    let both = assignment(&first, json!({"content_reviewers": [rex["email"]], "layout_reviewers": [rex["email"]]}));
    manager.refuses("assign_paper_reviewers", both.clone(), "disabled", "layout_reviewing");
    manager.changes_only("set_call_for_papers", with(&event, json!({"layout_reviewing": true})), &["+settings"]);
    manager.ok("assign_paper_reviewers", both);

    let (mut reviewer, accept) = (Agent::of(&rex), with(&first, json!({"action": "accept"})));
    let [content, layout] = ["content", "layout"].map(|kind| with(&accept, json!({"review_type": kind})));
    reviewer.refuses("review_paper", accept, "invalid_input", "review_type");
    let too_high = with(&content, json!({"answers": [{"question": "Rigour", "answer": 4}]}));
    assert_mentions_all(reviewer.refusal("review_paper", too_high, "invalid_input"), &["Rigour", "3"]);
    let answers = json!([{"question": "Rigour", "answer": 0}, {"question": "On topic", "answer": "no"}, {"question": "Summary", "answer": "Fine"}]);
    let review =
        reviewer.ok("review_paper", with(&content, json!({"action": "reject", "comment": "Hm", "answers": answers})));
    assert_eq!(review["answers"], json!({"Rigour": 0, "On topic": false, "Summary": "Fine"}));

    let edited = ["event_paper_reviewing.reviews.proposed_action", "event_paper_reviewing.reviews.modified_dt"];
    let changed = reviewer.changes_only("review_paper", content.clone(), &edited)["changed"].take();
    assert_eq!(changed, json!({"action": {"from": "reject", "to": "accept"}}));
    reviewer.changes_only("review_paper", content, &[]);
    reviewer.changes_only("review_paper", layout, &["+event_paper_reviewing.reviews"]);
}
