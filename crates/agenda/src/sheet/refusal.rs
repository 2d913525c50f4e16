//! Refusals that show the top of a sheet, so that the caller can say how to read it.

use indico_model::text::{composed, shorten};
use indico_model::{Cause, Error};

use super::columns::label;
use super::grid::Grid;

const ROWS_SHOWN: usize = 6;
const CELLS_SHOWN: usize = 24;
const LETTERS_SHOWN: usize = 40;
/// No further row is begun after this many bytes.
const ROOM: usize = 1500;

pub(super) fn unclear(message: impl Into<String>, grid: &Grid, header_row: usize) -> Error {
    with_first_rows(Error::invalid_input(message), grid, header_row)
}

pub(super) fn with_first_rows(mut error: Error, grid: &Grid, header_row: usize) -> Error {
    let mut shown = String::new();
    for (number, cells) in grid.rows.range(header_row..).take(ROWS_SHOWN) {
        if shown.len() > ROOM {
            break;
        }
        shown += &format!("\nRow {number}:");
        for (index, text) in cells.iter().take(CELLS_SHOWN) {
            shown += &format!(" {} {:?}", label(*index), shorten(&composed(text), LETTERS_SHOWN));
        }
        if cells.len() > CELLS_SHOWN {
            shown += &format!(" and {} more", cells.len() - CELLS_SHOWN);
        }
    }
    if shown.is_empty() {
        return error;
    }
    let what = grid.name.as_ref().map_or("The sheet".to_owned(), |name| format!("The tab {:?}", shorten(name, 40)));
    error.message += &format!("\n{what} begins:{shown}.");
    error.because(Cause::SheetUnclear)
}
