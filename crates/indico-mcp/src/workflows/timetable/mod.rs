//! Changing a timetable: reading what the planner needs, and checking and carrying out its plan.

mod change;
mod classic;
mod for_agenda;
mod for_checks;
mod labels;
mod load;
mod people;
mod subcontributions;
mod undo;

use std::collections::{HashMap, HashSet};

use indico::events::{self, Event};
use indico::people::{Directory, EVENT_PERSONS};
use indico::{Client, Route, Writer, contributions, sessions, timetable, tracks};
use indico_agenda::{Draft, Key, Programme};
use indico_model::Result;
use indico_model::ids::{EntryId, EventId, SessionId};
use indico_model::time::Timestamp;

pub use change::{Outcome, TimetableChange};
pub use classic::{EntryEdited, Progress};
pub use undo::TimetableChanged;

use super::protection;

pub const READ: Route = Route::group(&[events::READ, timetable::READ_FOR_EDITING, contributions::LIST]);
/// The same, with the subcontributions.
pub const READ_ALL: Route = Route::group(&[READ, contributions::ANY_SUBCONTRIBUTIONS]);
/// The same, with all that an export has.
pub const EXPORT: Route = Route::group(&[READ_ALL, contributions::LIST, contributions::EDIT_SUBCONTRIBUTION]);
/// What adding, moving and resizing may take.
pub const MOVE: Route = Route::group(&[READ, classic::MOVE, protection::ROUTES]);
/// The same, and editing a block or a break.
pub const EDIT_ENTRY: Route = Route::group(&[MOVE, classic::EDIT_ENTRY]);
pub const REMOVE: Route = Route::group(&[
    events::READ,
    timetable::READ,
    contributions::LIST,
    contributions::READ,
    classic::REMOVE,
    protection::ROUTES,
]);
/// What any plan may take.
pub const WRITE: Route = Route::group(&[
    READ_ALL,
    EDIT_ENTRY,
    classic::IMPORT,
    EVENT_PERSONS,
    contributions::EDIT,
    contributions::WRITE_SUBCONTRIBUTION,
    sessions::CREATE,
    sessions::EDIT,
    tracks::LIST_TITLES,
]);

/// An event and its programme, freshly read.
pub struct LiveProgramme {
    client: Client,
    pub event: Event,
    pub programme: Programme,
    /// Lets an edit lose what Markdown cannot hold.
    pub drop_formatting: bool,
    creation_forms: contributions::CreationForms,
    directory: Directory,
    /// The event's, if an agenda changes any talk's.
    tracks: Vec<tracks::Track>,
    /// The activities whose stored description has tags or pictures, which an edit may be refused for.
    marked_up: HashSet<Key>,
    /// Whether posters have their blocks' times in place of their own, which the caller may not read.
    hides_poster_times: bool,
    /// In an undo, the edits of blocks and breaks that its plan takes back.
    restorations: HashMap<Key, EntryEdited>,
}

impl LiveProgramme {
    pub fn draft(&self) -> Draft {
        Draft::new(self.programme.clone())
    }
}

/// `None` outside any session, and in one that is yet to be created.
fn session_id(programme: &Programme, key: Key) -> Option<SessionId> {
    programme[programme[key].session?].id
}

/// Takes entries out of an event that this call has made, so nothing is recorded. It uses the routes of [`REMOVE`].
pub async fn remove_from_new(writer: &Writer, event: EventId, entries: &[EntryId]) -> Result<()> {
    let writer = &writer.with_client(|client| client.without_warnings());
    let (event, timetable) = timetable::Timetable::read_with_event(writer, event).await?;
    let live = LiveProgramme::of(writer, event, timetable);
    let mut draft = live.draft();
    for entry in entries {
        draft.remove(live.programme.entry(*entry)?);
    }
    live.prepare(draft).await?.carry_out(writer).await.map(drop)
}

/// Gives entries new starts and touches nothing else. A block takes along those of its contents that are not named.
/// It uses the routes of [`MOVE`], and leaves the record for an undo to its caller.
pub async fn retime(writer: &Writer, event: EventId, starts: &[(EntryId, Timestamp)]) -> Result<()> {
    let live = LiveProgramme::read(writer, event).await?;
    let mut moves = Vec::new();
    for (entry, start) in starts {
        moves.push((live.programme.entry(*entry)?, *start));
    }
    moves.sort_by_key(|(key, _)| !live.programme[*key].is_block());
    let mut draft = live.draft();
    moves.into_iter().for_each(|(key, start)| draft.retime(key, start));
    live.prepare(draft).await?.carry_out(&writer.uncancellable()).await.map(drop)
}
