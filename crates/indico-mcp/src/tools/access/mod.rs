//! Who may see and manage what.

mod get_access;
mod get_event_log;
mod protectable;
mod rows;
mod search_principals;
mod update_access;

super::toolset![
    search_principals: "Find users, groups and roles",
    get_access: "Show who has access",
    update_access: "Change who has access",
    get_event_log: "Read the log",
];
