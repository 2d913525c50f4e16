//! The dialogs of the timetable editor that Indico has had since release 2. Nothing else writes to a timetable.

mod dialog;
mod editor;
mod forms;
mod import;
mod undo;

pub use dialog::Dialogs;
pub use editor::{Editor, REMOVE, RETIME};
pub use forms::{ADD, EDIT_ENTRY, EntryEdit, NewEntry, contribution_length};
pub use import::{IMPORT, ImportRow, confirm_details, import};
pub use undo::{EntryEdited, EntryValues, NewConveners};
