cases! {
    reading {}
    writing {
        write_page: Case::on("site_scene", json!({"event_id": "$event", "title": "Travel", "text": "Take the **train**."}))
            .stores("events.menu_entries m join events.pages p on p.id = m.page_id where m.event_id = $event and m.title = 'Travel' and p.html like '%<strong>train%'"),
        write_page__some_words: Case::on("site_scene", json!({
                "event_id": "$event", "title": "venue", "find": "old barn", "text": "new hall",
            }))
            .stores("events.pages where event_id = $event and html like '%new hall%'")
            .needs_field("html"),
        write_page__the_logo: Case::on("site_scene", json!({"event_id": "$event", "logo_path": "leaf.png"}))
            .stores("events.events where id = $event and logo_metadata->>'filename' = 'leaf.png'"),
        create_category: Case::on("bare_scene", json!({"parent_id": "$category", "title": "Liverworts"}))
            .stores("categories.categories where parent_id = $category and title = 'Liverworts' and not is_deleted")
            .needs_field("title"),
    }
}
