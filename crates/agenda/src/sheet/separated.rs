//! The cells of a CSV file, whichever its separator.

use std::cmp::Reverse;

use indico_model::{Error, Result};

use super::grid::{Grid, unreadable};

/// Split at the separator whose header has the highest `rank`, and then at the one that splits most rows.
pub(super) fn read<R: Ord>(text: &str, rank: impl Fn(&Grid) -> R) -> Result<Grid> {
    // Only a quotation left open can swallow this last line.
    let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n\0";
    let grids = b",;\t|".iter().map(|separator| split_at(&text, *separator)).collect::<Result<Vec<_>>>()?;
    let split_rows = |grid: &Grid| grid.rows.values().filter(|cells| cells.len() > 1).count();
    let grid = grids.into_iter().min_by_key(|grid| Reverse((rank(grid), split_rows(grid)))).unwrap_or_default();
    match grid.open_quote {
        Some(row) => Err(Error::invalid_input(format!("Row {row}: a quotation mark is opened and never closed."))),
        None => Ok(grid),
    }
}

fn split_at(text: &str, separator: u8) -> Result<Grid> {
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
