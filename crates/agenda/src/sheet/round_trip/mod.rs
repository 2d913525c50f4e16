//! An exported sheet, and what was edited in it. Each row has a checksum of its cells as they were exported, so that
//! applying it changes only what was edited in the file, and nothing that was changed in Indico since.

mod cells;
mod checksum;
mod edits;
mod merge;

pub(super) use cells::{COLUMNS, Cell, rows};
pub(super) use edits::keep_edits;
pub(crate) use merge::{rebase, require_no_conflict};

use self::checksum::{Checksum, Field};

#[derive(Debug, Clone, PartialEq)]
pub struct ExportedRow {
    checksum: Checksum,
    /// Each with its text in the file.
    edited: Vec<(Field, String)>,
    /// Edited or not, to name the row by.
    pub(crate) title: Option<String>,
    /// What its session was called, unless that cell is edited.
    session: Option<String>,
}
