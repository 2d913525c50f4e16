//! A call that uses every option, where each edit must change only what it names.

use super::{conference, judgment, submit};
use crate::support::*;

/// Rex reviews "Sensors" and Cora convenes it.
struct Elaborate {
    event: Value,
    sensors: Value,
    software: Value,
    rex: Value,
    cora: Value,
}

impl Elaborate {
    fn new() -> Self {
        let ((event, _), mut manager) = (conference(), Agent::manager());
        let (rex, cora) = (account("Rex Reviewer"), account("Cora Convener"));
        let schedule = json!({"start": "2020-01-10T09:00", "end": "2036-07-01T12:00", "rating_questions": ["Novelty"]});
        manager.ok("set_call_for_abstracts", with(&event, schedule));
        lab().fixture("elaborate_call_for_abstracts", event.clone());
        let staffed = json!({"title": "Sensors", "reviewers": [rex["email"]], "conveners": [cora["email"]]});
        let [sensors, software] = [staffed, json!({"title": "Software"})]
            .map(|track| manager.ok("create_track", with(&event, track))["track_id"].take());
        Self { event, sensors, software, rex, cora }
    }

    /// An abstract in "Sensors", and its twin in both tracks.
    fn twins(&self) -> [Value; 2] {
        let mut author = Agent::of(&account("Ada Author"));
        let new =
            json!({"title": "Twin", "type": "poster", "answers": [{"question": "Career level", "answer": "student"}]});
        [json!([self.sensors]), json!([self.sensors, self.software])]
            .map(|tracks| submit(&mut author, &self.event, with(&new, json!({"track_ids": tracks}))))
    }
}

#[test]
fn an_edit_of_the_call_changes_only_what_it_names() {
    let (Elaborate { event, software, rex, .. }, mut manager) = (Elaborate::new(), Agent::manager());
    let mut set = |change, expected| manager.changes_only("set_call_for_abstracts", with(&event, change), &[expected]);
    let later = set(json!({"end": "2036-12-01T12:00", "rating_questions": ["novelty"]}), "settings.value");
    assert_eq!(later["changed"], json!({"end": {"from": "2036-07-01T12:00", "to": "2036-12-01T12:00"}}));
    let settings = format!("select value from events.settings where event_id = {}", event["event_id"]);
    assert_eq!(
        ["start_dt", "end_dt"].map(|name| stored(&format!("{settings} and module = 'abstracts' and name = '{name}'"))),
        ["2020-01-10T15:00:00+00:00", "2036-12-01T18:00:00+00:00"]
    );
    let in_software = json!([{"email": rex["email"], "track_id": software}]);
    set(json!({"add_reviewers": in_software}), "+track_principals");
    set(json!({"remove_reviewers": in_software}), "-track_principals");
}

#[test]
fn an_author_submits_every_field_reads_it_back_and_comments() {
    let (Elaborate { event, sensors, .. }, ada) = (Elaborate::new(), account("Ada Author"));
    let (mut author, _folder) = Agent::uploading(ada["token"].as_str().unwrap(), &[("plot.txt", "A plot")]);
    let persons = json!([{"last_name": "Ames"}, {"first_name": "Bo", "last_name": "Berg", "speaker": false, "author_type": "secondary"}]);
    let new = json!({"title": "Full", "description": "Text", "track_ids": [sensors], "type": "poster", "comment": "Late", "file_paths": ["plot.txt"], "persons": persons});
    author.refuses("submit_abstract", with(&event, new.clone()), "invalid_input", "\"Career level\"");
    let answered = with(&new, json!({"answers": [{"question": "Career level", "answer": "student"}]}));
    let full = submit(&mut author, &event, answered);

    let shown = author.ok("get_abstract", full.clone());
    assert_eq!(
        json!([shown["answers"], shown["submission_comment"], shown["type"]]),
        json!([{"Career level": "Student"}, "Late", "Poster"])
    );
    assert_eq!(each(&shown["persons"], "author_type"), json!(["primary", "secondary"]));
    assert_eq!(each(&shown["persons"], "speaker"), json!([true, false]));
    assert_mentions(author.ok("read_material", json!({"url": shown["files"][0]})), "A plot");

    let comment = with(&full, json!({"text": "Hi"}));
    author.refuses(
        "comment_abstract",
        with(&comment, json!({"visibility": "judges"})),
        "invalid_input",
        "contributors",
    );
    author.changes_only("comment_abstract", comment, &["+event_abstracts.abstract_comments"]);
}

#[test]
fn an_edit_of_a_review_keeps_the_rest_of_it() {
    let call = Elaborate::new();
    let ([first, twin], mut reviewer) = (call.twins(), Agent::of(&call.rex));
    let answers = json!([{"question": "Novelty", "answer": 0}, {"question": "On topic", "answer": false}, {"question": "Summary", "answer": "Fine"}]);
    let merge =
        json!({"action": "merge", "other_abstract_id": twin["abstract_id"], "answers": answers, "comment": "Twins"});
    let review = reviewer.ok("review_abstract", with(&first, merge));
    assert_eq!(review["answers"], json!({"Novelty": 0, "On topic": "No", "Summary": "Fine"}));

    let mut edit = |change, column| {
        let columns = [column, "event_abstracts.abstract_reviews.modified_dt"];
        reviewer.changes_only("review_abstract", with(&first, change), &columns)
    };
    let reworded = edit(json!({"comment": "Alike"}), "event_abstracts.abstract_reviews.comment");
    assert_eq!(reworded["changed"], json!({"comment": {"from": "Twins", "to": "Alike"}}));
    edit(json!({"answers": [{"question": "Novelty", "answer": 2}]}), "event_abstracts.abstract_review_ratings.value");
    let elsewhere = json!({"action": "change_tracks", "proposed_track_ids": [call.software]});
    assert_eq!(reviewer.ok("review_abstract", with(&first, elsewhere))["action"], "change_tracks");
}

#[test]
fn of_two_twins_one_is_marked_as_duplicate_and_a_convener_accepts_the_other() {
    let (call, mut manager) = (Elaborate::new(), Agent::manager());
    let ([first, twin], accept) = (call.twins(), json!({"action": "accept"}));
    let in_two_tracks = manager.changes_only("judge_abstracts", judgment(&twin, accept.clone()), &[]);
    assert_mentions(&in_two_tracks["skipped"][0]["reason"], "track_id");
    let duplicate = judgment(&twin, json!({"action": "mark_as_duplicate", "other_abstract_id": first["abstract_id"]}));
    let judged = ["duplicate_of_id", "judge_id", "judgment_dt", "state"]
        .map(|column| format!("event_abstracts.abstracts.{column}"));
    manager.changes_only("judge_abstracts", duplicate, &judged.each_ref().map(String::as_str));

    let id = first["abstract_id"].to_string();
    Agent::of(&call.rex).refuses("judge_abstracts", judgment(&first, accept.clone()), "forbidden", &id);
    let as_oral = judgment(&first, with(&accept, json!({"track_id": call.sensors, "type": "oral"})));
    let talk = &Agent::of(&call.cora).ok("judge_abstracts", as_oral)["judged"][0]["contribution_id"];
    let kind = "select t.name from events.contribution_types t join events.contributions c on c.type_id = t.id";
    assert_eq!(stored(&format!("{kind} where c.id = {talk}")), "Oral");
}
