//! Surveys, reviews and registration forms take the same questions and answers, in either spelling.

use crate::support::*;

const MEALS: [&str; 3] = ["Lunch", "Tea; no cake", "Tea"];

fn event() -> Value {
    json!({"event_id": lab().fixture("event", json!({"type": "conference"}))["event_id"]})
}

fn survey(questions: Value) -> Value {
    let event = event();
    let new = with(&event, json!({"title": "Poll", "questions": questions, "open": true}));
    with(&event, json!({"survey_id": Agent::manager().ok("create_survey", new)["survey_id"]}))
}

fn form(questions: Value) -> Value {
    let event = event();
    let new = with(&event, json!({"title": "Form", "questions": questions, "open": true}));
    with(&event, json!({"form_id": Agent::manager().ok("create_registration_form", new)["form_id"]}))
}

fn answering(target: &Value, answers: Value) -> Value {
    with(target, json!({"answers": answers}))
}

/// One value for each question in Indico's database, which `i` names in `value`.
fn of_survey_questions(survey: &Value, value: &str) -> Value {
    stored(&format!(
        "select jsonb_agg({value} order by i.id) from event_surveys.items i where i.survey_id = {} and i.field_type is not null",
        survey["survey_id"]
    ))
}

fn of_form_questions(form: &Value, value: &str) -> Value {
    stored(&format!(
        "select jsonb_agg({value} order by i.id) from event_registration.form_items i
         where i.registration_form_id = {} and i.input_type is not null and i.personal_data_type is null",
        form["form_id"]
    ))
}

/// The only submission, with captions in place of the ids of choices.
fn survey_answers(survey: &Value) -> Value {
    let answer = "(select coalesce((select jsonb_agg(o->'option' order by o->>'option')
                                    from jsonb_array_elements(i.field_data->'options') o where a.data ? (o->>'id')), a.data)
                   from event_surveys.answers a where a.question_id = i.id)";
    of_survey_questions(survey, answer)
}

fn form_answers(form: &Value) -> Value {
    let answer = "(select coalesce((select jsonb_agg(c.value order by c.value) from jsonb_each(i.data->'captions') c
                                    where d.data ? c.key), d.data)
                   from event_registration.registration_data d
                   join event_registration.form_field_data v on v.id = d.field_data_id where v.field_id = i.id)";
    of_form_questions(form, answer)
}

#[test]
fn either_name_of_a_type_makes_the_same_question() {
    let questions = json!([
        {"title": "A"},
        {"title": "B", "type": "textarea"},
        {"title": "C", "type": "yes_no"},
        {"title": "D", "type": "bool"},
        {"title": "E", "type": "multiple_choice", "choices": MEALS},
        {"title": "F", "type": "multi_choice", "choices": MEALS},
    ]);
    assert_eq!(
        of_survey_questions(&survey(questions.clone()), "i.field_type"),
        json!(["text", "text", "bool", "bool", "multiselect", "multiselect"])
    );
    assert_eq!(
        of_form_questions(&form(questions), "i.input_type"),
        json!(["text", "textarea", "bool", "bool", "multi_choice", "multi_choice"])
    );
}

#[test]
fn a_survey_and_a_form_take_the_same_answers_under_either_keys() {
    let questions = json!([
        {"title": "Nights", "type": "number"},
        {"title": "Student", "type": "yes_no"},
        {"title": "Meals", "type": "multiple_choice", "choices": MEALS},
        {"title": "Extras", "type": "multiple_choice", "choices": MEALS},
    ]);
    let answers = json!([
        {"question": "nights", "answer": 2.0},
        {"field": "Student", "value": "oui"},
        {"field": "Meals", "value": "Tea; no cake; lunch"},
        {"question": "Extras", "choices": ["Tea", "Tea; no cake"]},
    ]);
    let (survey, form, mut agent) = (survey(questions.clone()), form(questions), Agent::of(&account("Ann Ames")));
    agent.ok("answer_survey", answering(&survey, answers.clone()));
    agent.ok("register", answering(&form, answers));
    let expected = json!([2, true, ["Lunch", "Tea; no cake"], ["Tea", "Tea; no cake"]]);
    assert_eq!((survey_answers(&survey), form_answers(&form)), (expected.clone(), expected));
}

#[test]
fn a_review_takes_the_keys_of_a_registration() {
    let (event, rex, mut manager) = (event(), account("Rex Reviewer"), Agent::manager());
    manager.ok("set_call_for_abstracts", with(&event, json!({"open": true, "rating_questions": ["Novelty"]})));
    let track = manager.ok("create_track", with(&event, json!({"title": "Sensors", "reviewers": [rex["email"]]})));
    let new = json!({"title": "Muons", "description": "Heavy.", "track_ids": [track["track_id"]]});
    let id = Agent::of(&account("Ann Ames")).ok("submit_abstract", with(&event, new))["abstract_id"].clone();
    let review = json!({"abstract_id": id, "action": "accept", "answers": [{"field": "novelty", "value": "4"}]});
    Agent::of(&rex).ok("review_abstract", with(&event, review));
    let rating = format!(
        "select value from event_abstracts.abstract_review_ratings
         join event_abstracts.abstract_reviews r on r.id = review_id where r.abstract_id = {id}"
    );
    assert_eq!(stored(&rating), 4);
}

#[test]
fn the_questions_that_a_survey_shows_make_another_survey_or_a_form() {
    let first = survey(json!([
        {"title": "Mark", "type": "number", "min": 1, "max": 5, "required": true, "description": "Be *fair*", "section": "Venue"},
        {"title": "Meals", "type": "multiple_choice", "choices": MEALS, "max": 2, "required": true, "section": "Stay"},
    ]));
    let shown = Agent::manager().ok("get_survey", first)["questions"].clone();
    let in_survey = "jsonb_build_array(i.description, i.is_required, i.field_data->'min_value',
        coalesce(i.field_data->'max_value', i.field_data->'max_choices'), (select title from event_surveys.items where id = i.parent_id))";
    let in_form = "jsonb_build_array(i.description, i.is_required, i.data->'min_value',
        coalesce(i.data->'max_value', i.data->'max_choices'), (select title from event_registration.form_items where id = i.parent_id))";
    let expected = json!([["Be *fair*", true, 1, 5, "Venue"], ["", true, null, 2, "Stay"]]);
    assert_eq!(of_survey_questions(&survey(shown.clone()), in_survey), expected);
    assert_eq!(of_form_questions(&form(shown), in_form), expected);
}

#[test]
fn a_repeated_title_is_answered_as_a_result_shows_it() {
    let (survey, mut agent) = (survey(json!([{"title": "Why"}, {"title": "Why"}])), Agent::of(&account("Ann Ames")));
    let numbered = json!([{"question": 1, "answer": "Because"}, {"question": "#2", "answer": "Why not"}]);
    let preview =
        agent.changes_only("answer_survey", with(&answering(&survey, numbered), json!({"dry_run": true})), &[]);
    let shown = &preview["changed"]["answers"]["to"];
    assert_eq!(shown, &json!({"Why": "Because", "Why (2)": "Why not"}));
    let titled = shown.as_object().unwrap().iter().map(|(title, answer)| json!({"question": title, "answer": answer}));
    agent.ok("answer_survey", answering(&survey, titled.collect()));
    assert_eq!(survey_answers(&survey), json!(["Because", "Why not"]));
}

#[test]
fn a_field_is_answered_by_the_number_that_the_preview_shows() {
    let (form, mut agent) = (form(json!([{"title": "Badge"}])), Agent::of(&account("Ann Ames")));
    let fields = agent.ok("register", with(&form, json!({"dry_run": true})))["fields"].clone();
    let badge = fields.as_array().unwrap().iter().find(|field| field["field"] == "Badge").unwrap();
    agent.ok("register", answering(&form, json!([{"question": badge["number"], "answer": "Annie"}])));
    assert_eq!(form_answers(&form), json!(["Annie"]));
}

#[test]
fn a_survey_and_a_form_refuse_the_same_answers() {
    let questions = json!([
        {"title": "Name"},
        {"title": "Parts", "type": "multiple_choice", "choices": ["A", "B", "C", "A; B"]},
        {"title": "2"},
    ]);
    let (survey, form, mut agent) = (survey(questions.clone()), form(questions), Agent::of(&account("Ann Ames")));
    for (answer, words) in [
        (json!({"question": "Parts", "answer": "A; B; C"}), "one by one, in choices"),
        (json!({"question": "Parts", "answer": "A; B; D"}), "\"D\" is not one of the choices"),
        (json!({"question": "2", "answer": "A"}), "Give its number"),
        (json!({"question": "Whole", "answer": "A"}), "no question \"Whole\""),
        (json!({"question": "Parts", "field": "Parts", "answer": "A"}), "question"),
        (json!({"answer": "A"}), "question"),
    ] {
        agent.refuses("answer_survey", answering(&survey, json!([answer])), "invalid_input", words);
        agent.refuses("register", answering(&form, json!([answer])), "invalid_input", words);
    }
}

#[test]
fn a_question_that_indicos_form_cannot_hold_is_refused() {
    let event = event();
    for (tool, question, words) in [
        ("create_survey", json!({"type": "date"}), "no type date"),
        ("create_survey", json!({"type": "checkbox"}), "no type checkbox"),
        ("create_survey", json!({"type": "multi_choice", "choices": MEALS, "min": 1}), "required"),
        ("create_registration_form", json!({"type": "multi_choice", "choices": MEALS, "min": 1}), "only a number"),
        ("create_registration_form", json!({"type": "number", "min": -1}), "at least 0"),
    ] {
        let new = json!({"title": "New", "questions": [with(&question, json!({"title": "Q"}))]});
        Agent::manager().refuses(tool, with(&event, new), "invalid_input", words);
    }
}

#[test]
fn indicos_complaint_names_a_field_by_its_title() {
    let (form, mut agent) = (form(json!([{"title": "Deputy"}])), Agent::of(&account("Ann Ames")));
    lab().sql(&format!(
        "update event_registration.form_items set input_type = 'email', data = '{{}}'
         where registration_form_id = {} and title = 'Deputy' returning id",
        form["form_id"]
    ));
    // Only Indico knows that this domain is reserved.
    let answers = json!([{"question": "Deputy", "answer": "bo@host.invalid"}]);
    agent.refuses("register", answering(&form, answers), "rejected", "Deputy: ");
}

#[test]
fn a_limit_on_an_optional_multiple_choice_is_refused_before_the_survey_exists() {
    let questions = json!([{"title": "Meals", "type": "multiple_choice", "choices": MEALS, "max": 2}]);
    let new = with(&event(), json!({"title": "Poll", "questions": questions}));
    Agent::manager().refuses("create_survey", new, "invalid_input", "required");
}
