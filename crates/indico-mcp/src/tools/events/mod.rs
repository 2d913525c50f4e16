//! Finding, reading, creating and changing events.

mod clone_event;
mod create_event;
mod delete_event;
mod get_event;
mod list_categories;
mod list_category_events;
mod list_instances;
mod list_my_events;
mod search;
mod search_events;
mod update_event;
mod whoami;

super::toolset![
    list_instances,
    whoami,
    search_events,
    list_category_events,
    get_event,
    create_event,
    update_event,
    clone_event,
    list_categories,
    list_my_events,
    search,
    delete_event,
];
