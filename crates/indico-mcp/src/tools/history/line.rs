//! What a change did, in one line.

use indico_model::text::{comma_list, shorten};

use crate::store::ChangeRow;

pub fn did(change: &ChangeRow) -> String {
    let writes = comma_list(change.writes.iter().map(|write| shorten(write, 100)), 3);
    if change.summary.is_empty() || writes.contains(&change.summary) {
        writes
    } else {
        format!("{writes}: {}", change.summary)
    }
}

/// Why all or part of it stays.
pub fn cannot_undo(change: &ChangeRow) -> Option<String> {
    let has_no_record = (!change.can_be_undone).then(|| "It did nothing that can be taken back.".to_owned());
    change.lasting.clone().or(has_no_record)
}
