//! Any other list with a header, such as one of people. It takes the same files as an agenda.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use indico_model::text::{comma_list, shorten};
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::columns::all_letters;
use super::grid::{Grid, Row};
use super::header::HEADER_DEPTH;
use super::write::unguarded;
use super::{encoding, separated, tabs, workbook};

#[derive(Default, Serialize, Deserialize)]
pub struct ListReading {
    /// The header is the first row that has one of these headings.
    pub keys: Vec<String>,
    pub tab: Option<String>,
    pub encoding: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct List {
    pub columns: Vec<ListColumn>,
    /// The headings with nothing below them.
    pub empty_columns: Vec<String>,
    /// What was guessed or left out.
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct ListColumn {
    /// `column 4` if it has none.
    pub heading: String,
    /// Those that are filled, by the row that a spreadsheet shows.
    pub cells: BTreeMap<usize, String>,
}

impl List {
    /// As [`Table::find`](super::Table::find), this belongs in a process that can be killed.
    pub fn find(bytes: &[u8], reading: &ListReading) -> Result<Self> {
        let keys: BTreeSet<_> = reading.keys.iter().map(|key| all_letters(key)).collect();
        let (grid, note) = match workbook::is_workbook(bytes) {
            true => of_workbook(workbook::filled_tabs(bytes)?, reading.tab.as_deref(), &keys)?,
            false => of_text(bytes, reading.encoding.as_deref(), &keys)?,
        };
        encoding::require_undamaged(&grid)?;
        let grid = Grid::bounded(vec![grid])?.pop().unwrap_or_default();
        let (number, header) = header(&grid, &keys).ok_or_else(|| no_header(&grid, reading))?;
        let mut columns = BTreeMap::new();
        for (row, cells) in grid.rows.range(number + 1..).filter(|(_, cells)| *cells != header) {
            for (index, text) in cells {
                let heading = header.get(index).cloned().unwrap_or_else(|| format!("column {}", index + 1));
                let column = columns.entry(index).or_insert(ListColumn { heading, cells: BTreeMap::new() });
                column.cells.insert(*row, unguarded(text).to_owned());
            }
        }
        if columns.is_empty() {
            return Err(Error::invalid_input(format!("The sheet has nothing below its header in row {number}.")));
        }
        let empty = header.iter().filter(|(index, _)| !columns.contains_key(index));
        let empty_columns = empty.map(|(_, heading)| heading.clone()).collect();
        Ok(Self { columns: columns.into_values().collect(), empty_columns, notes: Vec::from_iter(note) })
    }
}

/// A title such as `Email` alone gives way to a wider row below it.
fn header<'a>(grid: &'a Grid, keys: &BTreeSet<String>) -> Option<(usize, &'a Row)> {
    let rows = grid.rows.iter().take(HEADER_DEPTH).map(|(number, cells)| (*number, cells));
    let keyed = rows.filter(|(_, cells)| cells.values().any(|text| keys.contains(&all_letters(text))));
    keyed.min_by_key(|(_, cells)| cells.len() == 1)
}

fn no_header(grid: &Grid, reading: &ListReading) -> Error {
    let widest = grid.rows.values().take(HEADER_DEPTH).min_by_key(|cells| Reverse(cells.len()));
    let cells = widest.into_iter().flat_map(Row::values).map(|text| format!("{:?}", shorten(text, 40)));
    Error::invalid_input(format!(
        "No column is headed {} or the like. The sheet begins with: {}.",
        comma_list(reading.keys.iter().take(3), 3),
        comma_list(cells, 15)
    ))
}

fn of_text(bytes: &[u8], label: Option<&str>, keys: &BTreeSet<String>) -> Result<(Grid, Option<String>)> {
    let (text, note) = encoding::decode(bytes, label)?;
    Ok((separated::read(&text, |grid| header(grid, keys).map(|(_, cells)| cells.len()))?, note))
}

fn of_workbook(all: Vec<Grid>, name: Option<&str>, keys: &BTreeSet<String>) -> Result<(Grid, Option<String>)> {
    let (names, is_alone) = (tabs::names(&all), all.len() == 1);
    let (mut chosen, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|tab| match name {
        Some(name) => tab.is_called(name),
        None => is_alone || header(tab, keys).is_some(),
    });
    match (chosen.pop(), chosen.is_empty()) {
        (Some(tab), true) => Ok((tab, tabs::note_of_ignored(&others))),
        _ => Err(Error::invalid_input(format!("Which tab has the list? Give tab as one of: {names}."))),
    }
}
