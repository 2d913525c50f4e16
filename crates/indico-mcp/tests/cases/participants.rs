cases! {
    reading {}
    writing {
        create_registration_form: Case::on("bare_scene", json!({
                "event_id": "$event", "title": "Dinner", "questions": [{"title": "Diet"}],
            }))
            .given(json!({"timezone": "UTC"}))
            .stores("event_registration.forms where event_id = $event and title = 'Dinner' and not is_deleted")
            .stores("event_registration.forms f join event_registration.form_items i on registration_form_id = f.id where event_id = $event and i.title = 'Diet' and not f.is_deleted")
            .needs_field("title"),
        update_registration_form: Case::on("registration_scene", json!({"event_id": "$event", "form_id": "$form", "fee": 120}))
            .stores("event_registration.forms where id = $form and base_price = 120")
            .needs_field("base_price"),
        update_registration_form__questions: Case::on("registration_scene", json!({
                "event_id": "$event", "form_id": "$form", "disable": [{"question": "Comments"}],
                "change_questions": [{"question": "Diet", "title": "Food", "add_choices": ["Halal"]}],
                "add_questions": [{"title": "Song"}],
            }))
            .stores("event_registration.form_items where registration_form_id = $form and title = 'Comments' and not is_enabled")
            .stores("event_registration.form_items where registration_form_id = $form and title = 'Food'")
            .stores("event_registration.form_items where registration_form_id = $form and title = 'Questions' and not is_deleted")
            .stores("event_registration.form_items where registration_form_id = $form and title = 'Song' and not is_deleted"),
        set_registration_open: Case::on("registration_scene", json!({"event_id": "$event", "form_id": "$form", "open": true}))
            .stores("event_registration.forms where id = $form and start_dt is not null")
            .opens("armed registration form"),
        register: Case::on("registration_scene", json!({
                "event_id": "$event", "form_id": "$form",
                "people": [{"first_name": "Bo", "last_name": "Berg", "email": "bo.berg@people.example.org"}],
            }))
            .stores("event_registration.registrations where event_id = $event and last_name = 'Berg' and not is_deleted"),
        register__by_import: Case::on("registration_scene", json!({
                "event_id": "$event", "form_id": "$form",
                "people": (["Al", "Bo", "Cy", "Di", "Ed"].map(|name| {
                    json!({"first_name": name, "last_name": "Berg", "email": format!("{name}.berg@people.example.org")})
                })),
            }))
            .stores("event_registration.registrations where event_id = $event and email like 'al.berg@%' and not is_deleted")
            .together_with("event_registration.registrations where event_id = $event and email like 'ed.berg@%' and not is_deleted"),
        register__oneself: Case::on("registration_scene", json!({
                "event_id": "$event", "form_id": "$form", "answers": [{"field": "Diet", "value": "Vegan"}],
            }))
            .given(json!({"has_opened": true}))
            .by_the_guest()
            .stores("event_registration.registrations where event_id = $event and user_id = $guest")
            .cannot_be_undone(),
        update_registration: Case::on("registration_scene", json!({
                "event_id": "$event", "form_id": "$form", "registration_ids": ["$registration"],
                "answers": [{"question": "last_name", "answer": "Albright"}],
            }))
            .stores("event_registration.registrations where id = $registration and last_name = 'Albright'")
            .previews_in("registrations"),
        update_registration__paid_and_withdrawn: Case::on("unpaid_scene", json!({
                "event_id": "$event", "form_id": "$form", "registration_ids": ["$registration"],
                "paid": true, "withdraw": true,
            }))
            .stores("event_registration.registrations r join events.payment_transactions t on t.id = transaction_id where r.id = $registration and status = 1")
            .stores("event_registration.registrations where id = $registration and state = 4")
            .previews_in("registrations")
            .undo_reopens()
            .undo_leaves(&["+payment_transactions", "event_registration.registrations.transaction_id"]),
        tag_registrations: Case::on("registration_scene", json!({
                "event_id": "$event", "form_id": "$form", "registration_ids": ["$registration"], "add": ["Guide"],
            }))
            .stores("event_registration.tags where event_id = $event")
            .stores("event_registration.registration_tags where registration_id = $registration"),
        invite: Case::on("registration_scene", json!({
                "event_id": "$event", "form_id": "$form", "send": true,
                "people": [{"first_name": "Bo", "last_name": "Berg", "email": "bo.berg@people.example.org"}],
            }))
            .stores("event_registration.invitations where registration_form_id = $form")
            .together_with("events.logs where event_id = $event and type = 'email'")
            .for_good()
            .unsupported_on("3.3.6"),
        email_registrants: Case::on("registration_scene", json!({
                "event_id": "$event", "form_id": "$form", "registration_ids": ["$registration"],
                "subject": "Boots", "text": "Dear {first_name}, it will *rain*.", "send": true,
            }))
            .stores("events.logs where event_id = $event and type = 'email'"),
        email_people: Case::on("programme_scene", json!({
                "event_id": "$event", "to": ["speakers"], "subject": "Slides", "send": true,
                "text": "Dear {first_name}, {contribution_title} is at {contribution_schedule}.",
            }))
            .stores("events.logs where event_id = $event and type = 'email'"),
        add_reminder: Case::on("registration_scene", json!({
                "event_id": "$event", "hours_before": 24, "participants": true, "text": "Bring boots.", "send": true,
            }))
            .given(json!({"start": "2086-01-08T09:00"}))
            .stores("events.reminders where event_id = $event")
            .opens("armed reminder"),
    }
}
