//! Surveys, as their organiser and those who answer go through them.

mod refusals;
mod tallies;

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
    Agent::of(&account("Lee Late")).refuses("answer_survey", yes(&linked), "conflict", "closed");
    let row = manager.ok("get_survey_results", survey.clone())["submissions"][0].clone();
    assert_eq!((&row["answers"], row.get("name"), row.get("email")), (&json!({"1": "Yes"}), None, None));
    manager.refuses("set_survey_open", with(&survey, json!({"open": true})), "conflict", "answers");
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
    agent.refuses("answer_survey", yes(&open), "conflict", "answered");
    agent.refuses("answer_survey", yes(&closed), "conflict", "closed");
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
            "survey 0",
        );
        let opened = manager.ok("set_survey_open", with(&earlier, json!({"open": true})));
        assert_eq!(opened["changed"]["state"], json!({"from": "not_open", "to": "open"}));
        Agent::of(&account("Ann Ames")).ok("answer_survey", yes(&earlier));
    }
}

#[test]
fn a_survey_is_hidden_until_it_opens_and_opening_mails_its_recipients_once() {
    let (event, ann, mut manager) = (event("conference"), account("Ann Ames"), Agent::manager());
    let (survey, mut agent) = (create(&mut manager, &event, json!({"open": false})), Agent::of(&ann));
    assert_eq!(manager.ok("list_surveys", event.clone())["surveys"][0]["state"], "not_open");
    agent.fails("get_survey", survey.clone(), "not_found");

    let settings = json!({"survey_id": survey["survey_id"], "notifications_enabled": true, "start_notification_emails": [ann["email"]]});
    lab().fixture("survey_settings", settings);
    let opening = with(&survey, json!({"open": true}));
    let started = ["event_surveys.surveys.start_dt", "event_surveys.surveys.start_notification_sent"];
    assert_mentions(&manager.changes_only("set_survey_open", opening.clone(), &started)["warnings"], "mail");
    manager.changes_only("set_survey_open", opening, &[]);
    assert_eq!(mails(&ann).len(), 1);
    assert_eq!(manager.ok("get_survey_results", survey.clone())["total"], 0);
    assert_eq!(
        agent.ok("list_surveys", event)["surveys"],
        json!([{"survey_id": survey["survey_id"], "title": "Quick", "state": "open"}])
    );
}

#[test]
fn a_closed_survey_takes_no_answer_and_opens_again() {
    let mut manager = Agent::manager();
    let survey = create(&mut manager, &event("conference"), json!({}));
    manager.changes_only("set_survey_open", with(&survey, json!({"open": false})), &["event_surveys.surveys.end_dt"]);
    Agent::of(&account("Lee Late")).refuses("answer_survey", yes(&survey), "conflict", "closed");
    let opened = manager.ok("set_survey_open", with(&survey, json!({"open": true})));
    assert_eq!(opened["changed"]["state"], json!({"from": "closed", "to": "open"}));
}
