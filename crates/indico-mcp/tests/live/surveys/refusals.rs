//! Bad input about surveys is refused and writes nothing.

use super::{create, event, yes};
use crate::support::*;

#[test]
fn a_survey_with_a_bad_question_is_not_created() {
    let (event, mut manager) = (event("conference"), Agent::manager());
    for (question, named) in [
        (json!({"type": "single_choice"}), "choices"),
        (json!({"type": "multiple_choice", "choices": ["A", "a"]}), "choices"),
        (json!({"type": "number", "min": 2, "max": 2}), "min"),
        (json!({"type": "text", "max": 2}), "max"),
    ] {
        let new = json!({"title": "Bad", "questions": [with(&question, json!({"title": "Q"}))]});
        manager.refuses("create_survey", with(&event, new), "invalid_input", named);
    }
}

#[test]
fn a_second_survey_of_one_title_closing_an_unopened_one_and_an_unknown_id_are_refused() {
    let (event, mut manager) = (event("conference"), Agent::manager());
    let survey = create(&mut manager, &event, json!({"open": false}));
    let twin = json!({"title": "QUICK", "questions": [{"title": "Why", "type": "text"}]});
    manager.refuses("create_survey", with(&event, twin), "conflict", &format!("survey_id {}", survey["survey_id"]));
    manager.refusal("set_survey_open", with(&survey, json!({"open": false})), "conflict");
    manager.refuses("get_survey_results", with(&event, json!({"survey_id": 0})), "not_found", "survey 0");
}

#[test]
fn a_bad_answer_submits_nothing() {
    let mut manager = Agent::manager();
    let questions = json!([
        {"title": "Mark", "type": "number", "max": 5, "required": true},
        {"title": "Why", "type": "text"},
        {"title": "Why", "type": "single_choice", "choices": ["A"]},
    ]);
    let survey = create(&mut manager, &event("conference"), json!({"questions": questions}));
    for (answers, named) in [
        (json!([]), "answers"),
        (json!([{"question": 2, "answer": "x"}]), "\"Mark\""),
        (json!([{"question": "Mark", "answer": "2.5"}]), "2.5"),
        (json!([{"question": "Mark", "answer": 1}, {"question": 1, "answer": 2}]), "Mark:"),
        (json!([{"question": "Why", "answer": "A"}]), "3 \"Why\""),
        (json!([{"question": 3, "answer": "B"}]), "\"B\""),
    ] {
        manager.refuses("answer_survey", with(&survey, json!({"answers": answers})), "invalid_input", named);
    }
}

#[test]
fn with_the_feature_off_no_survey_is_read_or_answered() {
    let (event, mut manager) = (event("conference"), Agent::manager());
    let survey = create(&mut manager, &event, json!({}));
    lab().fixture("feature_off", with(&event, json!({"feature": "surveys"})));
    for (tool, arguments) in
        [("list_surveys", event), ("get_survey_results", survey.clone()), ("answer_survey", yes(&survey))]
    {
        manager.refuses(tool, arguments, "disabled", "surveys");
    }
}
