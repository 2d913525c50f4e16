cases! {
    reading {
        get_timetable: Case::on("full_scene", json!({"event_id": "$event"})),
        get_timetable__as_a_guest: Case::on("programme_scene", json!({"event_id": "$event"}))
            .given(json!({"is_open": true}))
            .by_the_guest(),
        list_contributions: Case::on("programme_scene", json!({"event_id": "$event"})),
        list_contributions__as_a_guest: Case::on("programme_scene", json!({"event_id": "$event"}))
            .given(json!({"is_open": true}))
            .by_the_guest(),
        get_contribution: Case::on("full_scene", json!({"event_id": "$event", "contribution_id": "$talk"})),
        list_sessions: Case::on("programme_scene", json!({"event_id": "$event"})),
        check_timetable: Case::on("programme_scene", json!({"event_id": "$event"})),
    }
    writing {
        create_session: Case::on("bare_scene", json!({"event_id": "$event", "title": "Algae", "room_name": "Shed"}))
            .stores("events.sessions where event_id = $event and title = 'Algae' and not is_deleted")
            .needs_field("title"),
        create_session__for_posters: Case::on("bare_scene", json!({"event_id": "$event", "title": "Algae", "poster": true}))
            .stores("events.session_types where event_id = $event and is_poster")
            .stores("events.sessions where event_id = $event and type_id is not null and not is_deleted"),
        update_session__for_posters: Case::on("programme_scene", json!({
                "event_id": "$event", "session_id": "$session", "poster": true,
            }))
            .stores("events.session_types where event_id = $event and is_poster")
            .stores("events.sessions where id = $session and type_id is not null"),
        update_session: Case::on("programme_scene", json!({
                "event_id": "$event", "session_id": "$secret_session", "title": "Algae",
            }))
            .stores("events.sessions where event_id = $event and title = 'Algae'")
            .needs_field("title"),
        create_session_block: Case::on("programme_scene", json!({
                "event_id": "$event", "session_id": "$session", "start": "2036-05-05T16:00", "duration_minutes": 45,
            }))
            .stores("events.session_blocks where session_id = $session and duration = '45 minutes'"),
        update_session_block: Case::on("programme_scene", json!({
                "event_id": "$event", "entry_id": "$block_entry", "title": "Morning",
            }))
            .stores("events.session_blocks where session_id = $session and title = 'Morning'"),
        create_break: Case::on("bare_scene", json!({
                "event_id": "$event", "title": "Tea", "start": "2036-05-05T16:00", "duration_minutes": 15,
            }))
            .stores("events.timetable_entries where event_id = $event and start_dt = '2036-05-05 14:00'"),
        update_break: Case::on("programme_scene", json!({"event_id": "$event", "entry_id": "$break_entry", "title": "Soup"}))
            .stores("events.timetable_entries e join events.breaks b on b.id = break_id where e.id = $break_entry and title = 'Soup'"),
        create_contribution: Case::on("programme_scene", json!({
                "event_id": "$event", "title": "Hornworts", "session_id": "$secret_session",
                "persons": [{"first_name": "Bo", "last_name": "Berg", "email": "bo.berg@people.example.org"}],
            }))
            .stores("events.contributions where event_id = $event and title = 'Hornworts' and not is_deleted")
            .together_with("events.contributions where session_id = $secret_session and title = 'Hornworts' and not is_deleted")
            .needs_field("title"),
        update_contribution: Case::on("programme_scene", json!({
                "event_id": "$event", "contribution_id": "$talk", "title": "Peat bogs",
            }))
            .stores("events.contributions where event_id = $event and title = 'Peat bogs'")
            .needs_field("title"),
        update_contribution__a_subcontribution: Case::on("subcontribution_scene", json!({
                "event_id": "$event", "contribution_id": "$talk", "subcontribution_id": "$part", "title": "Fens", "code": "F",
            }))
            .stores("events.subcontributions where id = $part and title = 'Fens' and code = 'F'")
            .needs_field("title"),
        assign_contribution_session: Case::on("programme_scene", json!({
                "event_id": "$event", "contribution_id": "$secret_talk", "session_id": "$session",
            }))
            .stores("events.contributions where id = $secret_talk and protection_mode = 2")
            .stores("events.contributions where id = $secret_talk and session_id = $session")
            .undo_reopens(),
        schedule_contribution: Case::on("programme_scene", json!({
                "event_id": "$event", "contribution_id": "$unscheduled_talk", "start": "2036-05-05T16:00",
            }))
            .stores("events.timetable_entries where contribution_id = $unscheduled_talk"),
        move_timetable_entry: Case::on("programme_scene", json!({
                "event_id": "$event", "entry_id": "$first_entry", "start": "2036-05-05T16:00",
            }))
            .stores("events.timetable_entries where event_id = $event and start_dt = '2036-05-05 14:00'"),
        move_timetable_entry__to_another_session: Case::on("programme_scene", json!({
                "event_id": "$event", "entry_id": "$secret_talk_entry", "start": "2036-05-05T11:00", "session_block_id": "$block",
            }))
            .stores("events.contributions where id = $secret_talk and session_id = $session")
            .together_with("events.timetable_entries where parent_id = $block_entry and start_dt = '2036-05-05 09:00'")
            .undo_reopens(),
        unschedule_timetable_entry: Case::on("programme_scene", json!({"event_id": "$event", "entry_id": "$first_entry"}))
            .stores("events.contributions c where event_id = $event and title = 'Welcome' and not exists (select from events.timetable_entries where contribution_id = c.id)")
            .undo_renews_an_id(),
        unschedule_timetable_entry__a_block: Case::on("programme_scene", json!({
                "event_id": "$event", "entry_id": "$secret_block_entry",
            }))
            .stores("events.contributions where id = $secret_talk and session_block_id is null")
            .cannot_be_undone(),
        apply_agenda: Case::on("bare_scene", json!({"event_id": "$event", "items": [{"title": "News"}]}))
            .given(json!({"type": "meeting"}))
            .stores("events.contributions where event_id = $event and title = 'News' and not is_deleted")
            .together_with("events.timetable_entries where event_id = $event")
            .previews_in("steps")
            .needs_field("title"),
        apply_agenda__with_a_session: Case::on("bare_scene", json!({"event_id": "$event", "items": [
                {"title": "Kelp", "session": "Algae", "start": "2036-05-05T10:00", "duration_minutes": 30},
            ]}))
            .stores("events.sessions where event_id = $event and not is_deleted")
            .stores("events.timetable_entries where event_id = $event and session_block_id is not null")
            .stores("events.contributions where event_id = $event and not is_deleted")
            .together_with("events.timetable_entries where event_id = $event and parent_id is not null")
            .previews_in("steps"),
        apply_agenda__without_a_slot: Case::on("programme_scene", json!({"event_id": "$event", "items": [
                {"title": "Kelp", "session": "Ferns", "scheduled": false, "board_number": "4"},
            ]}))
            .stores("events.contributions where event_id = $event and board_number = '4' and not is_deleted")
            .together_with("events.contributions where session_id = $secret_session and title = 'Kelp' and not is_deleted")
            .previews_in("steps"),
        apply_agenda__imported: Case::on("bare_scene", json!({"event_id": "$event", "items": [
                {"title": "News"}, {"title": "Q&A"}, {"title": "Plans"}, {"title": "Q&A"},
                {"title": "Kelp", "persons": [{"first_name": "Bo", "last_name": "Berg", "email": "bo.berg@people.example.org"}]},
            ]}))
            .given(json!({"type": "meeting"}))
            .stores("events.contributions where event_id = $event and title = 'Kelp' and not is_deleted")
            .together_with("events.contribution_person_links join events.contributions c on c.id = contribution_id where event_id = $event and not is_deleted")
            .previews_in("steps")
            .needs_field("title"),
        apply_agenda__with_tracks: Case::on("full_scene", json!({"event_id": "$event", "items": [
                {"contribution_id": "$talk", "track": "Software"},
                {"title": "Kelp", "scheduled": false, "track": "Hardware"},
            ]}))
            .stores("events.contributions where event_id = $event and title = 'Kelp' and not is_deleted")
            .stores("events.contributions where event_id = $event and title = 'Kelp' and track_id is not null and not is_deleted")
            .stores("events.contributions c join events.tracks t on t.id = track_id where c.id = $talk and t.title = 'Software'")
            .previews_in("steps"),
        delete_contribution: Case::on("material_scene", json!({"event_id": "$event", "contribution_id": "$talk"}))
            .stores("events.contributions where id = $talk and is_deleted"),
        delete_contribution__a_subcontribution: Case::on("subcontribution_scene", json!({
                "event_id": "$event", "contribution_id": "$talk", "subcontribution_id": "$part",
            }))
            .stores("events.subcontributions where id = $part and is_deleted"),
        delete_session: Case::on("programme_scene", json!({"event_id": "$event", "session_id": "$secret_session"}))
            .stores("events.contributions where id = $secret_talk and protection_mode = 2")
            .stores("events.sessions where id = $secret_session and is_deleted"),
    }
}
