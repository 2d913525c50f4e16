//! Surveys and their dates.

use super::*;

const SURVEYS: &str = "event_surveys.surveys";

fn answer(survey: &Value) {
    let answers = json!({"answers": [{"question": "Fine?", "answer": "yes"}]});
    let answered = Agent::of(&account("")).ok("answer_survey", with(survey, answers));
    assert_eq!((&answered["change_id"], answered["cannot_undo"].is_string()), (&Value::Null, true));
}

#[test]
fn a_survey_goes_unless_it_is_edited_or_answered() {
    let (event, mut agent) = (lab().fixture("event", json!({}))["event_id"].take(), Agent::manager());
    let new = json!({
        "event_id": event, "title": "How was it?", "introduction": "Be *frank*.\n\nThanks.", "anonymous": true, "open": true,
        "questions": [
            {"title": "Fine?", "type": "yes_no"},
            {"title": "Mark", "type": "number", "min": 1, "max": 6, "section": "Food", "description": "1 is **best**"},
            {"title": "Meals", "type": "multiple_choice", "choices": ["Tea", "Lunch"], "section": "Food"},
            {"title": "Else"},
        ],
    });
    agent.is_undone_exactly("create_survey", with(&new, json!({"private": true})), false);

    let made = agent.ok("create_survey", new);
    let id = &made["survey_id"];
    let work = [
        ["title", "'Poll'", "Poll"],
        ["notifications_enabled", "true", "notifications"],
        ["end_dt", "'2086-01-01 12:00'", "2086-01-01"],
    ];
    each_conflicts(&mut agent, &made, &event, (SURVEYS, id), &work);
    let question = stored(&format!("select id from event_surveys.items where survey_id = {id} and title = 'Else'"));
    let work =
        [["is_required", "true", "questions"], ["field_data", r#"'{"multiline": true, "max_words": 5}'"#, "questions"]];
    each_conflicts(&mut agent, &made, &event, ("event_surveys.items", &question), &work);
    answer(&json!({"event_id": event, "survey_id": id}));
    agent.cannot_undo(&made, &event, &["answers"]);
}

#[test]
fn a_survey_gets_its_dates_back_and_its_announcement_is_named() {
    let (event, mut agent) =
        (lab().fixture("event", json!({"timezone": "America/Chicago"}))["event_id"].take(), Agent::manager());
    let id = lab().fixture("french_survey", json!({"event_id": event, "title": "Avis"}));
    let survey = json!({"event_id": event, "survey_id": id});
    let switch = |open| with(&survey, json!({"open": open}));
    let dated = |dates: &str| set(SURVEYS, &id, &format!("(start_dt, end_dt) = {dates}"));

    dated("('2086-02-03 10:00', '2086-04-05 10:00')");
    let listener = account("");
    let notifying =
        json!({"survey_id": id, "notifications_enabled": true, "start_notification_emails": [listener["email"]]});
    lab().fixture("survey_settings", notifying);
    lab().fixture("feature_off", json!({"event_id": event, "feature": "surveys"}));
    let [opened, undone] = agent.is_undone_exactly("set_survey_open", switch(true), false);
    assert_mentions(&opened["cannot_undo"], "mail");
    assert_mentions(&undone["warnings"], "will mail");
    assert_eq!(mails(&listener).len(), 1);

    let opened = agent.ok("set_survey_open", switch(true));
    answer(&survey);
    agent.cannot_undo(&opened, &event, &["answered"]);

    dated("('2020-02-03 10:00', '2086-04-05 10:00')");
    let closed = agent.ok("set_survey_open", switch(false));
    agent.cannot_undo(&closed, &event, &["could answer it from now until 2086-04-05", "reopen: true"]);
    each_conflicts(&mut agent, &closed, &event, (SURVEYS, &id), &[["end_dt", "'2021-06-07 18:00'", "2021-06-07"]]);
    agent.is_undone_exactly("set_survey_open", switch(true), false);
    agent.ok("undo", json!({"change_id": closed["change_id"], "reopen": true}));
    assert_eq!(stored(&format!("select end_dt = '2086-04-05 10:00' from {SURVEYS} where id = {id}")), true);
}
