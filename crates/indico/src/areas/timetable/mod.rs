//! An event's timetable: blocks, contributions and breaks, each in a slot.

mod published;
mod read;
mod wire;

use indico_model::EntryKind;

pub use published::PublishedEntry;
pub use read::{MY_SESSIONS, READ, READ_FOR_EDITING, READ_SESSION, coordinated_sessions};
pub(crate) use wire::WireEntry;

use crate::Client;
use indico_model::ids::{ContributionId, EntryId, EventId, PublicId, SessionBlockId, SessionId};
use indico_model::people::StoredPerson;
use indico_model::time::{SignedDuration, Timestamp, Zone};

/// The address of an event's timetable.
pub fn url(client: &Client, event: EventId) -> String {
    client.link(format_args!("event/{event}/timetable/"))
}

#[derive(Debug, Clone)]
pub struct Timetable {
    pub zone: Zone,
    /// Flat and in start order; a block comes before its contents.
    pub entries: Vec<Entry>,
    /// Whether it holds only some sessions: those that the caller asked for, or coordinates in a draft.
    pub is_partial: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub id: EntryId,
    pub kind: EntryKind,
    /// A block's own title, which may be empty; see [`Entry::shown_title`].
    pub title: String,
    /// A poster shows its block's times.
    pub start: Timestamp,
    pub end: Timestamp,
    /// The entry of the block that this is inside.
    pub parent: Option<EntryId>,
    pub session: Option<SessionRef>,
    /// The block that this is, or is inside.
    pub block: Option<SessionBlockId>,
    pub contribution: Option<(ContributionId, PublicId)>,
    pub venue: String,
    pub room: String,
    pub inherits_place: bool,
    /// A contribution's speakers or a block's conveners.
    pub people: Vec<StoredPerson>,
    /// As stored: Markdown, or HTML in an old contribution. A block has its session's.
    pub description: String,
    pub has_material: bool,
    /// Empty if it has none.
    pub board_number: String,
    /// A contribution's programme code, or a block's session's.
    pub code: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionRef {
    pub id: SessionId,
    pub title: String,
    pub code: String,
    pub is_poster: bool,
    /// The default length of its contributions.
    pub contribution_length: SignedDuration,
}

impl Entry {
    /// An untitled block goes by its session's title.
    pub fn shown_title(&self) -> &str {
        match &self.session {
            Some(session) if self.title.is_empty() => &session.title,
            _ => &self.title,
        }
    }

    pub fn session_id(&self) -> Option<SessionId> {
        self.session.as_ref().map(|session| session.id)
    }

    pub fn contribution_id(&self) -> Option<ContributionId> {
        self.contribution.map(|(id, _)| id)
    }
}

impl Timetable {
    pub fn slot_of(&self, contribution: ContributionId) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.contribution_id() == Some(contribution))
    }
}
