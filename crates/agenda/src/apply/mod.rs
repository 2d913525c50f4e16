//! Edits a draft into the programme that an agenda describes.

mod blocks;
mod details;
mod identify;
mod layout;

use indico_model::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::layout::Row;
use crate::agenda::refuse;
use crate::sheet::columns::Column;
use crate::{Agenda, Draft, Key};

/// What to do with an item that shares only its title with something in the event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SameTitle {
    Create,
    Update,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Created,
    Updated,
    Unchanged,
}

/// What becomes of one item.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ItemOutcome {
    pub key: Key,
    /// A subcontribution's place in the talk that `key` names.
    pub subcontribution: Option<usize>,
    pub status: Status,
}

impl Draft {
    /// Gives one outcome for each item, or one error that lists every fault.
    pub fn apply(&mut self, agenda: &Agenda, same_title: Option<SameTitle>) -> Result<Vec<ItemOutcome>> {
        let mut rows = identify::rows(agenda, &self.before)?;
        layout::resolve(self, agenda, &mut rows, same_title)?;
        let placed = self.place_rows(agenda, &rows)?;
        let leftovers: Vec<_> = self.before.activities().filter(|(_, activity)| activity.is_placeholder()).collect();
        for (key, _) in leftovers {
            (self.after[key].start, self.after[key].parent) = (None, None);
        }
        refuse(self.house(agenda, &placed))?;
        self.check_beginning(agenda, &rows)?;
        self.describe_rows(agenda, &placed)
    }

    /// An item cannot begin with the event while another moves that beginning: a second run would give other times.
    fn check_beginning(&self, agenda: &Agenda, rows: &[Row]) -> Result<()> {
        let is_untimed =
            |row: &&Row| row.start.is_none() && row.named.is_none_or(|key| self.before[key].start.is_none());
        let starts_earlier = self.after.scheduled().any(|(.., period)| period.start < self.before.period.start);
        let first = rows.first().filter(is_untimed).filter(|_| starts_earlier);
        let fault = Error::invalid_input("a start is needed, as another item starts before the event does.");
        refuse(Vec::from_iter(first.map(|row| fault.about(agenda.cite(row.index, Column::Start)))))
    }
}

/// A row, and the thing that it stands for.
struct Placed<'a> {
    row: &'a Row<'a>,
    key: Key,
    /// Whether it has the start that it had, or that the move of its block gave it.
    keeps_start: bool,
}
