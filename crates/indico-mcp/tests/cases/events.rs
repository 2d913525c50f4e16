cases! {
    reading {
        list_instances: Case::on("bare_scene", json!({})),
        whoami: Case::on("bare_scene", json!({})),
        search_events: Case::on("bare_scene", json!({"query": "$title"})),
        search_events__in_a_category: Case::on("bare_scene", json!({"query": "bryo", "category_id": "$category"})),
        list_category_events: Case::on("bare_scene", json!({"category_id": "$category", "from_date": "2036-01-01"})),
        list_categories: Case::on("bare_scene", json!({"query": "$category_title"})),
        list_my_events: Case::on("bare_scene", json!({"from_date": "2036-05-01", "to_date": "2036-05-31"})),
        get_event: Case::on("full_scene", json!({"event_id": "$event", "detail": "subcontributions"})),
        search: Case::on("full_scene", json!({"event_id": "$event", "query": "talk"})),
    }
    writing {
        create_event: Case::on("bare_scene", json!({
                "category_id": "$category", "title": "Field trip", "description": "Bring *boots*.",
                "start": "2036-06-02T09:00", "end": "2036-06-02T17:00", "timezone": "Europe/Zurich",
            }))
            .stores("events.events where category_id = $category and title = 'Field trip' and not is_deleted")
            .stores("events.events where category_id = $category and description like '%boots%' and not is_deleted")
            .needs_field("title"),
        update_event: Case::on("bare_scene", json!({"event_id": "$event", "room_name": "Shed", "title": "Moss days"}))
            .stores("events.events where id = $event and room_name = 'Shed'")
            .stores("events.events where id = $event and title = 'Moss days'")
            .needs_field("title"),
        update_event__dates: Case::on("material_scene", json!({"event_id": "$event", "start": "2036-05-12T09:00"}))
            .stores("events.events where id = $event and start_dt = '2036-05-12 07:00'")
            .together_with("events.timetable_entries where event_id = $event and start_dt = '2036-05-12 07:00'"),
        update_event__onto_a_clock_change: Case::on("weekend_scene", json!({"event_id": "$event", "start": "2036-10-25T09:00"}))
            .stores("events.events where id = $event and end_dt = '2036-10-26 16:00'")
            .together_with("events.timetable_entries where event_id = $event and start_dt = '2036-10-26 15:40'"),
        update_event__publishing: Case::on("programme_scene", json!({"event_id": "$event", "published": true}))
            .stores("events.settings where event_id = $event and name = 'published' and value = 'true'")
            .opens("the guest sees Contribution \"Peat\"")
            .opens("the guest sees Contribution \"Welcome\"")
            .opens("the guest sees Session \"Mosses\"")
            .opens("the guest sees Break \"Lunch\""),
        update_event__label_and_types: Case::on("typed_scene", json!({
                "event_id": "$event", "label": "cancelled", "label_message": "Snow",
                "add_contribution_types": ["Poster"], "rename_contribution_types": [{"from": "Orla", "to": "Oral"}],
            }))
            .stores("events.events where id = $event and label_id is not null and label_message = 'Snow'")
            .stores("events.contribution_types where event_id = $event and name = 'Oral'")
            .stores("events.contribution_types where event_id = $event and name = 'Poster'"),
        update_event__to_an_open_category: Case::on("copying_scene", json!({"event_id": "$event", "category_id": "$open_category"}))
            .stores("events.events where id = $event and protection_mode = 2")
            .together_with("events.events where id = $event and category_id = $open_category")
            .undo_reopens(),
        update_event__and_later: Case::on("series_scene", json!({"event_id": "$event", "start": "2036-05-05T10:00", "and_later": true}))
            .stores("events.events where id = $event and start_dt = '2036-05-05 08:00'")
            .together_with("events.events where id = $next and start_dt = '2036-11-03 09:00'"),
        update_event__and_events: Case::on("series_scene", json!({"event_id": "$next", "label": "Cancelled", "and_events": ["$event"]}))
            .stores("events.events where id = $next and label_id is not null")
            .stores("events.events where id = $event and label_id is not null"),
        clone_event__standing_items: Case::on("standing_scene", json!({
                "event_id": "$event", "start": "2036-05-12T09:00", "title": "Week 20", "keep_talks": ["$talk"],
            }))
            .stores("events.events where cloned_from_id = $event and not is_deleted")
            .together_with(
                "events.events e where cloned_from_id = $event and not is_deleted and title = 'Week 20' \
                 and (select count(*) from events.timetable_entries where event_id = e.id) = 1",
            )
            // The guest reads the original too, under its own title.
            .opens("the guest sees Event \"Week 20\""),
        clone_event: Case::on("copying_scene", json!({
                "event_id": "$event", "start": "2036-05-12T09:00", "category_id": "$open_category", "include": ["files"],
            }))
            .stores("events.events where cloned_from_id = $event and not is_deleted")
            .together_with("events.events where category_id = $open_category and protection_mode = 2 and not is_deleted"),
        delete_event: Case::on("bare_scene", json!({"event_id": "$event", "confirm_title": "$title"}))
            .stores("events.events where id = $event and is_deleted"),
    }
}
