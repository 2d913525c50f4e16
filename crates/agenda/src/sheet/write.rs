//! Writes a programme's rows, or any others, as a CSV or XLSX file.

use std::ops::RangeInclusive;

use indico_model::time::Date;
use indico_model::{Error, Result};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, XlsxError};

use super::calendar;
use super::round_trip::{COLUMNS, Cell, rows};
use crate::Programme;

pub struct Spreadsheet {
    /// Of its tab.
    pub(super) name: &'static str,
    /// Each with its width.
    pub(super) columns: Vec<(String, u8)>,
    pub(super) rows: Vec<Vec<Cell>>,
}

impl Spreadsheet {
    pub fn of_programme(programme: &Programme) -> Self {
        let columns = COLUMNS.map(|(_, name, width)| (name.to_owned(), width)).into();
        Self { name: "Agenda", columns, rows: rows(programme).map(Vec::from).collect() }
    }

    /// UTF-8 with a byte-order mark, without which Excel assumes another encoding.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let guarded = |text: &str| format!("{}{text}", if needs_guard(text) { "'" } else { "" });
        let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
        writer.write_record(self.columns.iter().map(|(name, _)| guarded(name))).map_err(unwritable)?;
        for row in &self.rows {
            let texts =
                row.iter().map(|cell| if let Cell::Text(text) = cell { guarded(text) } else { cell.to_string() });
            writer.write_record(texts).map_err(unwritable)?;
        }
        writer.into_inner().map_err(unwritable)
    }

    pub fn to_xlsx(&self) -> Result<Vec<u8>> {
        self.workbook().map_err(unwritable)
    }

    fn workbook(&self) -> Result<Vec<u8>, XlsxError> {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet().set_name(self.name)?.set_freeze_panes(1, 0)?;
        let [date, time, moment, text] =
            ["yyyy-mm-dd", "hh:mm", "yyyy-mm-dd hh:mm", "@"].map(|format| Format::new().set_num_format(format));
        for (column, (name, width)) in (0..).zip(&self.columns) {
            sheet.set_column_width(column, *width)?.write_with_format(0, column, name, &Format::new().set_bold())?;
        }
        for (row, cells) in (1..).zip(&self.rows) {
            for (column, cell) in (0..).zip(cells) {
                let when = || ExcelDateTime::parse_from_str(&cell.to_string());
                match cell {
                    Cell::Text(value) if value.is_empty() => continue,
                    // Reading takes one apostrophe off, whatever the format.
                    Cell::Text(value) if unguarded(value) != value => {
                        sheet.write_string(row, column, format!("'{value}"))
                    }
                    // The text format keeps it text when it is edited, too.
                    Cell::Text(value) if needs_guard(value) => {
                        sheet.write_string_with_format(row, column, value, &text)
                    }
                    Cell::Text(value) => sheet.write_string(row, column, value),
                    Cell::Number(value) => sheet.write_number(row, column, *value),
                    Cell::Decimal(value) => sheet.write_number(row, column, *value),
                    Cell::Date(_) => sheet.write_with_format(row, column, when()?, &date),
                    Cell::Time(_) => sheet.write_with_format(row, column, when()?, &time),
                    Cell::Moment(_) => sheet.write_with_format(row, column, when()?, &moment),
                }?;
            }
        }
        workbook.save_to_buffer()
    }
}

/// Whether a spreadsheet would compute this text, or turn it into a number or a date, once any apostrophes before it
/// are gone.
fn needs_guard(text: &str) -> bool {
    const ANY_YEAR: RangeInclusive<Date> = Date::constant(2000, 1, 1)..=Date::constant(2000, 12, 31);
    let text = text.trim_start_matches('\'').trim();
    let has_digit = text.len() < 40 && text.contains(|letter: char| letter.is_ascii_digit());
    let is_plain_number = text.parse::<u32>().is_ok_and(|number| number.to_string() == text);
    let is_numeral = text.chars().all(|letter| letter.is_ascii_digit() || " .,:/-+%eE".contains(letter));
    let is_date = || calendar::is_date(text, &ANY_YEAR) && !text.to_lowercase().starts_with("day");
    text.starts_with(['=', '+', '-', '@'])
        || ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word))
        || has_digit && !is_plain_number && (is_numeral || is_date())
}

/// A text without the apostrophe that keeps a spreadsheet from changing it.
pub(super) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

fn unwritable(cause: impl std::fmt::Display) -> Error {
    Error::unsupported(format!("It cannot be written as a spreadsheet: {cause}."))
}
