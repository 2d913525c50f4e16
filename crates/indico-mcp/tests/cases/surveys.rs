cases! {
    reading {
        list_surveys: Case::on("survey_scene", json!({"event_id": "$event"})).given(json!({"has_opened": true})),
        get_survey: Case::on("survey_scene", json!({"event_id": "$event", "survey_id": "$survey"})),
        get_survey__as_a_guest: Case::on("survey_scene", json!({"event_id": "$event", "survey_id": "$survey"}))
            .given(json!({"has_opened": true}))
            .by_the_guest(),
        get_survey_results: Case::on("survey_scene", json!({"event_id": "$event", "survey_id": "$survey"}))
            .given(json!({"has_opened": true})),
    }
    writing {
        create_survey: Case::on("bare_scene", json!({
                "event_id": "$event", "title": "Poll", "questions": [{"title": "Fine?", "type": "yes_no"}],
            }))
            .stores("event_surveys.surveys where event_id = $event and not is_deleted")
            .together_with("event_surveys.surveys s join event_surveys.items i on survey_id = s.id where event_id = $event and i.title = 'Fine?' and not s.is_deleted")
            .needs_field("title"),
        update_survey: Case::on("survey_scene", json!({
                "event_id": "$event", "survey_id": "$survey", "title": "Your view",
                "change_questions": [{"question": "Again?", "title": "Once more?"}], "add_questions": [{"title": "Why?"}],
            }))
            .stores("event_surveys.surveys where id = $survey and title = 'Your view'")
            .stores("event_surveys.items where survey_id = $survey and title = 'Once more?'")
            .stores("event_surveys.items where survey_id = $survey and title = 'Why?'")
            .needs_field("title"),
        set_survey_open: Case::on("survey_scene", json!({"event_id": "$event", "survey_id": "$survey", "open": true}))
            .stores("event_surveys.surveys where id = $survey and start_dt is not null")
            .opens("armed survey"),
        answer_survey: Case::on("survey_scene", json!({
                "event_id": "$event", "survey_id": "$survey",
                "answers": [{"question": "Again?", "answer": "yes"}, {"question": "Meals", "choices": ["Tea"]}],
            }))
            .given(json!({"has_opened": true}))
            .by_the_guest()
            .stores("event_surveys.submissions where user_id = $guest and is_submitted"),
    }
}
