cases! {
    reading {
        list_tracks: Case::on("abstracts_scene", json!({"event_id": "$event"})),
        list_abstracts: Case::on("abstracts_scene", json!({"event_id": "$event"})),
        list_abstracts__as_an_author: Case::on("abstracts_scene", json!({"event_id": "$event"})).by_the_guest(),
        get_abstract: Case::on("abstracts_scene", json!({"event_id": "$event", "abstract_id": "$reviewed"})),
    }
    writing {
        set_call_for_abstracts: Case::on("bare_scene", json!({
                "event_id": "$event", "open": true, "rating_questions": ["Novelty"],
            }))
            .given(json!({"timezone": "UTC"}))
            .stores("event_abstracts.abstract_review_questions where event_id = $event and not is_deleted")
            .stores("events.settings where event_id = $event and module = 'abstracts' and name = 'start_dt' and value <> 'null'")
            .opens("armed call for abstracts"),
        set_call_for_abstracts__question: Case::on("abstracts_scene", json!({
                "event_id": "$event", "change_questions": [{"question": 1, "title": "Merit"}],
            }))
            .stores("event_abstracts.abstract_review_questions where event_id = $event and title = 'Merit'"),
        create_track: Case::on("abstracts_scene", json!({"event_id": "$event", "title": "Fens", "reviewers": ["$guest_email"]}))
            .stores("events.tracks where event_id = $event and title = 'Fens'")
            .stores("events.track_principals where user_id = $guest")
            .needs_field("title"),
        update_track: Case::on("abstracts_scene", json!({"event_id": "$event", "track_id": "$track", "title": "Mires"}))
            .stores("events.tracks where id = $track and title = 'Mires'")
            .needs_field("title"),
        update_abstract: Case::on("abstracts_scene", json!({"event_id": "$event", "abstract_id": "$abstract", "title": "Dry moss"}))
            .stores("event_abstracts.abstracts where id = $abstract and title = 'Dry moss'")
            .needs_field("title"),
        update_abstract__reviewing_tracks: Case::on("abstracts_scene", json!({"event_id": "$event", "abstract_id": "$reviewed", "track_ids": []}))
            .stores("event_abstracts.abstracts where id = $reviewed and id not in (select abstract_id from event_abstracts.reviewed_for_tracks)")
            .undo_reopens(),
        update_abstract__withdraw: Case::on("abstracts_scene", json!({"event_id": "$event", "abstract_id": "$abstract", "withdraw": true}))
            .stores("event_abstracts.abstracts where id = $abstract and state = 2"),
        submit_abstract: Case::on("abstracts_scene", json!({
                "event_id": "$event", "title": "Moss on roofs", "description": "We *climb*.", "track_ids": ["$track"],
                "persons": [{"last_name": "Ames"}],
            }))
            .stores("event_abstracts.abstracts where event_id = $event and title = 'Moss on roofs' and not is_deleted")
            .needs_field("title"),
        review_abstract: Case::on("abstracts_scene", json!({
                "event_id": "$event", "abstract_id": "$abstract", "action": "accept",
                "answers": [{"question": "Novelty", "answer": "3"}],
            }))
            .stores("event_abstracts.abstract_reviews where abstract_id = $abstract")
            .cannot_be_undone(),
        review_abstract__again: Case::on("abstracts_scene", json!({"event_id": "$event", "abstract_id": "$reviewed", "action": "reject"}))
            .stores("event_abstracts.abstract_reviews where abstract_id = $reviewed and proposed_action = 2"),
        comment_abstract: Case::on("abstracts_scene", json!({"event_id": "$event", "abstract_id": "$abstract", "text": "Timely."}))
            .stores("event_abstracts.abstract_comments where abstract_id = $abstract and not is_deleted"),
        judge_abstracts: Case::on("abstracts_scene", json!({
                "event_id": "$event", "abstract_ids": ["$reviewed"], "action": "accept",
            }))
            .stores("events.contributions where abstract_id = $reviewed and not is_deleted"),
    }
}
