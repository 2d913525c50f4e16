//! One thing that an agenda asks for.

use indico_model::ids::{ContributionId, EntryId, SubcontributionId};
use indico_model::people::Person;
use indico_model::text::TextEdit;
use indico_model::time::{Date, LocalTime};
use indico_model::{EntryKind, Title};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Length;
use crate::sheet::ExportedRow;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Item {
    /// Needed without an id.
    pub title: Option<Title>,
    pub kind: Option<ItemKind>,
    /// Default: after the previous item of its session, else of all.
    pub start: Option<LocalTime>,
    pub duration_minutes: Option<Length>,
    /// Whether a talk with no start gets a slot.
    pub scheduled: Option<bool>,
    /// A title; created if new.
    pub session: Option<String>,
    pub room_name: Option<String>,
    pub persons: Option<Vec<Person>>,
    pub description: Option<String>,
    #[serde(skip_serializing)]
    #[schemars(!skip_serializing)]
    pub description_edit: Option<TextEdit>,
    /// By name, as is type.
    pub track: Option<String>,
    pub r#type: Option<String>,
    pub board_number: Option<String>,
    pub contribution_id: Option<ContributionId>,
    pub subcontribution_id: Option<SubcontributionId>,
    pub entry_id: Option<EntryId>,
    #[serde(skip)]
    pub from_sheet: FromSheet,
}

/// What a row says that an item cannot.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct FromSheet {
    /// The day of a row that has a date but no time.
    pub day: Option<Date>,
    /// Without a start it gets no slot, and keeps any that it has.
    pub needs_no_slot: bool,
    /// What the rows around it suggest. It is for something that gets its first slot.
    pub likely_length: Option<Length>,
    /// The item's fields whose values no cell states, such as the `kind` of a row called "Lunch".
    pub assumed: Vec<&'static str>,
    /// Of a row with a checksum.
    pub exported: Option<ExportedRow>,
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
    pub fn is_subcontribution(&self) -> bool {
        self.kind == Some(ItemKind::Subcontribution) || self.subcontribution_id.is_some()
    }

    /// A subcontribution's `contribution_id` only says whose it is.
    pub(crate) fn has_own_id(&self) -> bool {
        if self.is_subcontribution() { self.subcontribution_id.is_some() } else { self.has_id() }
    }

    pub fn has_id(&self) -> bool {
        self.contribution_id.is_some() || self.subcontribution_id.is_some() || self.entry_id.is_some()
    }

    /// A block that names no session, and is not known by an id, is of the session with its own title.
    pub fn session_title(&self) -> Option<&str> {
        let names_own = self.kind == Some(ItemKind::SessionBlock) && self.entry_id.is_none();
        given(&self.session).or(self.title.as_deref().filter(|_| names_own))
    }

    pub(crate) fn people(&self) -> Option<&[Person]> {
        self.persons.as_deref().filter(|people| !people.is_empty())
    }
}
