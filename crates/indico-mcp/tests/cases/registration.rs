cases! {
    reading {
        list_registration_forms: Case::on("registration_scene", json!({"event_id": "$event"}))
            .given(json!({"has_opened": true, "timezone": "Europe/Zurich"})),
        list_registrations: Case::on("registration_scene", json!({
                "event_id": "$event", "form_id": "$form", "answers": ["Diet", "Affiliation"],
            })),
        list_people: Case::on("programme_scene", json!({"event_id": "$event", "without_material": true})),
        list_people__reviewers: Case::on("papers_scene", json!({"event_id": "$event", "owes_reviews": true})),
        get_registration: Case::on("registration_scene", json!({
                "event_id": "$event", "form_id": "$form", "registration_id": "$registration",
            })),
    }
    writing {
        set_checkin: Case::on("registration_scene", json!({
                "event_id": "$event", "form_id": "$form", "registration_id": "$registration", "checked_in": true,
            }))
            .stores("event_registration.registrations where event_id = $event and checked_in"),
        moderate_registration: Case::on("registration_scene", json!({
                "event_id": "$event", "form_id": "$form", "registration_id": "$pending", "action": "approve",
            }))
            .stores("event_registration.registrations where id = $pending and state = 1")
            .together_with("events.logs where event_id = $event and type = 'email'")
            .for_good(),
    }
}
