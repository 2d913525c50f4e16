//! The checksum of an exported row. It is a stored format: files outlive releases.
//!
//! It is `v2-` and then six hexadecimal digits for the event with the row's ids, and six for each of [`Field::ALL`]:
//! the first three bytes of the SHA-256 of what the cell means. So it holds however a spreadsheet spells a value.

use std::fmt;

use indico_model::text::{composed, single_spaced};
use indico_model::time::Date;
use sha2::{Digest, Sha256};

use crate::Programme;
use crate::sheet::columns::Column;
use crate::sheet::{calendar, clock};

const VERSION: &str = "v2-";
const DIGITS: usize = 6;

/// What can be edited by itself. A date and a time count as one, for a mixture of two edits is a time that nobody chose.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field(pub Column);

impl Field {
    pub const ALL: [Self; 10] = [
        Self(Column::Start),
        Self(Column::Duration),
        Self(Column::Title),
        Self(Column::Speakers),
        Self(Column::Session),
        Self(Column::Room),
        Self(Column::Description),
        Self(Column::Track),
        Self(Column::ContributionType),
        Self(Column::BoardNumber),
    ];

    pub fn columns(self) -> impl Iterator<Item = Column> {
        (self.0 == Column::Start).then_some(Column::Date).into_iter().chain([self.0])
    }

    /// One spelling for all that a spreadsheet may make of the cells.
    pub fn meaning(self, event: &Programme, cell: impl Fn(Column) -> String) -> String {
        let meanings = self.columns().map(|column| meaning(event, column, &cell(column)));
        meanings.collect::<Vec<_>>().join(" ").trim().to_owned()
    }
}

fn meaning(event: &Programme, column: Column, text: &str) -> String {
    let is_shown =
        |letter: &char| letter.is_whitespace() || !letter.is_control() && !"\u{200b}\u{feff}".contains(*letter);
    let text = composed(&text.chars().filter(is_shown).collect::<String>());
    let words = || single_spaced(&text);
    let value = match column {
        Column::Date => day(event, &text).map(|day| day.to_string()),
        Column::Start => clock::time(&text).ok().map(|time| time.strftime("%H:%M").to_string()),
        Column::Duration => clock::minutes(&text, 1.0).ok().map(|minutes| minutes.to_string()),
        Column::Description => Some(
            text.trim().replace("\r\n", "\n").split(['\n', '\r']).map(str::trim_end).collect::<Vec<_>>().join("\n"),
        ),
        _ => None,
    };
    value.unwrap_or_else(words)
}

/// The event may have moved to other days since the export.
fn day(event: &Programme, text: &str) -> Option<Date> {
    let text = match clock::split_date(text) {
        ("", date) | (date, "00:00" | "00:00:00" | "0:00") => date,
        _ => return None,
    };
    text.parse().ok().or_else(|| calendar::day(text, &event.days()).ok())
}

/// A row's ids as one text, which is empty if it has none.
pub struct Ids(String);

impl Ids {
    pub fn in_cells(cell: impl Fn(Column) -> String) -> Self {
        let columns = [("s", Column::SubcontributionId), ("c", Column::ContributionId), ("e", Column::EntryId)];
        let first = columns.into_iter().map(|(kind, column)| (kind, cell(column))).find(|(_, id)| !id.is_empty());
        Self(first.map(|(kind, id)| format!("{kind}{}", id.trim_end_matches(".0"))).unwrap_or_default())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn hash(&self, event: &Programme) -> u32 {
        hash(&format!("{} {}", event.event_id.map_or(0, |id| id.0), self.0))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Checksum {
    ids: u32,
    fields: Vec<u32>,
}

impl Checksum {
    pub fn of(event: &Programme, ids: &Ids, cell: impl Fn(Column) -> String) -> Self {
        Self { ids: ids.hash(event), fields: Field::ALL.map(|field| hash(&field.meaning(event, &cell))).into() }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.to_lowercase().strip_prefix(VERSION)?.to_owned();
        let number = |digits| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        let hashes: Vec<_> = digits.as_bytes().chunks(DIGITS).map(number).collect::<Option<_>>()?;
        let (ids, fields) = hashes.split_first().filter(|_| digits.len() == DIGITS * (1 + Field::ALL.len()))?;
        Some(Self { ids: *ids, fields: fields.into() })
    }

    pub fn is_of(&self, event: &Programme, ids: &Ids) -> bool {
        self.ids == ids.hash(event)
    }

    /// Whether the field had this meaning when it was exported.
    pub fn had(&self, field: Field, meaning: &str) -> bool {
        Field::ALL.iter().zip(&self.fields).any(|(known, stored)| *known == field && *stored == hash(meaning))
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(VERSION)?;
        [self.ids].iter().chain(&self.fields).try_for_each(|hash| write!(f, "{hash:0DIGITS$x}"))
    }
}

fn hash(text: &str) -> u32 {
    Sha256::digest(text).iter().take(DIGITS / 2).fold(0, |sum, byte| sum << 8 | u32::from(*byte))
}
