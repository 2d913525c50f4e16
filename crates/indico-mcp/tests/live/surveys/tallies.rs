//! A survey with every type of question, which Ann and Bob have answered.

use std::sync::LazyLock;

use super::{create, event};
use crate::support::*;

fn questions() -> Value {
    json!([
        {"title": "Remarks", "type": "text", "description": "Be frank"},
        {"title": "Warmth", "type": "number", "min": -5, "max": 0, "required": true, "section": "Venue"},
        {"title": "Again?", "type": "yes_no", "section": "Venue"},
        {"title": "Hotel", "type": "single_choice", "choices": ["North", "Süd", "None"], "section": "Stay"},
        {"title": "Meals", "type": "multiple_choice", "choices": ["Lunch", "Tea; no cake", "Tea"], "section": "Stay"},
    ])
}

fn anns_answers() -> Value {
    json!({"answers": [
        {"question": "remarks", "answer": "=Good\n- but cold"},
        {"question": "Warmth", "answer": -3},
        {"question": "Again?", "answer": false},
        {"question": "Hotel", "answer": "sud"},
        {"question": "Meals", "choices": ["Tea; no cake", "lunch"]},
    ]})
}

/// The survey, and Ann.
static ANSWERED: LazyLock<(Value, Value)> = LazyLock::new(|| {
    let new = json!({"title": "Feedback", "introduction": "Tell *us*", "questions": questions()});
    let (survey, ann) = (create(&mut Agent::manager(), &event("conference"), new), account("Ann Ames"));
    Agent::of(&ann).ok("answer_survey", with(&survey, anns_answers()));
    let bobs = json!({"answers": [{"question": 2, "answer": 0}, {"question": 5, "answer": "Tea"}]});
    Agent::of(&account("Bob Berg")).ok("answer_survey", with(&survey, bobs));
    (survey, ann)
});

#[test]
fn those_who_answer_read_the_same_survey_as_its_manager() {
    let survey = &ANSWERED.0;
    let shown = Agent::of(&account("Cy Cole")).ok("get_survey", survey.clone());
    // That release shows the introduction to those who answer as plain text.
    let introduction = if is_old_indico() { r"Tell \*us\*" } else { "Tell *us*" };
    let managed = super::as_answered(Agent::manager().ok("get_survey", survey.clone()), &shown);
    assert_eq!(shown, with(&managed, json!({"introduction": introduction})));
    assert_eq!(shown["questions"][1], with(&questions()[1], json!({"number": 2})));
}

#[test]
fn someone_who_has_answered_can_neither_answer_again_nor_read_the_results() {
    let (survey, mut agent) = (&ANSWERED.0, Agent::of(&ANSWERED.1));
    agent.refuses("answer_survey", with(survey, anns_answers()), "conflict", "answered");
    let listed = agent.ok("list_surveys", json!({"event_id": survey["event_id"]}));
    assert_eq!(listed["surveys"], json!([{"title": "Feedback", "state": "answered"}]));
    agent.fails("get_survey_results", survey.clone(), "forbidden");
}

#[test]
fn each_question_is_tallied_by_its_type() {
    let tallies = &Agent::manager().ok("get_survey_results", ANSWERED.0.clone())["tallies"];
    assert_eq!(each(tallies, "answered"), json!([1, 2, 1, 1, 2]));
    assert_eq!((&tallies[1]["mean"], &tallies[1]["min"]), (&json!(-1.5), &json!(-3)));
    let counts =
        json!([null, null, {"No": 1}, {"North": 0, "Süd": 1, "None": 0}, {"Lunch": 1, "Tea; no cake": 1, "Tea": 1}]);
    assert_eq!(each(tallies, "counts"), counts);
}

#[test]
fn a_submission_is_stored_and_read_back_with_its_local_time() {
    let (survey, ann) = &*ANSWERED;
    let of_ann = format!("from event_surveys.submissions s where s.user_id = {}", ann["user_id"]);
    let typed =
        "select count(*) from event_surveys.answers where submission_id = s.id and data::text in ('-3', 'false')";
    assert_eq!(stored(&format!("select ({typed}) {of_ann}")), 2);

    let results = Agent::manager().ok("get_survey_results", survey.clone());
    let row = results["submissions"].as_array().unwrap().iter().find(|row| row["email"] == ann["email"]).unwrap();
    assert_eq!(
        row["answers"],
        json!({"1": "=Good\n- but cold", "2": -3, "3": "No", "4": "Süd", "5": ["Lunch", "Tea; no cake"]})
    );
    let local = "to_char(submitted_dt at time zone 'UTC' at time zone 'America/Chicago', 'YYYY-MM-DD\"T\"HH24:MI')";
    assert_eq!(row["time"], stored(&format!("select {local} {of_ann}")));
}
