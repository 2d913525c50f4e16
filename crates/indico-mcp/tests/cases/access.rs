cases! {
    reading {
        search_principals: Case::on("registration_scene", json!({"event_id": "$event", "query": "$guest_email"})),
        get_access: Case::on("bare_scene", json!({"event_id": "$event"})),
        get_event_log: Case::on("bare_scene", json!({"event_id": "$event"})).given(json!({"timezone": "UTC"})),
    }
    writing {
        update_access: Case::on("programme_scene", json!({
                "event_id": "$event", "session_id": "$secret_session", "grant": [{"principal": "$guest_email"}],
            }))
            .stores("events.session_principals where session_id = $secret_session and user_id = $guest")
            .opens("the guest sees Download \"spores.txt\""),
        update_access__of_an_event: Case::on("material_scene", json!({
                "event_id": "$event", "grant": [{"principal": "$guest_email", "permissions": ["registration"]}],
            }))
            .stores("events.principals where event_id = $event and user_id = $guest and 'registration' = any(permissions)"),
    }
}
