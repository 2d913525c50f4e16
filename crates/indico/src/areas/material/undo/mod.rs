//! Taking back what was added to, or changed in, an owner's material.

mod added;
mod edited;
mod folder;
mod versions;

use indico_model::{Code, Result};

pub use added::AttachmentAdded;
pub use edited::AttachmentEdited;
pub(super) use edited::{Replacement, say_what_stays};
pub use folder::FolderCreated;
pub(super) use versions::{OldFile, Uploaded};

use crate::form::Fields;
use crate::undo::{Reversal, as_conflict};

/// Something of ours that is gone, by itself or with its owner, needs no removing.
fn removal(thing: &str, prepared: Result<Reversal>) -> Result<Reversal> {
    match prepared {
        Err(error) if error.code == Code::NotFound => Ok(Reversal::default()),
        other => other.map_err(|error| as_conflict(thing, error)),
    }
}

/// The first field, with its value, that we leave empty in a new attachment or folder and someone has filled.
fn filled_in(form: &Fields) -> Option<(&'static str, serde_json::Value)> {
    let description = form.text("description").trim();
    let has_protection = form.is_ticked("protected") || !["", "[]"].contains(&form.text("acl").trim());
    let description = (!description.is_empty()).then(|| ("description", description.into()));
    description.or_else(|| has_protection.then(|| ("protection", "its own".into())))
}
