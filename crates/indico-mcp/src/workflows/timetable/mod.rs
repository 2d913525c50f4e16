//! Changing a timetable: reading what the planner needs, and carrying out its steps.

mod cost;
mod execute;
mod load;
mod rehearse;
mod report;
mod step;
mod verify;

use std::collections::HashSet;

use indico::events::{self, Event};
use indico::people::Directory;
use indico::{Route, contributions, sessions, timetable};
use indico_agenda::{Draft, Key, Programme};
use indico_model::ids::{EntryId, EventId};
use indico_model::time::Timestamp;
use indico_model::{EntryKind, Result};

pub use report::{Shifted, Slot};

use super::protection;
use crate::runtime::Call;

pub const READ: Route = Route::group(&[events::READ, timetable::READ_FOR_EDITING, contributions::LIST]);
/// What moving and resizing may take.
pub const MOVE: Route = Route::group(&[
    READ,
    events::DATES,
    timetable::RETIME,
    timetable::ADD,
    timetable::REMOVE,
    contributions::CREATE,
    contributions::SET_SESSION_OR_TRACK,
    protection::ROUTES,
]);
/// What any plan may take.
pub const WRITE: Route = Route::group(&[
    MOVE,
    timetable::EDIT_ENTRY,
    contributions::EDIT,
    contributions::WRITE_SUBCONTRIBUTION,
    sessions::CREATE,
    sessions::EDIT,
]);

/// An event and its programme, freshly read.
pub struct LiveProgramme<'a> {
    call: &'a Call,
    pub event: Event,
    pub programme: Programme,
    /// Lets an edit lose what Markdown cannot hold.
    pub drop_formatting: bool,
    creation_forms: contributions::CreationForms,
    directory: Directory,
    /// The activities whose stored description has tags or pictures, which an edit may be refused for.
    marked_up: HashSet<Key>,
}

impl LiveProgramme<'_> {
    pub fn draft(&self) -> Draft {
        Draft::new(self.programme.clone())
    }
}

/// Gives entries new starts and touches nothing else. A block takes along those of its contents that are not named.
/// It uses the routes of [`MOVE`].
pub async fn retime(call: &Call, event: EventId, starts: &[(EntryId, Timestamp)]) -> Result<()> {
    let live = LiveProgramme::read(call, event).await?;
    let mut moves = Vec::new();
    for (entry, start) in starts {
        moves.push((live.programme.entry(*entry)?, *start));
    }
    moves.sort_by_key(|(key, _)| live.programme[*key].kind != EntryKind::SessionBlock);
    let mut draft = live.draft();
    moves.into_iter().for_each(|(key, start)| draft.retime(key, start));
    live.execute(&draft.plan()?, &call.client().old_uncancellable()).await.map(drop)
}
