//! Writes a programme as a sheet that changes nothing when it is applied.

use std::collections::BTreeMap;

use indico_model::time::Date;
use indico_model::{EntryKind, Error, Result};
use jiff::civil::Time;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, XlsxError};

use super::people;
use crate::{Key, Programme};

/// Each column's header and width. There is no end, which would contradict an edited start or duration.
const COLUMNS: [(&str, u8); 11] = [
    ("Date", 11),
    ("Start", 7),
    ("Duration", 9),
    ("Type", 7),
    ("Title", 50),
    ("Speakers", 40),
    ("Session", 24),
    ("Room", 16),
    ("Abstract", 50),
    ("Contribution ID", 15),
    ("Entry ID", 10),
];
/// Excel's limit. A longer text is left out, which changes nothing.
const LONGEST_CELL: usize = 32_767;

enum Cell {
    Text(String),
    Number(u32),
    Date(Date),
    Time(Time),
}

/// UTF-8 with a byte-order mark, without which Excel assumes another encoding.
pub fn to_csv(programme: &Programme) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    writer.write_record(COLUMNS.map(|(name, _)| name)).map_err(unwritable)?;
    for row in rows(programme) {
        let texts = row.map(|cell| match cell {
            Cell::Text(text) if is_formula(&text) => format!("'{text}"),
            Cell::Text(text) => text,
            Cell::Number(number) => number.to_string(),
            Cell::Date(date) => date.to_string(),
            Cell::Time(time) => time.strftime("%H:%M").to_string(),
        });
        writer.write_record(texts).map_err(unwritable)?;
    }
    writer.into_inner().map_err(unwritable)
}

pub fn to_xlsx(programme: &Programme) -> Result<Vec<u8>> {
    workbook(programme).map_err(unwritable)
}

fn workbook(programme: &Programme) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Agenda")?.set_freeze_panes(1, 0)?;
    let [date, time, text] = ["yyyy-mm-dd", "hh:mm", "@"].map(|format| Format::new().set_num_format(format));
    for (column, (name, width)) in (0..).zip(COLUMNS) {
        sheet.set_column_width(column, width)?.write_with_format(0, column, name, &Format::new().set_bold())?;
    }
    for (row, cells) in (1..).zip(rows(programme)) {
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Cell::Text(value) if value.is_empty() || value.chars().count() >= LONGEST_CELL => continue,
                // Reading takes one apostrophe off, whatever the format.
                Cell::Text(value) if unguarded(&value) != value => sheet.write_string(row, column, format!("'{value}")),
                // The text format keeps it text when it is edited, too.
                Cell::Text(value) if is_formula(&value) => sheet.write_string_with_format(row, column, value, &text),
                Cell::Text(value) => sheet.write_string(row, column, value),
                Cell::Number(value) => sheet.write_number(row, column, value),
                Cell::Date(value) => {
                    sheet.write_with_format(row, column, ExcelDateTime::parse_from_str(&value.to_string())?, &date)
                }
                Cell::Time(value) => {
                    sheet.write_with_format(row, column, ExcelDateTime::parse_from_str(&value.to_string())?, &time)
                }
            }?;
        }
    }
    workbook.save_to_buffer()
}

/// The scheduled activities in start order, each block followed by its contents.
fn rows(programme: &Programme) -> impl Iterator<Item = [Cell; 11]> {
    let in_order: BTreeMap<_, _> = (programme.scheduled())
        .map(|(key, activity, period)| {
            let top = activity.parent.unwrap_or(key);
            ((programme[top].start, top, top != key, period.start, key), (key, period.start))
        })
        .collect();
    in_order.into_values().map(|(key, start)| row(programme, key, start))
}

fn row(programme: &Programme, key: Key, start: jiff::Timestamp) -> [Cell; 11] {
    let activity = &programme[key];
    let text = |text: &str| Cell::Text(text.to_owned());
    let number = |number: Option<u32>| number.map_or_else(|| text(""), Cell::Number);
    // What could not be read back exactly is left blank, which changes nothing.
    let local = programme.zone.local(start);
    let is_exact = local.0.second() == 0 && programme.zone.instant(local).is_ok();
    let seconds = u32::try_from(activity.length.as_secs()).ok().filter(|it| it % 60 == 0 && (0..=86_400).contains(it));

    let kind = match activity.kind {
        EntryKind::SessionBlock => "block",
        EntryKind::Contribution => "talk",
        EntryKind::Break => "break",
    };
    [
        Cell::Date(local.date()),
        if is_exact { Cell::Time(local.0.time()) } else { text("") },
        number(seconds.map(|seconds| seconds / 60)),
        text(kind),
        text(programme.title(key)),
        Cell::Text(people::write(activity)),
        text(activity.session.map_or("", |session| &programme[session].title)),
        text(programme.room_of(key)),
        text(&activity.description),
        number(activity.contribution_id.map(|id| id.0)),
        number(activity.entry_id.filter(|_| !activity.is_contribution()).map(|id| id.0)),
    ]
}

/// Whether a spreadsheet would compute this text, once any apostrophes before it are gone.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// A text without the apostrophe that keeps a spreadsheet from computing it.
pub(super) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

fn unwritable(cause: impl std::fmt::Display) -> Error {
    Error::unsupported(format!("The agenda cannot be written as a spreadsheet: {cause}."))
}
