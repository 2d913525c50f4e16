//! Surveys, as their organiser and those who answer go through them.

use crate::support::*;

fn event(kind: &str) -> Value {
    json!({"event_id": lab().fixture("event", json!({"type": kind, "timezone": "America/Chicago"}))["event_id"]})
}

fn create(manager: &mut Agent, event: &Value, more: Value) -> Value {
    let new = json!({"title": "Quick", "questions": [{"title": "Fine?", "type": "yes_no"}], "open": true});
    with(event, json!({"survey_id": manager.ok("create_survey", with(&with(event, new), more))["survey_id"]}))
}

fn yes(survey: &Value) -> Value {
    with(survey, json!({"answers": [{"question": "Fine?", "answer": "yes"}]}))
}

#[test]
fn a_survey_with_every_type_of_question_is_opened_answered_and_tallied() {
    let (event, mut manager) = (event("conference"), Agent::manager());
    let questions = json!([
        {"title": "Remarks", "type": "text", "description": "Be frank"},
        {"title": "Warmth", "type": "number", "min": -5, "max": 0, "required": true, "section": "Venue"},
        {"title": "Again?", "type": "yes_no", "section": "Venue"},
        {"title": "Hotel", "type": "single_choice", "choices": ["North", "Süd", "None"], "section": "Stay"},
        {"title": "Meals", "type": "multiple_choice", "choices": ["Lunch", "Tea; no cake", "Tea"], "section": "Stay"},
    ]);
    let survey = create(
        &mut manager,
        &event,
        json!({"title": "Feedback", "introduction": "Tell *us*", "questions": questions, "open": false}),
    );
    assert_eq!(manager.ok("list_surveys", event.clone())["surveys"][0]["state"], "not_open");
    let (ann, mut bob) = (account("Ann Ames"), Agent::of(&account("Bob Berg")));
    let mut agent = Agent::of(&ann);
    agent.fails("get_survey", survey.clone(), "not_found");

    let settings = json!({"survey_id": survey["survey_id"], "notifications_enabled": true, "start_notification_emails": [ann["email"]]});
    lab().fixture("survey_settings", settings);
    let started = ["event_surveys.surveys.start_dt", "event_surveys.surveys.start_notification_sent"];
    assert_mentions(
        &manager.changes_only("set_survey_open", with(&survey, json!({"open": true})), &started)["warnings"],
        "mailed",
    );
    assert_eq!(lab().mails_to(ann["email"].as_str().unwrap()).len(), 1);
    manager.changes_only("set_survey_open", with(&survey, json!({"open": true})), &[]);
    assert_eq!(manager.ok("get_survey_results", survey.clone())["total"], 0);

    assert_eq!(
        agent.ok("list_surveys", event.clone())["surveys"],
        json!([{"survey_id": survey["survey_id"], "title": "Feedback", "state": "open"}])
    );
    let shown = agent.ok("get_survey", survey.clone());
    // That release shows the introduction to those who answer as plain text.
    let introduction = if is_old_indico() { r"Tell \*us\*" } else { "Tell *us*" };
    assert_eq!(shown, with(&manager.ok("get_survey", survey.clone()), json!({"introduction": introduction})));
    assert_eq!(shown["questions"][1], with(&questions[1], json!({"number": 2})));
    let answers = json!([
        {"question": "remarks", "answer": "=Good\n- but cold"},
        {"question": "Warmth", "answer": -3},
        {"question": "Again?", "answer": false},
        {"question": "Hotel", "answer": "sud"},
        {"question": "Meals", "choices": ["Tea; no cake", "lunch"]},
    ]);
    let answering = with(&survey, json!({"answers": answers}));
    agent.ok("answer_survey", answering.clone());
    agent.refuses("answer_survey", answering.clone(), "conflict", "already answered");
    assert_eq!(agent.ok("list_surveys", event.clone())["surveys"], json!([{"title": "Feedback", "state": "answered"}]));
    bob.ok(
        "answer_survey",
        with(&survey, json!({"answers": [{"question": 2, "answer": 0}, {"question": 5, "answer": "Tea"}]})),
    );
    let of_ann = format!("from event_surveys.submissions s where s.user_id = {}", ann["user_id"]);
    assert_eq!(
        stored(&format!(
            "select (select count(*) from event_surveys.answers where submission_id = s.id and data::text in ('-3', 'false')) {of_ann}"
        )),
        2
    );

    let results = manager.ok("get_survey_results", survey.clone());
    assert_eq!(each(&results["tallies"], "answered"), json!([1, 2, 1, 1, 2]));
    assert_eq!((&results["tallies"][1]["mean"], &results["tallies"][1]["min"]), (&json!(-1.5), &json!(-3)));
    let counts =
        json!([null, null, {"No": 1}, {"North": 0, "Süd": 1, "None": 0}, {"Lunch": 1, "Tea; no cake": 1, "Tea": 1}]);
    assert_eq!(each(&results["tallies"], "counts"), counts);
    let row = results["submissions"].as_array().unwrap().iter().find(|row| row["email"] == ann["email"]).unwrap();
    assert_eq!(
        row["answers"],
        json!({"1": "=Good\n- but cold", "2": -3, "3": "No", "4": "Süd", "5": ["Lunch", "Tea; no cake"]})
    );
    let local = "to_char(submitted_dt at time zone 'UTC' at time zone 'America/Chicago', 'YYYY-MM-DD\"T\"HH24:MI')";
    assert_eq!(row["time"], stored(&format!("select {local} {of_ann}")));
    agent.fails("get_survey_results", survey.clone(), "forbidden");

    manager.changes_only("set_survey_open", with(&survey, json!({"open": false})), &["event_surveys.surveys.end_dt"]);
    Agent::of(&account("Lee Late")).refuses("answer_survey", answering, "conflict", "is closed");
    assert_eq!(
        manager.ok("set_survey_open", with(&survey, json!({"open": true})))["changed"]["state"],
        json!({"from": "closed", "to": "open"})
    );
}

#[test]
fn a_private_anonymous_survey_needs_its_link_and_takes_its_last_answer() {
    let (event, mut manager, mut agent) = (event("meeting"), Agent::manager(), Agent::of(&account("Ann Ames")));
    let survey = create(&mut manager, &event, json!({"anonymous": true, "private": true}));
    lab().fixture("survey_settings", json!({"survey_id": survey["survey_id"], "submission_limit": 1}));
    assert_eq!(agent.ok("list_surveys", event)["surveys"], json!([]));
    agent.refuses("answer_survey", yes(&survey), "not_found", "link_token");
    let token = stored(&format!("select uuid::text from event_surveys.surveys where id = {}", survey["survey_id"]));
    let linked = with(&survey, json!({"link_token": token}));
    assert_eq!(agent.ok("get_survey", linked.clone()), manager.ok("get_survey", survey.clone()));
    agent.ok("answer_survey", yes(&linked));
    create(&mut manager, &json!({"event_id": survey["event_id"]}), json!({"title": "Another"}));
    Agent::of(&account("Lee Late")).refuses("answer_survey", yes(&linked), "conflict", "is closed");
    let row = manager.ok("get_survey_results", survey.clone())["submissions"][0].clone();
    assert_eq!((&row["answers"], row.get("name"), row.get("email")), (&json!({"1": "Yes"}), None, None));
    manager.refuses("set_survey_open", with(&survey, json!({"open": true})), "conflict", "as many answers");
}

#[test]
fn bad_input_about_surveys_is_refused_and_writes_nothing() {
    let (event, mut manager) = (event("conference"), Agent::manager());
    let questions = json!([{"title": "Mark", "type": "number", "max": 5, "required": true}, {"title": "Why", "type": "text"}, {"title": "Why", "type": "single_choice", "choices": ["A"]}]);
    let survey = create(&mut manager, &event, json!({"questions": questions, "open": false}));
    manager.refuses("set_survey_open", with(&survey, json!({"open": false})), "conflict", "has not opened");
    for (question, words) in [
        (json!({"type": "single_choice"}), "they need some"),
        (json!({"type": "multiple_choice", "choices": ["A", "a"]}), "twice"),
        (json!({"type": "number", "min": 2, "max": 2}), "less than max"),
        (json!({"type": "text", "max": 2}), "number only"),
    ] {
        let new = json!({"title": "Bad", "questions": [with(&question, json!({"title": "Q"}))]});
        manager.refuses("create_survey", with(&event, new), "invalid_input", words);
    }
    manager.refuses(
        "create_survey",
        with(&event, json!({"title": "QUICK", "questions": questions})),
        "conflict",
        "exists already",
    );
    manager.refuses("get_survey_results", with(&event, json!({"survey_id": 0})), "not_found", "no survey 0");
    manager.ok("set_survey_open", with(&survey, json!({"open": true})));
    for (answers, words) in [
        (json!([]), "is empty"),
        (json!([{"question": 2, "answer": "x"}]), "need one: \"Mark\""),
        (json!([{"question": "Mark", "answer": "2.5"}]), "not a whole number"),
        (json!([{"question": "Mark", "answer": 1}, {"question": 1, "answer": 2}]), "twice"),
        (json!([{"question": "Why", "answer": "A"}]), "Give its number"),
        (json!([{"question": 3, "answer": "B"}]), "not one of the choices"),
    ] {
        manager.refuses("answer_survey", with(&survey, json!({"answers": answers})), "invalid_input", words);
    }
    lab().fixture("feature_off", with(&event, json!({"feature": "surveys"})));
    for (tool, arguments) in
        [("list_surveys", event), ("get_survey_results", survey.clone()), ("answer_survey", yes(&survey))]
    {
        manager.refuses(tool, arguments, "disabled", "Surveys");
    }
}
