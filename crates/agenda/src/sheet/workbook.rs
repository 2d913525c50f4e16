//! The cells of an XLSX, XLS or ODS file.

use std::io::Cursor;

use calamine::{Data, Dimensions, Reader, SheetVisible, Sheets};
use indico_model::Result;

use super::grid::{Grid, Span, at_most, clock, unreadable};

const MAX_UNPACKED_BYTES: usize = 256 << 20;

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

/// A hidden tab has no cells.
pub(super) fn filled_tabs(bytes: &[u8]) -> Result<Vec<Grid>> {
    Ok(all_tabs(bytes)?.into_iter().filter(|tab| !tab.rows.is_empty()).collect())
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
