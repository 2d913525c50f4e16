//! Who may see and manage what.

mod get_access;
mod get_event_log;
mod protectable;
mod rows;
mod search_principals;
mod update_access;

super::toolset![search_principals, get_access, update_access, get_event_log];
