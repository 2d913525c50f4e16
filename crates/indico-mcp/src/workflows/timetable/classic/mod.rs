//! Carries out a plan through the dialogs of Indico's classic timetable editor.
//!
//! This is the seam: only this folder knows the planner's steps and `indico::timetable_dialogs`. Another way to write
//! a timetable would have to offer what this file exports, and no more.

mod cost;
mod create;
mod execute;
mod forms;
mod import;
mod queue;
mod records;
mod rehearse;
mod step;
mod verify;

use indico::{Route, contributions, events, timetable_dialogs};
pub use timetable_dialogs::EntryEdited;
pub(super) use timetable_dialogs::{EDIT_ENTRY, EntryValues, IMPORT, REMOVE, contribution_length};

pub(super) use execute::carry_out;
pub use records::Progress;
pub(super) use records::{entry_reversal, only_edits_one, require_unchanged, slots_a_poster};
pub(super) use rehearse::{needs_rehearsal, rehearse, require_manager_where_needed, require_rights, spans_sessions};

pub(super) const MOVE: Route = Route::group(&[
    events::DATES,
    timetable_dialogs::RETIME,
    timetable_dialogs::ADD,
    REMOVE,
    contributions::CREATE,
    contributions::SET_SESSION_OR_TRACK,
]);
