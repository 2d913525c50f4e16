//! Giving papers to reviewers and judges.

use super::{Conference, assignment, conference, conference_with};
use crate::support::*;

#[test]
fn people_join_the_team_with_their_first_paper_and_stay_when_they_leave_one() {
    let Conference { first, second, mut author, mut manager, _folder, .. } = conference();
    let [rex, rita, judy] = ["Rex Reviewer", "Rita Reviewer", "Judy Judge"].map(account);
    author.ok("submit_paper", with(&first, json!({"file_paths": ["draft.txt"]})));
    let team = assignment(&first, json!({"content_reviewers": [rex["email"]], "judges": [judy["email"]]}));
    manager.changes_only("assign_paper_reviewers", with(&team, json!({"dry_run": true})), &[]);
    assert_eq!(each(&manager.ok("assign_paper_reviewers", team)["assigned"], "new_on_team"), json!([true, true]));

    let (by_email, by_name) =
        (json!({"content_reviewers": [rita["email"]]}), json!({"content_reviewers": ["rita reviewer"]}));
    let added = ["+principals", "+event_paper_reviewing.content_reviewers"];
    manager.changes_only("assign_paper_reviewers", assignment(&second, by_email.clone()), &added);
    Agent::of(&judy).changes_only("assign_paper_reviewers", assignment(&first, by_name), &added[1..]);
    let leaving = assignment(&first, with(&by_email, json!({"unassign": true})));
    manager.changes_only("assign_paper_reviewers", leaving, &["-event_paper_reviewing.content_reviewers"]);
}

#[test]
fn a_bad_assignment_assigns_nobody() {
    let Conference { event, first, ada, mut manager, .. } = conference();
    let (unknown, email) = (with(&event, json!({"contribution_id": 0})), ada["email"].as_str().unwrap());
    let with_a_stranger = json!({"content_reviewers": [email], "judges": ["nobody@example.org"]});
    for (paper, people, code, named) in [
        (&first, json!({}), "invalid_input", "reviewer"),
        (&unknown, json!({"judges": [email]}), "not_found", "contribution_id 0"),
        (&first, with_a_stranger, "not_found", "nobody@example.org"),
        (&first, json!({"judges": [email], "unassign": true}), "invalid_input", "judges"),
    ] {
        manager.refuses("assign_paper_reviewers", assignment(paper, people), code, named);
    }
}

#[test]
fn assigning_papers_does_not_make_indico_list_the_others() {
    let (event, paula) = (lab().fixture("many_papers", json!({"count": 20})), account("Paula Partial"));
    lab().fixture("rights", with(&event, json!({"user_id": paula["user_id"], "permissions": ["paper_manager"]})));
    let mut agent = Agent::of(&paula);
    let ids = each(&agent.ok("list_papers", with(&event, json!({"limit": 2})))["papers"], "contribution_id");
    agent.ok("assign_paper_reviewers", with(&event, json!({"contribution_ids": ids, "judges": [paula["email"]]})));
    assert_eq!(agent.ok("list_papers", with(&event, json!({"query": "paula"})))["total"], 2);
    let requests = lab().requests_by(paula["token"].as_str().unwrap());
    let largest = requests.iter().filter(|it| it.path.ends_with("/assign/judge")).map(|it| it.bytes).max();
    assert!(largest.unwrap() < 10_000, "{largest:?}");
}

#[test]
fn only_what_an_assignment_changes_is_sent_and_mailed() {
    // Few papers are looked up one by one, and many in the table.
    for count in [3, 18] {
        let (event, mut manager) = (lab().fixture("many_papers", json!({"count": count})), Agent::manager());
        lab().fixture("paper_assignment_mails", event.clone());
        let (rex, rita) = (account("Rex Reviewer"), account("Rita Reviewer"));
        let all = each(&manager.ok("list_papers", event.clone())["papers"], "contribution_id");
        let (first, rest) = all.as_array().unwrap().split_at(1);
        let giving =
            |talks: Value, people: Value| with(&event, json!({"contribution_ids": talks, "content_reviewers": people}));
        manager.ok("assign_paper_reviewers", giving(json!(first), json!([rex["email"]])));

        let both = giving(all.clone(), json!([rex["email"], rita["email"], "Rex Reviewer"]));
        let assigned = manager.ok("assign_paper_reviewers", both.clone());
        assert_eq!(each(&assigned["assigned"], "contribution_ids"), json!([rest, null]));
        let again = manager.changes_only("assign_paper_reviewers", both, &[]);
        assert_eq!(each(&again["unchanged"], "name"), json!(["Rex Reviewer", "Rita Reviewer"]));
        assert_eq!((mails(&rex).len(), mails(&rita).len()), (2, 1));
        let held =
            format!("select count(*) from event_paper_reviewing.content_reviewers where user_id = {}", rex["user_id"]);
        assert_eq!(stored(&held), count);

        let leaving = with(&giving(json!(rest), json!([rex["email"]])), json!({"unassign": true}));
        manager.ok("assign_paper_reviewers", leaving.clone());
        manager.changes_only("assign_paper_reviewers", leaving, &[]);
        assert_eq!((mails(&rex).len(), stored(&held)), (3, json!(1)));
    }
}

#[test]
fn a_protected_french_draft_takes_a_paper_and_lists_its_team_by_full_name() {
    let Conference { event, first, mut author, mut manager, _folder, .. } =
        conference_with(json!({"published": false, "protected": true}));
    let (judy, rex) = (account("Judy Judge"), account("Rex, Jr. McReviewer"));
    lab().fixture("real_habits", with(&event, json!({"user_id": judy["user_id"]})));
    author.ok("submit_paper", with(&first, json!({"file_paths": ["draft.txt"]})));
    let team = json!({"judges": [judy["email"]], "content_reviewers": [rex["email"], judy["email"]]});
    let assigned = manager.ok("assign_paper_reviewers", assignment(&first, team));
    assert_mentions(&assigned["warnings"], "Judy Judge, Rex, Jr. McReviewer");
    for mut agent in [manager, Agent::of(&judy)] {
        let found = agent.ok("list_papers", with(&event, json!({"query": "rex"})));
        assert_eq!(found["papers"][0]["content_reviewers"], json!(["Judy Judge", "Rex, Jr. McReviewer"]));
    }
}
