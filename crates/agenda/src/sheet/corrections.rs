//! What a caller puts in place of single cells, `D26=Ada Example`, and the rows to leave out, `27=ignore`.

use indico_model::text::{fold, shorten};
use indico_model::{Error, Result};

use super::columns::index_of;
use super::grid::Grid;

pub(super) fn apply(corrections: &[String], tabs: &mut [Grid]) -> Result<()> {
    for correction in corrections {
        let fault = |what: &str| Error::invalid_input(format!("cells: {:?} {what}.", shorten(correction, 80)));
        let misspelled = || fault("is not of the form \"D26=text\" or \"27=ignore\"");
        let (address, text) = correction.split_once('=').ok_or_else(misspelled)?;
        let (tab, cell) = address.trim().rsplit_once('!').map_or((None, address.trim()), |(tab, it)| (Some(tab), it));
        let (letters, digits) = cell.split_at(cell.find(|c: char| c.is_ascii_digit()).unwrap_or_default());
        let row: usize = digits.parse().map_err(|_| misspelled())?;
        let is_meant = |grid: &&mut Grid| tab.is_none_or(|tab| grid.name.as_deref().map(fold) == Some(fold(tab)));
        let mut meant = tabs.iter_mut().filter(is_meant);
        let (Some(grid), None) = (meant.next(), meant.next()) else {
            return Err(fault("must name one of the tabs that are read, as in \"Monday!D26=text\""));
        };
        let cells = grid.rows.get_mut(&row).ok_or_else(|| fault("is in an empty row"))?;
        if letters.is_empty() && fold(text) == "ignore" {
            grid.ignored_rows.insert(row);
            continue;
        }
        let column = index_of(&letters.to_uppercase()).ok_or_else(misspelled)?;
        cells.remove(&column);
        if cells.is_empty() {
            grid.rows.remove(&row);
        }
        grid.set(row - 1, column, text)?;
    }
    Ok(())
}
