//! Peer review of papers, as its organiser, an author, reviewers and a judge go through it.

use crate::support::*;

/// A conference with an open call for papers, where Ada gives the talks "First" and "Second".
struct Conference {
    event: Value,
    first: Value,
    second: Value,
    ada: Value,
    author: Agent,
    manager: Agent,
    _folder: tempfile::TempDir,
}

fn conference() -> Conference {
    conference_with(json!({}))
}

fn conference_with(header: Value) -> Conference {
    let (ada, folder, mut manager) = (account("Ada Author"), tempfile::tempdir().unwrap(), Agent::manager());
    for (name, text) in
        [("draft.txt", "Muons are heavy."), ("final.txt", "Muons are unstable."), ("a.tex", "%"), ("empty.txt", "")]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let made = lab().fixture(
        "event",
        with(
            &header,
            json!({"unscheduled": [{"title": "First"}, {"title": "Second"}], "reader_ids": [ada["user_id"]]}),
        ),
    );
    lab().fixture("speaker_of_every_talk", json!({"event_id": made["event_id"], "user_id": ada["user_id"]}));
    let event = json!({"event_id": made["event_id"]});
    let [first, second] = ["First", "Second"]
        .map(|title| with(&event, json!({"contribution_id": made["talks"][title]["contribution_id"]})));
    manager.refuses("list_papers", event.clone(), "disabled", "papers feature");
    let call = manager.ok("set_call_for_papers", with(&event, json!({"open": true, "rating_questions": ["Rigour"]})));
    assert_eq!((&call["open"], &call["review_questions"]), (&json!(true), &json!(["Rigour"])));
    let author = Agent::with(&[
        ("INDICO_TOKEN", ada["token"].as_str().unwrap()),
        ("INDICO_UPLOAD_DIR", folder.path().to_str().unwrap()),
    ]);
    Conference { event, first, second, ada, author, manager, _folder: folder }
}

fn assignment(paper: &Value, people: Value) -> Value {
    with(&json!({"event_id": paper["event_id"], "contribution_ids": [paper["contribution_id"]]}), people)
}

fn mails(user: &Value) -> usize {
    lab().mails_to(user["email"].as_str().unwrap()).len()
}

#[test]
fn a_paper_is_reviewed_corrected_and_accepted() {
    let Conference { event, first, second, ada, mut author, mut manager, _folder } = conference();
    let (rex, rita, judy) = (account("Rex Reviewer"), account("Rita Reviewer"), account("Judy Judge"));
    let (mut reviewer, mut judge) = (Agent::of(&rex), Agent::of(&judy));

    assert_eq!(author.ok("submit_paper", with(&first, json!({"file_paths": ["draft.txt"]})))["revision"], 1);
    let team = assignment(&first, json!({"content_reviewers": [rex["email"]], "judges": [judy["email"]]}));
    manager.changes_only("assign_paper_reviewers", with(&team, json!({"dry_run": true})), &[]);
    assert_eq!(each(&manager.ok("assign_paper_reviewers", team)["assigned"], "new_on_team"), json!([true, true]));
    let added = ["+principals", "+event_paper_reviewing.content_reviewers"];
    manager.changes_only(
        "assign_paper_reviewers",
        assignment(&second, json!({"content_reviewers": [rita["email"]]})),
        &added,
    );
    judge.changes_only(
        "assign_paper_reviewers",
        assignment(&first, json!({"content_reviewers": ["rita reviewer"]})),
        &added[1..],
    );
    let leaving = assignment(&first, json!({"content_reviewers": [rita["email"]], "unassign": true}));
    manager.changes_only("assign_paper_reviewers", leaving, &["-event_paper_reviewing.content_reviewers"]);

    let due = reviewer.ok("list_papers", event.clone())["papers"].clone();
    assert_eq!((each(&due, "title"), each(&due, "your_review_is_due")), (json!(["First"]), json!([true])));
    let paper = reviewer.ok("get_paper", first.clone());
    assert_eq!(
        paper["your_reviews"][0]["questions"],
        json!([{"number": 1, "title": "Rigour", "type": "number", "required": false, "min": -3, "max": 3}])
    );
    assert_mentions(
        reviewer.ok("read_material", json!({"url": paper["revisions"][0]["files"][0]["url"]})),
        "Muons are heavy.",
    );
    reviewer.ok("review_paper", with(&first, json!({"action": "to_be_corrected", "comment": "Secret", "answers": [{"question": "Rigour", "answer": -2}]})));
    assert_eq!(mails(&judy), 1);
    assert_eq!(reviewer.ok("comment_paper", with(&first, json!({"text": "Thin"})))["visibility"], "judges");
    let row = &manager.ok("list_papers", with(&event, json!({"by_score": true, "query": "rex"})))["papers"][0];
    assert_eq!(
        (&row["score"], &row["reviews"], &row["judges"], &row["content_reviewers"]),
        (&json!(-2.0), &json!(1), &json!(["Judy Judge"]), &json!(["Rex Reviewer"]))
    );
    assert_eq!(
        each(&manager.ok("list_papers", with(&event, json!({"state": "missing"})))["papers"], "title"),
        json!(["Second"])
    );

    assert_eq!(each(&judge.ok("list_papers", event.clone())["papers"], "state"), json!(["submitted"]));
    assert_eq!(judge.ok("get_paper", first.clone())["revisions"][0]["reviews"][0]["comment"], "Secret");
    let judged = ["judge_id", "judgment_comment", "judgment_dt", "state"]
        .map(|column| format!("event_paper_reviewing.revisions.{column}"));
    judge.changes_only(
        "judge_paper",
        with(&first, json!({"action": "to_be_corrected", "comment": "Say more"})),
        &judged.each_ref().map(String::as_str),
    );
    assert_eq!(mails(&ada), 1);
    assert_eq!(each(&author.ok("list_papers", event.clone())["papers"], "state"), json!(["to_be_corrected"]));
    let own = author.ok("get_paper", first.clone())["revisions"][0].clone();
    assert_eq!((&own["judgment_comment"], own.get("reviews"), own.get("comments")), (&json!("Say more"), None, None));

    assert_eq!(author.ok("submit_paper", with(&first, json!({"file_paths": ["final.txt"]})))["revision"], 2);
    assert_eq!(mails(&rex), 1);
    assert_eq!(author.ok("comment_paper", with(&first, json!({"text": "Done"})))["visibility"], "contributors");
    assert_eq!(
        judge.ok("judge_paper", with(&first, json!({"action": "accept"})))["changed"]["state"]["to"],
        "accepted"
    );
    let revisions = lab().sql(&format!(
        "select state, filename from event_paper_reviewing.revisions r join event_paper_reviewing.files f on f.revision_id = r.id
         where r.contribution_id = {} order by r.id",
        first["contribution_id"]
    ));
    assert_eq!(revisions, [json!({"state": 4, "filename": "draft.txt"}), json!({"state": 2, "filename": "final.txt"})]);
    judge.refuses("judge_paper", with(&first, json!({"action": "reject"})), "conflict", "accepted already");

    manager.changes_only("set_call_for_papers", with(&event, json!({"open": false})), &["+settings"]);
    assert_mentions(
        author.fails("submit_paper", with(&second, json!({"file_paths": ["draft.txt"]})), "forbidden"),
        "closed",
    );
    assert_eq!(manager.ok("set_call_for_papers", with(&event, json!({"open": true})))["open"], true);
}

#[test]
fn an_elaborate_call_sorts_files_by_type_and_an_edit_keeps_the_rest_of_a_review() {
    let Conference { event, first, mut author, mut manager, _folder, .. } = conference();
    lab().fixture("elaborate_call_for_papers", event.clone());
    // Types of file are newer than this release.
    if is_old_indico() {
        author.ok("submit_paper", with(&first, json!({"file_paths": ["a.tex", "draft.txt"]})));
    } else {
        lab().fixture("paper_file_types", event.clone());
        author.refuses(
            "submit_paper",
            with(&first, json!({"file_paths": ["a.tex"], "file_types": ["Poster"]})),
            "invalid_input",
            "\"Article\"",
        );
        author.ok("submit_paper", with(&first, json!({"file_paths": ["a.tex", "draft.txt"]})));
        let query = "select name from event_paper_reviewing.file_types t join event_paper_reviewing.files f on f.file_type_id = t.id";
        assert_eq!(stored(&format!("{query} where filename = 'a.tex' and event_id = {}", event["event_id"])), "Source");
    }

    let rex = account("Rex Reviewer");
    let both = assignment(&first, json!({"content_reviewers": [rex["email"]], "layout_reviewers": [rex["email"]]}));
    manager.refuses("assign_paper_reviewers", both.clone(), "disabled", "layout_reviewing");
    manager.changes_only("set_call_for_papers", with(&event, json!({"layout_reviewing": true})), &["+settings"]);
    manager.ok("assign_paper_reviewers", both);
    let (mut reviewer, content) = (Agent::of(&rex), with(&first, json!({"review_type": "content"})));
    reviewer.refuses("review_paper", with(&first, json!({"action": "accept"})), "invalid_input", "review_type");
    let too_high = json!({"action": "accept", "answers": [{"question": "Rigour", "answer": 4}]});
    reviewer.refuses("review_paper", with(&content, too_high), "invalid_input", "most allowed, 3");
    let answers = json!([{"question": "Rigour", "answer": 0}, {"question": "On topic", "answer": "no"}, {"question": "Summary", "answer": "Fine"}]);
    let review =
        reviewer.ok("review_paper", with(&content, json!({"action": "reject", "comment": "Hm", "answers": answers})));
    assert_eq!(review["answers"], json!({"Rigour": 0, "On topic": false, "Summary": "Fine"}));
    let (again, edited) = (
        with(&content, json!({"action": "accept"})),
        ["event_paper_reviewing.reviews.proposed_action", "event_paper_reviewing.reviews.modified_dt"],
    );
    assert_eq!(
        reviewer.changes_only("review_paper", again.clone(), &edited)["changed"],
        json!({"action": {"from": "reject", "to": "accept"}})
    );
    reviewer.changes_only("review_paper", again, &[]);
    reviewer.changes_only(
        "review_paper",
        with(&first, json!({"review_type": "layout", "action": "accept"})),
        &["+event_paper_reviewing.reviews"],
    );
}

#[test]
fn bad_input_about_papers_is_refused_and_writes_nothing() {
    let Conference { event, first, second, ada, mut author, mut manager, _folder } = conference();
    author.ok("submit_paper", with(&first, json!({"file_paths": ["draft.txt"]})));
    let unknown = with(&event, json!({"contribution_id": 0}));
    for (tool, arguments, code, words) in [
        ("submit_paper", with(&first, json!({"file_paths": ["final.txt"]})), "conflict", "asks for corrections"),
        ("submit_paper", with(&second, json!({"file_paths": ["empty.txt"]})), "invalid_input", "is empty"),
        ("submit_paper", with(&second, json!({"file_paths": []})), "invalid_input", "is empty"),
        ("submit_paper", with(&unknown, json!({"file_paths": ["draft.txt"]})), "not_found", "no talk"),
        ("get_paper", second.clone(), "not_found", "no paper"),
        ("review_paper", with(&first, json!({"action": "accept"})), "forbidden", "assign_paper_reviewers"),
        ("judge_paper", with(&first, json!({"action": "accept"})), "forbidden", "denies"),
        ("comment_paper", with(&first, json!({"text": "Hi", "visibility": "judges"})), "invalid_input", "contributors"),
    ] {
        author.refuses(tool, arguments, code, words);
    }
    for (arguments, code, words) in [
        (assignment(&first, json!({})), "invalid_input", "at least one"),
        (assignment(&unknown, json!({"judges": [ada["email"]]})), "not_found", "contribution_id 0"),
        (
            assignment(&first, json!({"content_reviewers": [ada["email"]], "judges": ["nobody@example.org"]})),
            "not_found",
            "nobody@",
        ),
        (assignment(&first, json!({"judges": [ada["email"]], "unassign": true})), "invalid_input", "not among"),
    ] {
        manager.refuses("assign_paper_reviewers", arguments, code, words);
    }
}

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
        assert_eq!((mails(&rex), mails(&rita)), (2, 1));
        let held =
            format!("select count(*) from event_paper_reviewing.content_reviewers where user_id = {}", rex["user_id"]);
        assert_eq!(stored(&held), count);

        let leaving = with(&giving(json!(rest), json!([rex["email"]])), json!({"unassign": true}));
        manager.ok("assign_paper_reviewers", leaving.clone());
        manager.changes_only("assign_paper_reviewers", leaving, &[]);
        assert_eq!((mails(&rex), stored(&held)), (3, json!(1)));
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
    assert_mentions(&assigned["warnings"], "lets Judy Judge, Rex, Jr. McReviewer read");
    for mut agent in [manager, Agent::of(&judy)] {
        let found = agent.ok("list_papers", with(&event, json!({"query": "rex"})));
        assert_eq!(found["papers"][0]["content_reviewers"], json!(["Judy Judge", "Rex, Jr. McReviewer"]));
    }
}
