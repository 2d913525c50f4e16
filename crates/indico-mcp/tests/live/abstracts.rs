//! The call for abstracts, as its organiser, authors, reviewers and conveners go through it.

mod correcting;
mod elaborate;
mod in_french;
mod judging;
mod reading;
mod refusals;
mod setting_up;

use crate::support::*;

/// A conference in Chicago with the session "Main".
fn conference() -> (Value, Value) {
    let event = lab().fixture("event", json!({"timezone": "America/Chicago", "sessions": [{"title": "Main"}]}));
    (json!({"event_id": event["event_id"]}), event["sessions"]["Main"]["session_id"].clone())
}

fn submit(author: &mut Agent, event: &Value, more: Value) -> Value {
    let new = with(&with(event, json!({"description": "Text"})), more);
    with(event, json!({"abstract_id": author.ok("submit_abstract", new)["abstract_id"]}))
}

/// An open call with the questions "Novelty" and "Clarity". Rex reviews "Sensors"; nobody reviews "Software".
struct Call {
    event: Value,
    session: Value,
    sensors: Value,
    software: Value,
    ada: Value,
    rex: Value,
}

impl Call {
    fn open() -> Self {
        let ((event, session), mut manager) = (conference(), Agent::manager());
        let (ada, rex) = (account("Ada Author"), account("Rex Reviewer"));
        let opening = json!({"open": true, "rating_questions": ["Novelty", "Clarity"], "set_up_mail": true});
        manager.ok("set_call_for_abstracts", with(&event, opening));
        let [sensors, software] =
            [json!({"title": "Sensors", "code": "S", "reviewers": [rex["email"]]}), json!({"title": "Software"})]
                .map(|track| manager.ok("create_track", with(&event, track))["track_id"].take());
        Self { event, session, sensors, software, ada, rex }
    }

    /// An abstract by Ada.
    fn submit(&self, title: &str, description: &str, track: &Value) -> Value {
        let new = json!({"title": title, "description": description, "track_ids": [track]});
        submit(&mut Agent::of(&self.ada), &self.event, new)
    }

    fn review(&self, which: &Value, novelty: u8, clarity: u8) {
        let answers = json!([{"question": "novelty", "answer": novelty}, {"question": 2, "answer": clarity}]);
        let review = json!({"action": "accept", "answers": answers, "comment": "Secret"});
        Agent::of(&self.rex).ok("review_abstract", with(which, review));
    }
}

/// The arguments of `judge_abstracts` for one abstract.
fn judgment(which: &Value, more: Value) -> Value {
    with(&json!({"event_id": which["event_id"], "abstract_ids": [which["abstract_id"]]}), more)
}
