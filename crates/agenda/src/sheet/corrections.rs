//! What a caller puts in place of cells: `D26=Ada Example`, `D=TBA` for a column's blanks, and `27-30=ignore` for rows.

use indico_model::text::{fold, shorten};
use indico_model::{Error, Result};

use super::columns::index_of;
use super::grid::Grid;

pub(super) fn apply(corrections: &[String], tabs: &mut [Grid]) -> Result<()> {
    for correction in corrections {
        let fault = |what: &str| Error::invalid_input(format!("cells: {:?} {what}.", shorten(correction, 80)));
        let misspelled = || fault(r#"is not of the form "D26=text", "D=text" or "27-30=ignore""#);
        let (address, text) = correction.split_once('=').ok_or_else(misspelled)?;
        let (tab, cell) = address.trim().rsplit_once('!').map_or((None, address.trim()), |(tab, it)| (Some(tab), it));
        let is_meant = |grid: &&mut Grid| tab.is_none_or(|tab| grid.is_called(tab));
        let mut meant = tabs.iter_mut().filter(is_meant);
        let (Some(grid), None) = (meant.next(), meant.next()) else {
            return Err(fault(r#"must name one of the tabs that are read, as in "Monday!D26=text""#));
        };
        let (letters, digits) = cell.split_at(cell.find(|c: char| c.is_ascii_digit()).unwrap_or(cell.len()));
        let number = |digits: &str| digits.parse::<usize>().map_err(|_| misspelled());
        match index_of(&letters.to_uppercase()) {
            Some(column) if digits.is_empty() => grid.defaults.push((column, text.trim().to_owned())),
            Some(column) => {
                let row = number(digits)?;
                let cells = grid.rows.get_mut(&row).ok_or_else(|| fault("is in an empty row"))?;
                cells.remove(&column);
                if cells.is_empty() {
                    grid.rows.remove(&row);
                }
                grid.set(row - 1, column, text)?;
            }
            None if letters.is_empty() && fold(text) == "ignore" => {
                let (first, last) = digits.split_once('-').unwrap_or((digits, digits));
                let rows = number(first)?..=number(last)?;
                grid.ignored_rows.extend(grid.rows.keys().filter(|row| rows.contains(row)));
            }
            None => return Err(misspelled()),
        }
    }
    Ok(())
}
