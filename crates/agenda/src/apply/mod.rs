//! Edits a draft into the programme that an agenda describes.

mod blocks;
mod bounds;
mod details;
mod identify;
mod layout;
mod parts;
mod people;
mod sessions;
mod skipping;
mod slotless;

use indico_model::text::comma_list;
use indico_model::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::layout::Row;
use self::sessions::Spellings;
pub use self::sessions::session_likeness;
use crate::agenda::refuse;
use crate::sheet::columns::Column;
use crate::sheet::round_trip;
use crate::{Agenda, Draft, Key, Programme};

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
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ItemOutcome {
    pub key: Key,
    /// A subcontribution's place in the talk that `key` names.
    pub subcontribution: Option<usize>,
    pub status: Status,
    /// The item's fields that get a value which it does not give.
    pub assumed: Vec<&'static str>,
}

impl Draft {
    /// Gives one outcome for each item, or one error that lists every fault.
    pub fn apply(&mut self, agenda: &Agenda, same_title: Option<SameTitle>) -> Result<Vec<ItemOutcome>> {
        let mut spellings = Spellings::of(&self.before);
        let (rows, parts) = identify::rows(agenda, &self.before, &mut spellings)?;
        self.warnings.extend(spellings.remarks);
        let sessions = self.add_sessions(&rows);
        let (mut rows, slotless) = slotless::set_apart(agenda, &self.before, rows, same_title)?;
        let mut unplaced = self.keep_slotless(agenda, &slotless, &sessions)?;
        layout::resolve(self, agenda, &mut rows, &slotless, same_title)?;
        let mut placed = self.place_rows(agenda, &rows, &sessions)?;
        let leftovers: Vec<_> = self.before.activities().filter(|(_, activity)| activity.is_placeholder()).collect();
        for (key, _) in leftovers {
            (self.after[key].start, self.after[key].parent) = (None, None);
        }
        refuse(self.house(agenda, &placed))?;
        self.check_beginning(agenda, &rows)?;
        placed.append(&mut unplaced);
        let outcomes = self.describe_all(agenda, &placed, &parts)?;
        round_trip::require_no_conflict(agenda, &outcomes, &self.before, &self.after)?;
        Ok(outcomes)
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

/// Of an item that shares only its title with `others`.
fn title_clash(programme: &Programme, others: &[Key], same_title: Option<SameTitle>) -> Error {
    let others = comma_list(others.iter().map(|other| programme.describe(*other)), 5);
    let advice = match same_title {
        None => "Give its id to edit it, or set same_title to update (edit it) or create (add another)",
        Some(_) => "The title alone does not say which is which; give ids",
    };
    Error::conflict(format!("the event already has {others}. {advice}."))
}

/// A row, and the thing that it stands for.
struct Placed<'a> {
    row: &'a Row<'a>,
    key: Key,
    /// Whether it has the start that it had, or that the move of its block gave it.
    keeps_start: bool,
    assumed: Vec<&'static str>,
}
