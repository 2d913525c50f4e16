//! Undoing what is done to the call for papers, and to papers.

use super::reviewing_scene::{Scene, setting};
use crate::support::*;

#[test]
fn a_call_for_papers_gets_back_its_dates_questions_and_kinds_of_reviewing() {
    let tool = "set_call_for_papers";
    let call =
        json!({"open": true, "end": "2086-03-01T12:00", "rating_questions": ["Depth"], "layout_reviewing": true});
    Scene::of("bare_scene").is_undone_exactly(tool, call);

    let mut scene = Scene::of("papers_scene");
    let (facts, before) = (scene.facts.clone(), lab().essence(scene.event.clone()));
    let set_up = scene.ok(tool, json!({"rating_questions": ["Depth"], "layout_reviewing": true}));
    scene.is_undone_by_reopening(tool, json!({"layout_reviewing": false}), "Layout reviewers");
    let answers = json!([{"question": "Depth", "answer": 2}]);
    let rated = scene.ok("review_paper", json!({"contribution_id": facts["reviewed"], "answers": answers}));
    let layout = json!({"contribution_ids": [facts["paper"]], "layout_reviewers": [facts["guest_email"]]});
    let assigned = scene.ok("assign_paper_reviewers", layout);
    scene.cannot_undo(&set_up, &["a rating of paper", "as a reviewer"]);
    [assigned, rated, set_up].iter().for_each(|change| _ = scene.undo(change));
    scene.is_as(&before);
}

#[test]
fn assignments_go_back_and_a_newcomer_leaves_unless_they_have_other_papers() {
    let mut scene = Scene::of("papers_scene");
    let (facts, tool) = (scene.facts.clone(), "assign_paper_reviewers");
    let [paper, reviewed, talk, guest] = ["paper", "reviewed", "talk", "guest"].map(|key| &facts[key]);
    let people = json!([facts["organiser_email"], facts["guest_email"]]);
    let before = lab().essence(scene.event.clone());
    let assigned =
        scene.ok(tool, json!({"contribution_ids": [paper, talk], "content_reviewers": people, "judges": people}));
    let judges = "event_paper_reviewing.judges";
    let another = [
        format!("insert into {judges} (contribution_id, user_id) values ({reviewed}, {guest})"),
        format!("delete from {judges} where contribution_id = {reviewed}"),
    ];
    scene.is_stopped_by(&assigned, another, &["Gus Guest", &format!("paper {reviewed}")]);

    let by_name = json!({"contribution_ids": [paper], "content_reviewers": ["Olga Organiser"], "unassign": true});
    scene.guest().is_undone_exactly(tool, scene.in_event(by_name.clone()), true);
    scene.is_undone_by_reopening(tool, by_name, "Olga Organiser");
    scene.undo(&assigned);
    scene.is_as(&before);
}

#[test]
fn a_review_and_a_comment_go_back_unless_they_have_changed() {
    let mut scene = Scene::of("papers_scene");
    lab().fixture("elaborate_call_for_papers", json!({"event_id": scene.event}));
    let author = json!({"contribution_id": scene.facts["reviewed"], "user_id": scene.facts["guest"]});
    lab().fixture("paper_submitter", author);
    let (paper, before) = (scene.facts["reviewed"].clone(), lab().essence(scene.event.clone()));
    let revision =
        format!("revision_id in (select id from event_paper_reviewing.revisions where contribution_id = {paper})");
    let answers = json!([{"question": "Rigour", "answer": -1}, {"question": "On topic", "answer": "no"}, {"question": "Summary", "answer": "Thin"}]);
    let edit = json!({"contribution_id": paper, "action": "reject", "comment": "No.", "answers": answers});
    let edited = scene.ok("review_paper", edit.clone());
    let reworded = setting("event_paper_reviewing.reviews", "comment", ["'Maybe.'", "'No.'"], &revision);
    scene.is_stopped_by(&edited, reworded, &["comment", "Maybe."]);
    assert_mentions(&scene.undo(&edited)["warnings"], "mails the paper's judges");

    let comment = json!({"contribution_id": paper, "text": "Ask for figures."});
    let commented = scene.guest().is_undone_exactly("comment_paper", scene.in_event(comment.clone()), false);
    assert_mentions(&commented[0]["cannot_undo"], "mail");
    let commented = scene.ok("comment_paper", comment);
    let comments = "event_paper_reviewing.review_comments";
    let newest = format!("id = (select max(id) from {comments} where {revision})");
    scene.is_stopped_by(
        &commented,
        setting(comments, "modified_dt", ["now()", "null"], &newest),
        &["Ask for figures."],
    );
    scene.undo(&commented);
    scene.is_as(&before);

    let question = format!("event_id = {} and title = 'Summary'", scene.event);
    lab().sql(&format!("update event_paper_reviewing.review_questions set is_required = true where {question}"));
    let edited = scene.ok("review_paper", edit);
    assert_mentions(&edited["cannot_undo"], "Summary");
    assert_eq!(scene.undo(&edited)["restored"][0]["changed"]["answers"]["to"], json!({"Rigour": 2, "Summary": "Thin"}));
    let answered = format!(
        "select count(*) from event_paper_reviewing.review_ratings where value = '\"Thin\"' and question_id in (select id from event_paper_reviewing.review_questions where {question})"
    );
    assert_eq!(stored(&answered), 1);
}

#[test]
fn judgments_go_back_one_by_one_until_a_new_revision_has_come() {
    let mut scene = Scene::of("papers_scene");
    let (facts, before) = (scene.facts.clone(), lab().essence(scene.event.clone()));
    let judgment = |action, comment| json!({"contribution_id": facts["paper"], "action": action, "comment": comment});
    let asked = scene.ok("judge_paper", judgment("to_be_corrected", "Add *figures*."));
    let accepted = scene.ok("judge_paper", judgment("accept", "Fine."));
    assert_mentions_all(&accepted["cannot_undo"], &["mail", "request for corrections"]);
    scene.cannot_undo(&asked, &["state", "accepted"]);
    let (revisions, revision) = ("event_paper_reviewing.revisions", format!("contribution_id = {}", facts["paper"]));
    let judges = [&facts["guest"], &facts["organiser"]].map(Value::to_string);
    scene.is_stopped_by(&accepted, setting(revisions, "judge_id", [&judges[0], &judges[1]], &revision), &["Gus Guest"]);
    assert_mentions(&scene.undo(&accepted)["warnings"], "mails the author");
    assert_eq!(stored(&format!("select judgment_comment from {revisions} where {revision}")), "Add *figures*.");
    scene.undo(&asked);
    scene.is_as(&before);

    let asked = scene.ok("judge_paper", judgment("to_be_corrected", ""));
    lab().fixture("next_paper_revision", json!({"contribution_id": facts["paper"], "user_id": facts["guest"]}));
    scene.cannot_undo(&asked, &["revision", "2"]);
}
