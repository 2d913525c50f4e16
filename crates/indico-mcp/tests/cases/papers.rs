cases! {
    reading {
        list_papers: Case::on("papers_scene", json!({"event_id": "$event"})),
        get_paper: Case::on("papers_scene", json!({"event_id": "$event", "contribution_id": "$reviewed"})),
    }
    writing {
        set_call_for_papers: Case::on("bare_scene", json!({"event_id": "$event", "start": "2086-01-07T09:00"}))
            .given(json!({"timezone": "UTC"}))
            .stores("events.settings where event_id = $event and name = 'start_dt' and value::text like '%2086-01-07%'")
            .opens("armed call for papers"),
        submit_paper: Case::on("papers_scene", json!({
                "event_id": "$event", "contribution_id": "$talk", "file_paths": ["slides.txt"],
            }))
            .given(json!({"published": true}))
            .by_the_guest()
            .stores("event_paper_reviewing.revisions where contribution_id = $talk")
            .cannot_verify("paper/upload"),
        assign_paper_reviewers: Case::on("papers_scene", json!({
                "event_id": "$event", "contribution_ids": ["$paper"], "judges": ["$organiser_email"],
            }))
            .stores("events.principals where event_id = $event and 'paper_judge' = any(permissions)")
            .stores("event_paper_reviewing.judges where contribution_id = $paper"),
        review_paper: Case::on("papers_scene", json!({
                "event_id": "$event", "contribution_id": "$paper", "action": "accept",
                "answers": [{"question": "Rigour", "answer": "1"}],
            }))
            .stores("event_paper_reviewing.reviews join event_paper_reviewing.revisions r on r.id = revision_id where contribution_id = $paper")
            .cannot_be_undone(),
        comment_paper: Case::on("papers_scene", json!({"event_id": "$event", "contribution_id": "$paper", "text": "Clear."}))
            .stores("event_paper_reviewing.review_comments where user_id = $organiser and text = 'Clear.' and not is_deleted"),
        judge_paper: Case::on("papers_scene", json!({"event_id": "$event", "contribution_id": "$reviewed", "action": "accept"}))
            .stores("event_paper_reviewing.revisions where contribution_id = $reviewed and judge_id = $organiser"),
    }
}
