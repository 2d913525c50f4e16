//! Agenda spreadsheets: CSV, XLSX and ODS as people keep them, and CSV and XLSX to edit and apply again.
//!
//! A file's cells are a [`Grid`] for each tab. Its layout gives a line for each entry, with the cells by what they
//! hold. Each line is read on its own, and only then are the entries seen beside each other.

mod assembly;
mod calendar;
mod clock;
pub(crate) mod columns;
mod corrections;
mod days;
mod doubts;
mod encoding;
mod entry;
mod exports;
mod grid;
mod grid_layout;
mod header;
mod headings;
mod kinds;
mod lengths;
mod line;
mod list;
mod name;
mod name_lists;
mod notes;
mod ods;
mod people;
mod records;
mod refusal;
mod repeats;
mod roles;
pub(crate) mod round_trip;
mod rows;
mod separated;
mod tabs;
mod text;
mod when;
mod workbook;
mod write;
mod zones;

use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

pub use self::calendar::whole_dates;
pub use self::columns::{all_letters, personal_headings};
use self::grid::Grid;
use self::header::Header;
pub use self::list::{List, ListColumn, ListReading};
pub use self::records::merged_keys;
use self::roles::Roles;
pub use self::round_trip::ExportedRow;
pub use self::text::SheetText;
pub use self::write::Spreadsheet;
use crate::agenda::check_count;
use crate::{Agenda, Programme};

pub const MAX_BYTES: u64 = 20 << 20;
const FAULTY_TABS_SHOWN: usize = 5;

// What a caller says of a file that does not explain itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Reading {
    /// Names the sheet's columns: ["Was=title", "Wer=speakers"].
    #[serde(default)]
    pub columns: Vec<String>,
    /// Corrects its cells: ["D26=text"].
    #[serde(default)]
    pub cells: Vec<String>,
    /// grid: times down the side, rooms or days across.
    pub layout: Option<Layout>,
    /// Of a CSV file, if guessed wrongly.
    pub encoding: Option<String>,
    /// A workbook's tabs to read.
    #[serde(default)]
    pub tabs: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    Rows,
    Grid,
}

/// Reads a file that is trusted and explains itself; see [`Table::find`].
pub fn read(bytes: &[u8], event: &Programme) -> Result<Agenda> {
    Table::find(bytes, &Reading::default())?.agenda(event)
}

/// The cells of the tabs that hold the agenda. It is of bounded size, whatever the file unpacks to.
#[derive(Serialize, Deserialize)]
pub struct Table {
    tabs: Vec<Grid>,
    reading: Reading,
    notes: Vec<String>,
}

impl Table {
    /// Takes a file of any of the formats. A workbook can be made to exhaust memory while it is opened, so a server
    /// should call this in a process that it can kill.
    pub fn find(bytes: &[u8], reading: &Reading) -> Result<Self> {
        let (mut tabs, note) = tabs::choose(bytes, reading, &Roles::parse(&reading.columns)?)?;
        tabs.iter().try_for_each(encoding::require_undamaged)?;
        corrections::apply(&reading.cells, &mut tabs)?;
        Ok(Self { tabs: Grid::bounded(tabs)?, reading: reading.clone(), notes: Vec::from_iter(note) })
    }

    /// Its dates and times are those of the `event`, which settles their spelling.
    pub fn agenda(&self, event: &Programme) -> Result<Agenda> {
        let roles = Roles::parse(&self.reading.columns)?;
        let mut agenda = Agenda { notes: self.notes.clone(), ..Agenda::default() };
        let mut refusals = Vec::new();
        for tab in &self.tabs {
            match self.agenda_of(tab, &roles, event) {
                Ok(more) => agenda.append(more),
                Err(refusal) => refusals.push(refusal),
            }
            check_count(agenda.items.len())?;
        }
        refusals.into_iter().take(FAULTY_TABS_SHOWN).reduce(Error::joined_with).map_or(Ok(agenda), Err)
    }

    fn agenda_of(&self, grid: &Grid, roles: &Roles, event: &Programme) -> Result<Agenda> {
        let tab = grid.name.as_deref().filter(|_| self.tabs.len() > 1);
        if self.reading.layout == Some(Layout::Grid) {
            return assembly::agenda(grid_layout::lines(grid, tab, roles, event)?, grid, event);
        }
        let header = Header::find(grid, roles)?;
        let (edits, exported) = round_trip::keep_edits(grid, header.number, &header.columns, event)?;
        let mut agenda = assembly::agenda(rows::lines(&edits, tab, &header, event)?, grid, event)?;
        exported.attach(&mut agenda);
        Ok(agenda)
    }
}
