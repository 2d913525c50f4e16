//! The wanted agenda, and errors that point at the row or item at fault.

use std::collections::BTreeMap;

use indico_model::text::{comma_list, shorten};
use indico_model::{Error, Result};

use crate::Item;
use crate::sheet::columns::{Column, label};

pub const MAX_ITEMS: usize = 2000;
/// How many faults one error lists.
const FAULTS_SHOWN: usize = 25;
/// Of those with the same words. The rest are only named.
const ALIKE_SHOWN: usize = 3;

/// What is wrong with an item, and in which of its cells.
pub(crate) type Fault = (Column, Error);

#[derive(Debug, Clone, Default)]
pub struct Agenda {
    pub items: Vec<Item>,
    /// What the reader of a sheet ignored or assumed.
    pub notes: Vec<String>,
    /// The rows that create nothing, and why.
    pub skipped: Vec<Skipped>,
    /// Each item's row, if they come from a sheet.
    pub(crate) rows: Vec<usize>,
    /// Where in its row each item's cells are.
    pub(crate) places: Vec<CellAddresses>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct CellAddresses {
    /// The name of its tab, if several are read.
    pub(crate) tab: Option<String>,
    pub(crate) columns: BTreeMap<Column, usize>,
}

impl CellAddresses {
    pub(crate) fn tab_prefix(&self) -> String {
        self.tab.as_ref().map(|tab| format!("Tab {:?}: ", shorten(tab, 40))).unwrap_or_default()
    }

    pub(crate) fn cite(&self, row: usize, index: Option<usize>) -> String {
        let cell = index.map(|index| format!(", cell {}{row}", label(index))).unwrap_or_default();
        format!("{}Row {row}{cell}", self.tab_prefix())
    }

    pub(crate) fn cite_column(&self, row: usize, column: Column) -> String {
        self.cite(row, self.columns.get(&column).copied())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Skipped {
    pub row: usize,
    pub title: Option<String>,
    pub reason: String,
}

impl Agenda {
    pub fn new(items: Vec<Item>) -> Result<Self> {
        check_count(items.len())?;
        Ok(Self { items, ..Self::default() })
    }

    pub fn row(&self, item: usize) -> Option<usize> {
        self.rows.get(item).copied()
    }

    /// If several are read.
    pub fn tab(&self, item: usize) -> Option<&str> {
        self.places.get(item)?.tab.as_deref()
    }

    /// `Row 5, cell C5` or `items[3].start`.
    pub(crate) fn cite(&self, item: usize, column: Column) -> String {
        if let Some((row, place)) = self.row(item).zip(self.places.get(item)) {
            return place.cite_column(row, column);
        }
        let field = match column {
            Column::Date | Column::Start => "start",
            Column::End | Column::Duration => "duration_minutes",
            Column::Kind | Column::State => "kind",
            Column::Title | Column::Key => "title",
            Column::Speakers | Column::FirstName | Column::LastName | Column::Email | Column::Affiliation => "persons",
            Column::Session => "session",
            Column::Room => "room_name",
            Column::Description => "description",
            Column::ContributionId => "contribution_id",
            Column::SubcontributionId => "subcontribution_id",
            Column::EntryId | Column::Checksum => "entry_id",
            Column::Track => "track",
            Column::ContributionType => "type",
            Column::BoardNumber => "board_number",
        };
        format!("items[{item}].{field}")
    }

    /// The value for each item, or one error that cites the fault of each.
    pub(crate) fn all_or_faults<T>(
        &self,
        checked: impl IntoIterator<Item = (usize, Result<T, Fault>)>,
    ) -> Result<Vec<T>> {
        let (mut values, mut faults) = (Vec::new(), Vec::new());
        for (item, value) in checked {
            match value {
                Ok(value) => values.push(value),
                Err((column, error)) => faults.push(error.about(self.cite(item, column))),
            }
        }
        refuse(faults).map(|()| values)
    }

    pub(crate) fn push(&mut self, item: Item, row: usize, place: CellAddresses) {
        self.items.push(item);
        self.rows.push(row);
        self.places.push(place);
    }

    /// Adds the agenda of a further tab.
    pub(crate) fn append(&mut self, Self { items, notes, skipped, rows, places }: Self) {
        self.items.extend(items);
        self.notes.extend(notes);
        self.skipped.extend(skipped);
        self.rows.extend(rows);
        self.places.extend(places);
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
    let (mut lines, mut alike) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for fault in &faults {
        let (place, what) = fault.message.split_once(": ").unwrap_or(("", &fault.message));
        let places = alike.entry(what).or_default();
        if places.len() < ALIKE_SHOWN {
            lines.push((what, places.len(), format!("{}.", fault.message.trim_end_matches('.'))));
        }
        places.push(place.rsplit_once(", cell ").map_or(place, |(_, cell)| cell));
    }
    let more = lines.len().saturating_sub(FAULTS_SHOWN);
    let with_the_others = |(what, position, line): (&str, usize, String)| {
        let others = alike.get(what).and_then(|places| places.get(ALIKE_SHOWN..)).unwrap_or_default();
        match position + 1 == ALIKE_SHOWN && !others.is_empty() {
            true => format!("{line} The same for {}.", comma_list(others, 60)),
            false => line,
        }
    };
    let mut lines: Vec<_> = lines.into_iter().take(FAULTS_SHOWN).map(with_the_others).collect();
    lines.extend((more > 0).then(|| format!("There are at least {more} more faults.")));
    let all = Error { message: lines.join("\n"), ..first.clone() };
    Err(faults.into_iter().flat_map(|fault| fault.causes).fold(all, Error::because).and("Nothing was changed."))
}
