//! Finding what a write made when its reply was never seen.

use std::fmt::Display;

use indico_model::text::comma_list;
use indico_model::{Error, Result};

use crate::html::is_same_title;

/// A record of a creation, as far as finding its thing goes.
pub(super) struct RecordedCreation<'a, Id> {
    pub id: Option<Id>,
    pub title: &'a str,
    /// What was there before, and so is not ours.
    pub older: &'a [Id],
}

/// Each record's id, or `None` if its write did not arrive. `present` are the ids and titles of all that could be ours.
/// Whoever uses an id must still compare the thing with its record.
pub(super) fn ids_of<Id: Copy + Ord + Display>(
    sought: &[RecordedCreation<Id>],
    mut present: Vec<(Id, String)>,
) -> Result<Vec<Option<Id>>> {
    present.retain(|(id, _)| sought.iter().all(|record| record.id != Some(*id) && !record.older.contains(id)));
    present.sort();
    let mut ids = Vec::new();
    for RecordedCreation { id, title, .. } in sought {
        let first = present.iter().position(|(_, other)| id.is_none() && is_same_title(title, other));
        ids.push(id.or(first.map(|at| present.remove(at).0)));
    }
    for (RecordedCreation { title, .. }, taken) in sought.iter().zip(&ids).filter(|(record, _)| record.id.is_none()) {
        let rivals: Vec<_> =
            present.iter().filter(|(_, other)| is_same_title(title, other)).map(|(id, _)| id).collect();
        if !rivals.is_empty() {
            return Err(Error::conflict(format!(
                "Several things titled {title:?} have appeared ({}), and which is of this change cannot be told.",
                comma_list(taken.iter().chain(rivals), 10)
            )));
        }
    }
    Ok(ids)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(sought: &[(Option<u32>, &str)], present: &[(u32, &str)]) -> Result<Vec<Option<u32>>> {
        let sought: Vec<_> =
            sought.iter().map(|(id, title)| RecordedCreation { id: *id, title, older: &[1] }).collect();
        ids_of(&sought, present.iter().map(|(id, title)| (*id, (*title).to_owned())).collect())
    }

    #[test]
    fn only_what_is_neither_older_nor_another_records_is_taken() {
        let sought = [(None, "Q&A"), (Some(2), "Q&A"), (None, "Q&A"), (None, "Lost")];
        let found = find(&sought, &[(1, "Q&A"), (2, "Q&A"), (3, "Q&A"), (4, "Other")]).unwrap();
        assert_eq!(found, [Some(3), Some(2), None, None]);
    }

    #[test]
    fn more_new_namesakes_than_records_are_a_conflict() {
        let refusal = find(&[(None, "Q&A")], &[(2, "Q&A"), (3, "Q&A")]).unwrap_err();
        assert!(refusal.message.contains("(2, 3)"), "{refusal}");
    }
}
