//! The wanted agenda, and errors that point at the row or item at fault.

use std::collections::BTreeMap;

use indico_model::ids::{ContributionId, EntryId};
use indico_model::people::Person;
use indico_model::text::TextEdit;
use indico_model::time::{Date, LocalTime};
use indico_model::{EntryKind, Error, Result, Title};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Length;
use crate::sheet::columns::{Column, label};

pub const MAX_ITEMS: usize = 2000;
/// How many faults one error lists.
const FAULTS_SHOWN: usize = 25;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Item {
    /// Needed without an id.
    pub title: Option<Title>,
    pub kind: Option<ItemKind>,
    /// Default: after the previous item of its session, or else the previous item.
    pub start: Option<LocalTime>,
    pub duration_minutes: Option<Length>,
    /// A title; created if new.
    pub session: Option<String>,
    pub room_name: Option<String>,
    pub persons: Option<Vec<Person>>,
    pub description: Option<String>,
    #[serde(skip_serializing)]
    #[schemars(!skip_serializing)]
    pub description_edit: Option<TextEdit>,
    pub contribution_id: Option<ContributionId>,
    pub entry_id: Option<EntryId>,
    // The day of a row that has a date but no time.
    #[serde(skip)]
    pub day: Option<Date>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ItemKind {
    Contribution,
    Break,
    SessionBlock,
    Subcontribution,
}

impl ItemKind {
    pub(crate) fn of_entry(self) -> Option<EntryKind> {
        match self {
            Self::Contribution => Some(EntryKind::Contribution),
            Self::Break => Some(EntryKind::Break),
            Self::SessionBlock => Some(EntryKind::SessionBlock),
            Self::Subcontribution => None,
        }
    }
}

impl From<EntryKind> for ItemKind {
    fn from(kind: EntryKind) -> Self {
        match kind {
            EntryKind::Contribution => Self::Contribution,
            EntryKind::Break => Self::Break,
            EntryKind::SessionBlock => Self::SessionBlock,
        }
    }
}

/// Text that is given and not blank. A blank changes nothing.
pub(crate) fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

impl Item {
    /// A block that names no session, and is not known by an id, is of the session with its own title.
    pub fn session_title(&self) -> Option<&str> {
        let names_own = self.kind == Some(ItemKind::SessionBlock) && self.entry_id.is_none();
        given(&self.session).or(self.title.as_deref().filter(|_| names_own))
    }

    pub(crate) fn people(&self) -> Option<&[Person]> {
        self.persons.as_deref().filter(|people| !people.is_empty())
    }
}

#[derive(Debug, Clone, Default)]
pub struct Agenda {
    pub items: Vec<Item>,
    /// What the reader of a sheet ignored or assumed.
    pub notes: Vec<String>,
    /// Each item's row, if they come from a sheet.
    pub(crate) rows: Vec<usize>,
    pub(crate) columns: BTreeMap<Column, usize>,
}

impl Agenda {
    pub fn new(items: Vec<Item>) -> Result<Self> {
        check_count(items.len())?;
        Ok(Self { items, ..Self::default() })
    }

    pub fn row(&self, item: usize) -> Option<usize> {
        self.rows.get(item).copied()
    }

    /// `Row 5, cell C5` or `items[3].start`.
    pub(crate) fn cite(&self, item: usize, column: Column) -> String {
        if let Some(row) = self.row(item) {
            return self.cite_cell(row, column);
        }
        let field = match column {
            Column::Date | Column::Start => "start",
            Column::End | Column::Duration => "duration_minutes",
            Column::Kind => "kind",
            Column::Title => "title",
            Column::Speakers | Column::FirstName | Column::LastName | Column::Email | Column::Affiliation => "persons",
            Column::Session => "session",
            Column::Room => "room_name",
            Column::Description => "description",
            Column::ContributionId => "contribution_id",
            Column::EntryId => "entry_id",
        };
        format!("items[{item}].{field}")
    }

    pub(crate) fn cite_cell(&self, row: usize, column: Column) -> String {
        match self.columns.get(&column) {
            Some(index) => format!("Row {row}, cell {}{row}", label(*index)),
            None => format!("Row {row}"),
        }
    }
}

pub(crate) fn check_count(items: usize) -> Result<()> {
    if items > MAX_ITEMS {
        return Err(Error::too_large(format!(
            "The agenda has {items} items; the limit is {MAX_ITEMS}. Apply it in parts, such as a day at a time."
        )));
    }
    Ok(())
}

/// All the faults as one error, so that one round of corrections is enough.
pub(crate) fn refuse(faults: Vec<Error>) -> Result<()> {
    let Some(first) = faults.first() else { return Ok(()) };
    let shown = faults.iter().take(FAULTS_SHOWN).map(|fault| format!("{}.", fault.message.trim_end_matches('.')));
    let mut lines: Vec<_> = shown.collect();
    if faults.len() > FAULTS_SHOWN {
        lines.push(format!("There are {} more faults.", faults.len() - FAULTS_SHOWN));
    }
    let all = Error { message: lines.join("\n"), ..first.clone() };
    Err(faults.into_iter().flat_map(|fault| fault.causes).fold(all, Error::because).and("Nothing was changed."))
}
