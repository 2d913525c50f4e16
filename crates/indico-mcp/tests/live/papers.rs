//! Peer review of papers, as its organiser, an author, reviewers and a judge go through it.

mod assigning;
mod reading;
mod reviewing;
mod submitting;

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
    let (ada, mut manager) = (account("Ada Author"), Agent::manager());
    let contents = json!({"unscheduled": [{"title": "First"}, {"title": "Second"}], "reader_ids": [ada["user_id"]]});
    let made = lab().fixture("event", with(&header, contents));
    lab().fixture("speaker_of_every_talk", json!({"event_id": made["event_id"], "user_id": ada["user_id"]}));
    let event = json!({"event_id": made["event_id"]});
    let [first, second] = ["First", "Second"]
        .map(|title| with(&event, json!({"contribution_id": made["talks"][title]["contribution_id"]})));
    manager.ok("set_call_for_papers", with(&event, json!({"open": true, "rating_questions": ["Rigour"]})));
    let files =
        [("draft.txt", "Muons are heavy."), ("final.txt", "Muons are unstable."), ("a.tex", "%"), ("empty.txt", "")];
    let (author, _folder) = Agent::uploading(ada["token"].as_str().unwrap(), &files);
    Conference { event, first, second, ada, author, manager, _folder }
}

impl Conference {
    /// Submits "First" and gives its new reviewer and judge.
    fn put_under_review(&mut self) -> (Value, Value) {
        let (rex, judy) = (account("Rex Reviewer"), account("Judy Judge"));
        let submitted = self.author.ok("submit_paper", with(&self.first, json!({"file_paths": ["draft.txt"]})));
        assert_eq!(submitted["revision"], 1);
        let team = json!({"content_reviewers": [rex["email"]], "judges": [judy["email"]]});
        self.manager.ok("assign_paper_reviewers", assignment(&self.first, team));
        (rex, judy)
    }
}

fn assignment(paper: &Value, people: Value) -> Value {
    with(&json!({"event_id": paper["event_id"], "contribution_ids": [paper["contribution_id"]]}), people)
}
