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
    list_instances: "List Indico sites",
    whoami: "Show who is signed in",
    search_events: "Find events by title",
    list_category_events: "List a category's events",
    get_event: "Read an event",
    create_event: "Create an event",
    update_event: "Edit an event",
    clone_event: "Copy an event",
    list_categories: "List categories",
    list_my_events: "List my events",
    search: "Search Indico",
    delete_event: "Delete an event",
];
