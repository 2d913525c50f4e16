//! Users of the Python server switch by changing only the command, so its tools keep their parameters.

use std::collections::HashSet;

use crate::{definitions, short_name};

/// `name?` is optional, and `name=value` has that default.
const SIGNATURES: &str = "\
    list_instances
    whoami
    search_events query from_date? to_date? limit=50
    list_category_events category_id from_date? to_date? limit=50 newest_first?
    get_event event_id? detail=\"contributions\"
    create_event category_id title start end timezone event_type=\"meeting\" venue_name? room_name? address? listed=true protection_mode=\"inheriting\"
    update_event event_id title? description? start? end? timezone? venue_name? room_name? address?
    delete_event event_id confirm_title
    get_timetable event_id
    list_contributions event_id
    create_session event_id title description? code? default_contribution_minutes?
    update_session event_id session_id title? description? code? default_contribution_minutes?
    create_session_block event_id session_id start duration_minutes title?
    update_session_block event_id entry_id duration_minutes? title?
    create_contribution event_id title description? duration_minutes? persons? session_id?
    update_contribution event_id contribution_id title? description? duration_minutes? persons?
    assign_contribution_session event_id contribution_id session_id
    schedule_contribution event_id contribution_id start session_block_id?
    move_timetable_entry event_id entry_id start
    unschedule_timetable_entry event_id entry_id
    delete_contribution event_id contribution_id
    delete_session event_id session_id
    add_link event_id url title contribution_id? session_id?
    upload_file event_id file_path contribution_id? session_id?
    list_registration_forms event_id
    list_registrations event_id form_id
    get_registration event_id form_id registration_id
    set_checkin event_id form_id registration_id? checked_in
    moderate_registration event_id form_id registration_id? action reason? send_reason?";

#[test]
fn all_29_tools_take_the_same_calls() {
    let tools = definitions("default");
    assert_eq!(SIGNATURES.lines().count(), 29);
    for mut words in SIGNATURES.lines().map(str::split_whitespace) {
        let name = words.next().unwrap();
        let schema = &tools.iter().find(|tool| short_name(tool) == name).unwrap_or_else(|| panic!("{name} is missing"))
            ["inputSchema"];
        let mut required = HashSet::new();
        for word in words {
            let (parameter, default) = word.split_once('=').unwrap_or((word.trim_end_matches('?'), ""));
            let property = &schema["properties"][parameter];
            assert!(
                property.is_object()
                    && (default.is_empty() || serde_json::from_str(default).ok().as_ref() == property.get("default")),
                "{name} {word}: {property}"
            );
            required.extend((parameter == word).then_some(word));
        }
        let ours: HashSet<_> =
            schema["required"].as_array().into_iter().flatten().map(|name| name.as_str().unwrap()).collect();
        assert_eq!(ours, required, "{name}");
    }
}
