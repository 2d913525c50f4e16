//! What a change did, in one line.

use indico_model::text::{comma_list, shorten};

use crate::store::ChangeRow;

pub fn did(change: &ChangeRow) -> String {
    let writes = comma_list(change.writes.iter().map(|write| shorten(write, 160)), 2);
    let news: Vec<_> = change.summary.split("; ").filter(|part| !writes.contains(part)).collect();
    if news.is_empty() { writes } else { format!("{writes}: {}", news.join("; ")) }
}

/// Why all or part of it stays.
pub fn cannot_undo(change: &ChangeRow) -> Option<String> {
    let has_no_record = (!change.can_be_undone).then(|| "It did nothing that can be taken back.".to_owned());
    change.lasting.clone().or(has_no_record)
}
