//! Minutes, which Indico calls notes. Readers get them as HTML; those who may edit them also get their source.

mod rendered;
mod source;
mod undo;
mod write;

use indico_model::RevisionId;
use indico_model::time::Timestamp;

pub use rendered::{READ, read};
pub(crate) use rendered::{exported_note, read_of_existing};
pub use source::{READ_SOURCE, read_source};
pub use undo::MinutesSaved;
pub use write::{NewRevision, NoteEdit, WRITE};

#[derive(Debug, Clone)]
pub struct Note {
    /// Markdown.
    pub text: String,
    pub revision: RevisionId,
    /// When this revision was saved.
    pub modified: Option<Timestamp>,
}
