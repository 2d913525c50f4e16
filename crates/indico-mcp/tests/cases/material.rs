cases! {
    reading {
        list_material: Case::on("full_scene", json!({"event_id": "$event"})),
        read_material: Case::on("full_scene", json!({"event_id": "$event", "attachment_id": "$file"})),
        download_material: Case::on("full_scene", json!({"event_id": "$event"})),
        export_file: Case::on("full_scene", json!({"event_id": "$event", "what": "calendar", "talks": true})),
        export_file__an_agenda: Case::on("full_scene", json!({"event_id": "$event", "what": "agenda", "format": "csv"})),
        read_minutes: Case::on("full_scene", json!({"event_id": "$event"})),
    }
    writing {
        add_link: Case::on("material_scene", json!({
                "event_id": "$event", "contribution_id": "$talk", "url": "https://example.org/film", "title": "Film",
            }))
            .stores("attachments.attachments where user_id = $organiser and title = 'Film' and not is_deleted"),
        upload_file: Case::on("material_scene", json!({
                "event_id": "$event", "contribution_id": "$talk", "file_path": "slides.txt",
            }))
            .stores("attachments.attachments where user_id = $organiser and title = 'slides.txt' and not is_deleted"),
        upload_file__titled_and_in_a_new_folder: Case::on("material_scene", json!({
                "event_id": "$event", "file_path": "slides.txt", "title": "Slides", "folder": "Talks",
            }))
            .stores("attachments.folders where event_id = $event and title = 'Talks' and is_always_visible and not is_deleted")
            .stores("attachments.attachments where user_id = $organiser and title = 'Slides' and not is_deleted")
            .opens("the guest sees Download \"Slides\"")
            .opens("the guest sees Listed material \"Slides\""),
        update_material: Case::on("material_scene", json!({
                "event_id": "$event", "attachment_id": "$secret_file", "title": "Costs",
            }))
            .stores("attachments.attachments where id = $secret_file and title = 'Costs'")
            .needs_field("title"),
        update_material__a_new_version: Case::on("material_scene", json!({
                "event_id": "$event", "attachment_id": "$file", "file_path": "slides.txt",
            }))
            .stores("attachments.files f, attachments.attachments a join attachments.files latest on latest.id = a.file_id where a.id = $file and latest.filename = 'slides.txt' and f.attachment_id = a.id and f.user_id = $organiser"),
        update_material__into_a_new_folder: Case::on("material_scene", json!({
                "event_id": "$event", "attachment_id": "$file", "folder": "Old",
            }))
            .stores("attachments.folders where event_id = $event and title = 'Old' and not is_deleted")
            .stores("attachments.folders f join attachments.attachments a on a.folder_id = f.id where a.id = $file and f.title = 'Old'"),
        write_minutes: Case::on("material_scene", json!({"event_id": "$event", "text": "We **agree**."}))
            .stores("events.notes, regexp_matches(html, 'agree', 'g') where event_id = $event"),
        delete_material: Case::on("material_scene", json!({"event_id": "$event", "attachment_id": "$file"}))
            .stores("attachments.attachments where id = $file and is_deleted"),
    }
}
