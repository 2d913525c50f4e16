//! Finding, reading, creating and changing events.

mod create_event;
mod delete_event;
mod get_event;
mod list_instances;
mod update_event;
mod whoami;

super::toolset![list_instances, whoami, get_event, create_event, update_event, delete_event,];
