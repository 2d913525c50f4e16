//! A file's cells as text, whatever its format.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use calamine::{Data, Dimensions, Reader, SheetVisible, Sheets};
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

/// Room for the longest agenda in a wide sheet.
const MAX_CELLS: usize = 500_000;
/// A workbook stores a repeated text once, so its size says little about this.
const MAX_TEXT_BYTES: usize = 24 << 20;
const MAX_UNPACKED_BYTES: usize = 256 << 20;
/// Of the tab with the agenda, with room for headings and remarks.
const MAX_ROWS: usize = 5 * crate::MAX_ITEMS;
const MAX_COLUMNS: usize = 1000;
const ROWS_SAMPLED: usize = 60;
const MAX_MERGES: usize = 2 * MAX_ROWS;

/// The cells of a row that are not blank, by column from 0.
pub(super) type Row = BTreeMap<usize, String>;

/// Merged cells, from one row and column to another, counted from 0.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Span {
    pub(super) start: (u32, u32),
    pub(super) end: (u32, u32),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Grid {
    /// The name of a workbook's tab.
    pub(super) name: Option<String>,
    /// The cells of such a tab are not read.
    pub(super) is_hidden: bool,
    /// The rows that are not blank, by the number that a spreadsheet shows.
    pub(super) rows: BTreeMap<usize, Row>,
    pub(super) merged: Vec<Span>,
    /// The row of a CSV file that opens a quotation and never closes it.
    pub(super) open_quote: Option<usize>,
    /// How many cells each filled row of a CSV file has, blank ones included.
    pub(super) widths: BTreeMap<usize, usize>,
    /// What the caller gives for the blank cells of columns.
    pub(super) defaults: Vec<(usize, String)>,
    /// Those that the caller wants left out.
    pub(super) ignored_rows: BTreeSet<usize>,
    cells: usize,
    text_bytes: usize,
}

impl Grid {
    pub(super) fn named(name: String) -> Self {
        Self { name: Some(name), ..Self::default() }
    }

    pub(super) fn hidden(name: String) -> Self {
        Self { is_hidden: true, ..Self::named(name) }
    }

    pub(super) fn set(&mut self, row: usize, column: usize, text: &str) -> Result<()> {
        let text = trimmed(text);
        if text.is_empty() {
            return Ok(());
        }
        self.cells += 1;
        at_most(self.cells, MAX_CELLS, "filled cells")?;
        self.count_text(text.len())?;
        self.rows.entry(row + 1).or_default().insert(column, text.to_owned());
        Ok(())
    }

    fn count_text(&mut self, bytes: usize) -> Result<()> {
        self.text_bytes = self.text_bytes.saturating_add(bytes);
        at_most(self.text_bytes.div_ceil(1 << 20), MAX_TEXT_BYTES >> 20, "MiB of text")
    }

    /// Refuses tabs whose rows would be costly to read. A merged cell's text counts for each row that it covers.
    pub(super) fn bounded(mut tabs: Vec<Self>) -> Result<Vec<Self>> {
        let total = |tabs: &[Self], count: fn(&Self) -> usize| tabs.iter().map(count).fold(0, usize::saturating_add);
        at_most(total(&tabs, |tab| tab.rows.len()), MAX_ROWS, "filled rows")?;
        at_most(total(&tabs, |tab| tab.cells), MAX_CELLS, "filled cells")?;
        let widest = tabs.iter().flat_map(|tab| tab.rows.values()).map(Row::len).max();
        at_most(widest.unwrap_or_default(), MAX_COLUMNS, "filled cells in a row")?;
        tabs.iter_mut().try_for_each(Self::count_merged)?;
        Self::default().count_text(total(&tabs, |tab| tab.text_bytes))?;
        Ok(tabs)
    }

    fn count_merged(&mut self) -> Result<()> {
        for span in std::mem::take(&mut self.merged) {
            let (first, last) = (span.start.0 as usize + 1, span.end.0 as usize + 1);
            let Some(text) = self.rows.get(&first).and_then(|row| row.get(&(span.start.1 as usize))) else { continue };
            let further_rows = self.rows.range(first + 1..).take_while(|(number, _)| **number <= last).count();
            self.count_text(text.len().saturating_mul(further_rows))?;
            self.merged.push(span);
            at_most(self.merged.len(), MAX_MERGES, "merged cells")?;
        }
        Ok(())
    }

    /// The text of a merged cell that begins higher up in this column. Only its first row holds it.
    pub(super) fn merged_from_above(&self, row: usize, index: usize) -> Option<&String> {
        let covers = |span: &&Span| (span.start.0 as usize + 1..=span.end.0 as usize + 1).contains(&row);
        let span = self.merged.iter().filter(|span| span.start.1 as usize == index).find(covers)?;
        self.rows.get(&(span.start.0 as usize + 1))?.get(&index)
    }

    /// The last row and column of the cell that begins here.
    pub(super) fn last_merged(&self, row: usize, index: usize) -> (usize, usize) {
        let span = self.merged.iter().find(|span| (span.start.0 as usize + 1, span.start.1 as usize) == (row, index));
        span.map_or((row, index), |span| (row.max(span.end.0 as usize + 1), index.max(span.end.1 as usize)))
    }

    /// The first of the `wanted` columns that mostly has times of day near the top.
    pub(super) fn column_of_times(&self, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let mut counts = BTreeMap::<usize, (usize, usize)>::new();
        for (index, text) in self.rows.values().take(ROWS_SAMPLED).flatten().filter(|(index, _)| wanted(**index)) {
            let (times, all) = counts.entry(*index).or_default();
            // With a date, it may be when a form was filled in.
            *times += usize::from(super::clock::is_time(text) && super::clock::split_date(text).0.is_empty());
            *all += 1;
        }
        counts.into_iter().find(|(_, (times, all))| *times > 0 && times * 2 + 2 >= *all).map(|(index, _)| index)
    }
}

fn at_most(count: usize, limit: usize, activities: &str) -> Result<()> {
    if count > limit {
        return Err(Error::too_large(format!(
            "The sheet has more than {limit} {activities}. Keep only the agenda in it."
        )));
    }
    Ok(())
}

/// Whether a cell has what programs and people write for an empty one, such as `NA` or `---`.
pub(super) fn says_nothing(text: &str) -> bool {
    ["NA", "N/A", "n/a"].contains(&text) || text.chars().all(|letter| "-–—_.<>".contains(letter))
}

pub(super) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
}

/// The text read with each separator in use; the header tells which one is meant.
pub(super) fn with_each_separator(text: &str) -> Result<Vec<Grid>> {
    // Only a quotation left open can swallow this last line.
    let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n\0";
    b",;\t|".iter().map(|separator| separated(&text, *separator)).collect()
}

fn separated(text: &str, separator: u8) -> Result<Grid> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let mut grid = Grid::default();
    let mut row = 0;
    for record in reader.records() {
        let record = record.map_err(unreadable)?;
        // The reader skips empty lines, which a spreadsheet counts.
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        row += text.bytes().skip(offset).take_while(|byte| *byte == b'\n').count();
        if record.as_slice() == "\0" {
            break;
        }
        if record.as_slice().ends_with("\n\0") {
            grid.open_quote = Some(row + 1);
        }
        for (column, cell) in record.iter().enumerate() {
            grid.set(row, column, cell)?;
        }
        row += 1;
        if grid.rows.contains_key(&row) {
            grid.widths.insert(row, record.len());
        }
    }
    Ok(grid)
}

/// The visible tabs of a workbook.
pub(super) fn from_workbook(bytes: &[u8]) -> Result<Vec<Grid>> {
    Ok(all_tabs(bytes)?.into_iter().filter(|tab| !tab.is_hidden).collect())
}

pub(super) fn all_tabs(bytes: &[u8]) -> Result<Vec<Grid>> {
    at_most(unpacked_size(bytes).div_ceil(1 << 20), MAX_UNPACKED_BYTES >> 20, "MiB once unpacked")?;
    if let Some(tabs) = super::ods::read(bytes) {
        return tabs;
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let tabs = workbook.sheets_metadata().to_vec();
    let read = |tab: calamine::Sheet| match tab.visible {
        SheetVisible::Visible => from_tab(&mut workbook, &tab.name),
        _ => Ok(Grid::hidden(tab.name)),
    };
    tabs.into_iter().filter(|tab| tab.typ == calamine::SheetType::WorkSheet).map(read).collect()
}

/// What an archive says of itself, which it may understate.
fn unpacked_size(bytes: &[u8]) -> usize {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return 0 };
    let sizes = (0..archive.len()).filter_map(|index| Some(archive.by_index_raw(index).ok()?.size()));
    sizes.map(|size| usize::try_from(size).unwrap_or(usize::MAX)).fold(0, usize::saturating_add)
}

fn from_tab(workbook: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<Grid> {
    let mut grid = Grid::named(name.to_owned());
    let merged = match workbook {
        Sheets::Xlsx(workbook) => {
            let merged = workbook.merge_cells_by_sheet_name(name).map_err(unreadable)?;
            // Cell by cell, so that a stray value far from the table costs nothing.
            let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
            while let Some(cell) = cells.next_cell().map_err(unreadable)? {
                let (row, column) = cell.get_position();
                grid.set(row as usize, column as usize, &shown(&cell.get_value().clone().into()))?;
            }
            merged
        }
        Sheets::Xls(workbook) => {
            let range = workbook.worksheet_range(name).map_err(unreadable)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                grid.set(top as usize + row, left as usize + column, &shown(value))?;
            }
            workbook.merge_cells_by_sheet_name(name).map_err(unreadable)?
        }
        _ => return Err(unreadable("it is a binary workbook")),
    };
    grid.merged = merged.into_iter().map(|Dimensions { start, end }| Span { start, end }).collect();
    Ok(grid)
}

pub(super) fn clock(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// A cell as text, with real dates and times in the one spelling that cannot be misread.
fn shown(value: &Data) -> String {
    match value {
        Data::DateTime(cell) => {
            // Sums of times drift a little from the second that they show.
            let seconds = (cell.as_f64() * 86_400.0).round();
            if cell.is_duration() || seconds < 2.0 * 86_400.0 {
                return clock(seconds);
            }
            let (year, month, day, ..) = cell.to_ymd_hms_milli();
            match seconds % 86_400.0 {
                0.0 => format!("{year}-{month:02}-{day:02}"),
                time => format!("{year}-{month:02}-{day:02} {}", clock(time)),
            }
        }
        other => other.to_string().replace("\r\n", "\n"),
    }
}

pub(super) fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::invalid_input(format!(
        "The file cannot be read as a spreadsheet: {cause}. Save it as CSV, XLSX or ODS, without a password."
    ))
}
