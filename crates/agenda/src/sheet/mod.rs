//! Agenda spreadsheets: CSV, XLSX and ODS as people keep them, and CSV and XLSX to edit and apply again.

mod calendar;
mod clock;
pub(crate) mod columns;
mod grid;
mod ods;
mod people;
pub(crate) mod round_trip;
mod rows;
mod text;
mod write;

use std::collections::BTreeMap;

use indico_model::text::comma_list;
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use self::columns::Column;
use self::grid::{Grid, Row};
pub use self::round_trip::ExportedRow;
pub use self::text::SheetText;
pub use self::write::{to_csv, to_xlsx};
use crate::{Agenda, Programme};

pub const MAX_BYTES: u64 = 20 << 20;
/// How many filled rows may stand above the header.
const HEADER_DEPTH: usize = 30;

/// What a caller says of a file that does not explain itself.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reading {
    /// Such as `Was=title`.
    pub columns: Vec<String>,
    pub layout: Option<Layout>,
    pub encoding: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    Rows,
    Grid,
}

/// Reads a file that is trusted; see [`Table::find`].
pub fn read(bytes: &[u8], event: &Programme) -> Result<Agenda> {
    Table::find(bytes)?.agenda(event)
}

/// The cells of the one tab that holds the agenda. It is of bounded size, whatever the file unpacks to.
#[derive(Serialize, Deserialize)]
pub struct Table(Grid);

impl Table {
    /// Takes a file of any of the formats. A workbook can be made to exhaust memory while it is opened, so a server
    /// should call this in a process that it can kill.
    pub fn find(bytes: &[u8]) -> Result<Self> {
        let is_workbook = bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0");
        let grids = if is_workbook { grid::from_workbook(bytes)? } else { grid::from_text(bytes)? };
        let rank = |grid: &Grid| Header::find(grid).map(|header| (header.has_times(), header.columns.len()));
        let mut tables: Vec<_> = grids.into_iter().filter_map(|grid| Some((rank(&grid)?, grid))).collect();
        tables.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
        let has_times = tables.iter().any(|((has_times, _), _)| *has_times);
        tables.retain(|((other, _), _)| *other == has_times);
        let tabs: Vec<_> = tables.iter().filter_map(|(_, grid)| Some(format!("{:?}", grid.name.as_ref()?))).collect();
        if tabs.len() > 1 {
            return Err(Error::invalid_input(format!(
                "Several tabs hold an agenda: {}. Hide all but one, or put their rows into one.",
                comma_list(tabs, 10)
            )));
        }
        let (_, grid) = tables.into_iter().next().ok_or_else(no_header)?;
        if let Some(row) = grid.open_quote {
            return Err(Error::invalid_input(format!("Row {row}: a quotation mark is opened and never closed.")));
        }
        grid.bounded().map(Self)
    }

    /// Its dates and times are those of the `event`, which settles their spelling.
    pub fn agenda(&self, event: &Programme) -> Result<Agenda> {
        let header = Header::find(&self.0).ok_or_else(no_header)?;
        let (grid, exported) = round_trip::keep_edits(&self.0, header.number, &header.columns, event)?;
        let mut agenda = rows::read(&grid, &header, event)?;
        exported.attach(&mut agenda);
        Ok(agenda)
    }
}

fn no_header() -> Error {
    Error::invalid_input(
        "The file has no header row with a Title column. The other columns may be Date, Start, End, Duration, Type, \
         Speakers, Email, Affiliation, Session, Room and Abstract.",
    )
}

struct Header<'a> {
    number: usize,
    cells: &'a Row,
    columns: BTreeMap<Column, usize>,
    /// A header that stands twice, with nothing to say which column is meant.
    repeated: Option<&'a str>,
}

impl<'a> Header<'a> {
    /// The first row that names the most columns, if one of them can tell the items apart.
    fn find(grid: &'a Grid) -> Option<Self> {
        let rows = grid.rows.iter().take(HEADER_DEPTH).map(|(number, cells)| Self::of(*number, cells));
        let header = rows.min_by_key(|header| std::cmp::Reverse(header.columns.len()))?;
        let naming = [Column::Title, Column::ContributionId, Column::EntryId];
        naming.iter().any(|column| header.columns.contains_key(column)).then_some(header)
    }

    fn of(number: usize, cells: &'a Row) -> Self {
        let mut named: Vec<_> =
            cells.iter().filter_map(|(index, text)| Some((columns::named(text)?, *index, text))).collect();
        named.sort();
        let mut header = Self { number, cells, columns: BTreeMap::new(), repeated: None };
        for same_column in named.chunk_by(|((one, _), ..), ((other, _), ..)| one == other) {
            if let [((column, rank), index, text), others @ ..] = same_column {
                header.columns.insert(*column, *index);
                if others.first().is_some_and(|((_, other_rank), ..)| other_rank == rank) {
                    header.repeated = Some(text);
                }
            }
        }
        header
    }

    fn has_times(&self) -> bool {
        self.columns.contains_key(&Column::Start) || self.columns.contains_key(&Column::Duration)
    }
}
