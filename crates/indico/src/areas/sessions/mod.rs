//! Sessions: the themes that blocks and contributions belong to.

mod create;
mod created;
mod delete;
mod edit;
mod edited;
mod list;
mod poster_type;
mod timetable_page;

use indico_model::ids::{EventId, SessionId};
use indico_model::{Cause, Error, IdKind, ProtectionMode};

pub use create::{CREATE, NewSession};
pub use created::SessionCreated;
pub(crate) use created::{READ_STORED, count_blocks, defaults_of_tracks};
pub use delete::{DELETE, delete};
pub(crate) use delete::{DELETE_ALL, delete_all};
pub use edit::{EDIT, SessionEdit, SessionUpdate, contribution_length};
pub use edited::SessionEdited;
pub use list::{LIST, list};
pub(crate) use poster_type::{PosterType, REMOVE_TYPE, TypeRemoval};
pub use poster_type::{READ_TYPE, is_poster_type};
pub use timetable_page::{SessionTraits, UNSCHEDULED, unscheduled};

use crate::http::Client;

#[derive(Debug, Clone)]
pub struct Session {
    pub id: SessionId,
    pub title: String,
    pub code: String,
    pub type_id: Option<u64>,
    pub protection: ProtectionMode,
}

/// The address of a session's page.
pub fn url(client: &Client, event: EventId, session: SessionId) -> String {
    client.link(format_args!("event/{event}/sessions/{session}/"))
}

pub fn missing(event: EventId, session: SessionId) -> Error {
    Error::not_found(format!("Event {event} has no session {session}.")).because(Cause::Unknown(IdKind::Session))
}
