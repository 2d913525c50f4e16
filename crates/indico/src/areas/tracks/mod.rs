//! Tracks: the topics into which a conference sorts its abstracts and contributions.

mod create;
mod delete;
mod edit;
mod list;

use indico_model::ids::{EventId, TrackId};
use indico_model::{Cause, Error, IdKind};
use serde::Deserialize;

pub use create::{CREATE, NewTrack, TrackValues};
pub use delete::{DELETE, SentTrack, delete};
pub use edit::{EDIT, TrackEdit, TrackEdited};
pub use list::{LIST, LIST_TITLES, list, list_titles};

#[derive(Debug, Clone, Deserialize)]
pub struct Track {
    pub id: TrackId,
    pub title: String,
    pub code: String,
    /// Markdown. Before release 3.3.9 no list has it or the code, and both are empty.
    #[serde(default)]
    pub description: String,
}

pub fn missing(event: EventId, track: TrackId) -> Error {
    Error::not_found(format!("Event {event} has no track {track}.")).because(Cause::Unknown(IdKind::Track))
}
