//! Surveys, as their organiser and those who answer go through them.

use crate::support::*;

fn event(kind: &str) -> Value {
    json!({"event_id": lab().fixture("event", json!({"type": kind, "timezone": "America/Chicago"}))["event_id"]})
}

fn create(manager: &mut Agent, event: &Value, more: Value) -> Value {
    let new = json!({"title": "Quick", "questions": [{"title": "Fine?", "type": "yes_no"}], "open": true});
    with(event, json!({"survey_id": manager.ok("create_survey", with(&with(event, new), more))["survey_id"]}))
}

/// A manager's reading of a survey, as someone who answers it gets it. On a French site they have the page's notice.
fn as_answered(mut managed: Value, shown: &Value) -> Value {
    if lab().is_real_site() {
        let anonymous = managed.as_object_mut().unwrap().remove("anonymous").unwrap();
        assert_eq!(anonymous, shown["anonymity_notice"].as_str().unwrap().contains("anonym"));
        managed["anonymity_notice"] = shown["anonymity_notice"].clone();
    }
    managed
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
    assert_eq!(
        shown,
        with(&as_answered(manager.ok("get_survey", survey.clone()), &shown), json!({"introduction": introduction}))
    );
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
    let shown = agent.ok("get_survey", linked.clone());
    assert_eq!(shown, as_answered(manager.ok("get_survey", survey.clone()), &shown));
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
        manager.refuses(tool, arguments, "disabled", "surveys feature");
    }
}

fn french(event: &Value, title: &str, settings: Value) -> Value {
    let id = lab().fixture("french_survey", with(&with(event, json!({"title": title})), settings));
    with(event, json!({"survey_id": id}))
}

#[test]
fn a_french_survey_is_read_with_its_texts_and_is_never_said_to_record_names_when_it_does_not() {
    let (event, mut manager, mut agent) = (event("conference"), Agent::manager(), Agent::of(&account("Ann Ames")));
    let survey = french(&event, "Avis", json!({"anonymous": true}));
    let (managed, shown) = (manager.ok("get_survey", survey.clone()), agent.ok("get_survey", survey));
    let texts = json!([
        {"text": "1 is **best**"},
        {"section": "Venue", "after_question": 1, "text": "About **the hall**.\n\nNot the hotel."},
        {"section": "Venue", "after_question": 1, "text": "Light\nSound"},
        {"section": "Venue", "after_question": 2, "text": "Thanks."},
    ]);
    // Spaces before a line's end make no difference to how it shows.
    let on_page: Value = serde_json::from_str(&shown["texts"].to_string().replace("  \\n", "\\n")).unwrap();
    assert_eq!((&managed["texts"], &on_page), (&texts, &texts));
    assert_eq!(
        (&shown["questions"], &shown["questions"][0]["description"]),
        (&managed["questions"], &json!("Be *fair*"))
    );
    assert_eq!((&managed["anonymous"], shown.get("anonymous")), (&json!(true), None));
    assert_mentions(&shown["anonymity_notice"], "anonym");
    let for_all = french(&event, "Pour tous", json!({"anonymous": true, "require_user": false}));
    assert_eq!(agent.ok("get_survey", for_all)["anonymous"], true);
}

#[test]
fn a_french_survey_that_is_closed_is_not_one_that_was_answered() {
    let (ann, mut manager) = (account("Ann Ames"), Agent::manager());
    let made = lab().fixture("event", json!({"protected": true, "reader_ids": [ann["user_id"]]}));
    let (event, mut agent) = (json!({"event_id": made["event_id"]}), Agent::of(&ann));
    let [open, closed] = ["Ouvert", "Fermé"].map(|title| french(&event, title, json!({})));
    let last_place = french(&event, "Complet", json!({"submission_limit": 1}));
    manager.ok("set_survey_open", with(&closed, json!({"open": false})));
    for survey in [&open, &last_place] {
        agent.ok("answer_survey", yes(survey));
    }
    agent.refuses("answer_survey", yes(&open), "conflict", "already answered");
    agent.refuses("answer_survey", yes(&closed), "conflict", "is closed");
    assert_eq!(manager.ok("get_survey_results", open)["tallies"][1]["counts"], json!({"Yes": 1}));
}

#[test]
fn surveys_that_were_turned_off_come_back_only_when_asked() {
    for starts_in_days in [0, 30] {
        let (event, mut manager) = (event("conference"), Agent::manager());
        let earlier = french(&event, "Ancien", json!({"starts_in_days": starts_in_days}));
        lab().fixture("feature_off", with(&event, json!({"feature": "surveys"})));
        let new = json!({"title": "New", "questions": [{"title": "Fine?", "type": "yes_no"}]});
        manager.refuses("create_survey", with(&event, new), "conflict", "\"Ancien\"");
        manager.refuses(
            "set_survey_open",
            with(&event, json!({"survey_id": 0, "open": true})),
            "not_found",
            "no survey",
        );
        let opened = manager.ok("set_survey_open", with(&earlier, json!({"open": true})));
        assert_eq!(opened["changed"]["state"], json!({"from": "not_open", "to": "open"}));
        Agent::of(&account("Ann Ames")).ok("answer_survey", yes(&earlier));
    }
}
