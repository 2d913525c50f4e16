//! A file's cells as text, whatever its format.

use std::collections::{BTreeMap, BTreeSet};

use indico_model::text::fold;
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

/// Room for the longest agenda in a wide sheet.
const MAX_CELLS: usize = 500_000;
/// A workbook stores a repeated text once, so its size says little about this.
const MAX_TEXT_BYTES: usize = 24 << 20;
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

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name.as_deref().is_some_and(|own| fold(own) == fold(name))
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

pub(super) fn at_most(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        return Err(Error::too_large(format!("The sheet has more than {limit} {what}. Keep only the agenda in it.")));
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

pub(super) fn clock(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

pub(super) fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::invalid_input(format!(
        "The file cannot be read as a spreadsheet: {cause}. Save it as CSV, XLSX or ODS, without a password."
    ))
}
