//! Changing the questions of surveys and reviews that have answers.

use crate::support::*;

const ITEMS: &str = "event_surveys.items";

fn agent(facts: &Value, who: &str) -> Agent {
    Agent::with(&[("INDICO_TOKEN", facts[format!("{who}_token")].as_str().unwrap())])
}

/// The organiser has answered yes and "Lunch".
fn answered_survey() -> (Value, Value, Agent) {
    let facts = lab().fixture("filled_survey_scene", json!({}));
    let (survey, organiser) =
        (json!({"event_id": facts["event"], "survey_id": facts["survey"]}), agent(&facts, "organiser"));
    (facts, survey, organiser)
}

#[test]
fn a_typo_in_a_review_question_is_fixed_and_its_ratings_stay() {
    for (fixture, tool, title, table) in [
        ("abstracts_scene", "set_call_for_abstracts", "Novelty", "event_abstracts.abstract_review_questions"),
        ("papers_scene", "set_call_for_papers", "Rigour", "event_paper_reviewing.review_questions"),
    ] {
        let facts = lab().fixture(fixture, json!({}));
        let mut organiser = agent(&facts, "organiser");
        let change = |edit| json!({"event_id": facts["event"], "change_questions": [edit]});
        organiser.is_undone_exactly(
            tool,
            change(json!({"question": 1, "description": "Be fair", "required": true})),
            false,
        );
        let fix = with(&change(json!({"question": title, "title": "Merit"})), json!({"rating_questions": ["Merit"]}));
        let result = organiser.changes_only(tool, fix, &[&format!("{table}.title")]);
        assert_eq!(result["review_questions"], json!(["Merit"]));
        organiser.refuses(tool, change(json!({"question": title, "title": "X"})), "invalid_input", "Merit");
        organiser.ok(tool, change(json!({"question": 1, "title": "Worth"})));
        organiser.cannot_undo(&result, &facts["event"], &["Worth"]);
    }
}

#[test]
fn a_survey_keeps_its_answers_and_all_that_an_edit_does_not_name() {
    let (_, survey, mut organiser) = answered_survey();
    let mut only = |change, column: &str| organiser.changes_only("update_survey", with(&survey, change), &[column]);
    only(json!({"title": "Your view"}), "event_surveys.surveys.title");
    only(json!({"anonymous": true}), "event_surveys.surveys.anonymous");
    only(json!({"change_questions": [{"question": "meals", "title": "Your meals"}]}), &format!("{ITEMS}.title"));
    let choices =
        json!({"question": 2, "rename_choices": [{"from": "Lunch", "to": "Brunch"}], "add_choices": ["Supper"]});
    let result = only(json!({"change_questions": [choices]}), &format!("{ITEMS}.field_data"));
    assert_eq!(result["changed"]["question 2 choices"]["to"], json!(["Brunch", "Tea", "Supper"]));
    let results = organiser.ok("get_survey_results", survey.clone());
    assert_mentions(&results["submissions"], "Brunch");

    let optional =
        with(&survey, json!({"change_questions": [{"question": 2, "required": false, "description": "Any"}]}));
    let [result, _] = organiser.is_undone_exactly("update_survey", optional, false);
    assert_eq!(result["changed"]["question 2 min"]["from"], 1);
    lab().fixture("survey_settings", json!({"survey_id": survey["survey_id"], "require_user": false}));
    let named = with(&survey, json!({"anonymous": false, "introduction": "Hello"}));
    let [_, undone] = organiser.is_undone_exactly("update_survey", named, true);
    assert_mentions(undone, "signing in");
    organiser.refuses(
        "update_survey",
        with(&survey, json!({"survey_id": 1_999_999, "title": "X"})),
        "not_found",
        "list_surveys",
    );
}

#[test]
fn new_questions_join_their_section_and_go_again_until_they_are_answered() {
    let (facts, survey, mut organiser) = answered_survey();
    let new = json!([
        {"title": "Hall", "type": "number", "min": 0, "max": 5, "section": "Venue"},
        {"title": "Diet", "type": "single_choice", "choices": ["Any", "Vegan"], "section": "food", "required": true},
        {"title": "Recipe", "section": "Food"},
        {"title": "Remarks"},
    ]);
    let add = with(&survey, json!({"add_questions": new, "private": false}));
    organiser.is_undone_exactly("update_survey", add.clone(), false);
    let added = organiser.ok("update_survey", add.clone());
    let questions = organiser.ok("get_survey", survey.clone())["questions"].take();
    assert_eq!(each(&questions, "title"), json!(["Again?", "Meals", "Diet", "Recipe", "Hall", "Remarks"]));
    assert_eq!(each(&questions, "required"), json!([false, true, true, false, false, false]));
    organiser.refuses("update_survey", add, "conflict", "already");

    let supper = with(&survey, json!({"change_questions": [{"question": "Meals", "add_choices": ["Supper"]}]}));
    let widened = organiser.ok("update_survey", supper);
    let answers = json!([{"question": "Meals", "choices": ["Supper"]}, {"question": "Diet", "answer": "Vegan"}]);
    agent(&facts, "guest").ok("answer_survey", with(&survey, json!({"answers": answers})));
    organiser.cannot_undo(&widened, &facts["event"], &["Supper"]);
    organiser.cannot_undo(&added, &facts["event"], &["Diet", "answers"]);
}

#[test]
fn removing_a_question_is_deleting() {
    let (facts, survey, mut organiser) = answered_survey();
    let remove = with(&survey, json!({"remove_questions": ["Again?"]}));
    organiser.refuses("update_survey", remove.clone(), "disabled", "Again? with 1 answer");
    let token = facts["organiser_token"].as_str().unwrap();
    let mut deleter = Agent::with(&[("INDICO_TOKEN", token), ("INDICO_ALLOW_DELETE", "1")]);
    let result = deleter.changes_only("update_survey", remove, &["-event_surveys.answers", &format!("-{ITEMS}")]);
    assert_eq!((&result["deleted_answers"], &result["change_id"]), (&json!(1), &Value::Null));
    assert_eq!(each(&organiser.ok("get_survey", survey)["questions"], "title"), json!(["Meals"]));
}
