//! What a sheet says of one entry, whatever its layout.

use std::collections::{BTreeMap, HashSet};

use indico_model::Error;
use indico_model::time::Date;

use super::columns::Column;
use super::exports::Export;
use super::name_lists::NameLists;
use super::notes::Notes;
use crate::agenda::{CellAddresses, Fault};

pub(super) fn at(column: Column) -> impl Fn(String) -> Fault {
    move |message| (column, Error::invalid_input(message))
}

#[derive(Default)]
pub(super) struct Line {
    pub(super) row: usize,
    pub(super) place: CellAddresses,
    pub(super) cells: BTreeMap<Column, String>,
    /// The day that a heading just above it names.
    pub(super) new_day: Option<Date>,
    /// Whether its end is only the time of a grid's next row.
    pub(super) has_assumed_end: bool,
    /// Whether a column of unknown meaning has words, which may be its title.
    pub(super) has_unread_words: bool,
}

impl Line {
    pub(super) fn cell(&self, column: Column) -> Option<&str> {
        self.cells.get(&column).map(String::as_str)
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.cells.contains_key(&column)
    }

    pub(super) fn is_empty_slot(&self) -> bool {
        let is_of_slot = |column: &Column| {
            matches!(column, Column::Date | Column::Start | Column::End | Column::Duration | Column::Room)
        };
        self.cells.keys().all(is_of_slot) && !self.has_unread_words
    }

    pub(super) fn has_id(&self) -> bool {
        Column::IDS.into_iter().any(|column| self.has(column))
    }
}

/// The lines of a tab, and what holds for all of them.
#[derive(Default)]
pub(super) struct Lines {
    pub(super) lines: Vec<Line>,
    pub(super) header_row: usize,
    pub(super) conventions: Conventions,
    pub(super) notes: Notes,
    /// Of rows that gave no line.
    pub(super) faults: Vec<Error>,
}

#[derive(Default)]
pub(super) struct Conventions {
    pub(super) export: Option<Export>,
    pub(super) is_our_export: bool,
    pub(super) is_grid: bool,
    /// Whether the caller says that rows without a start are to get none.
    pub(super) has_open_starts: bool,
    pub(super) names: NameLists,
    /// Those that rows with a title name.
    pub(super) sessions_of_talks: HashSet<String>,
    pub(super) duration_header: String,
    /// The states that the caller says are rejections, folded.
    pub(super) called_off: Vec<String>,
    /// The time zone that the header of the times names.
    pub(super) zone: Option<String>,
}

impl Conventions {
    /// A program states all that it means, so nothing is inferred from its rows.
    pub(super) fn is_by_a_program(&self) -> bool {
        self.export.is_some() || self.is_our_export
    }
}
