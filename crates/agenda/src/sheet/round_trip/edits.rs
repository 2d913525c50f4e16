//! Finds the cells of an exported sheet that were edited.

use std::borrow::Cow;
use std::collections::BTreeMap;

use indico_model::text::comma_list;
use indico_model::{Error, Result};

use super::ExportedRow;
use super::checksum::{Checksum, Field, Ids};
use crate::agenda::refuse;
use crate::sheet::columns::{Column, label};
use crate::sheet::grid::Grid;
use crate::sheet::people::is_placeholder;
use crate::sheet::write::unguarded;
use crate::{Agenda, Programme};

/// What is known of the rows that have a checksum.
#[derive(Default)]
pub struct Exported {
    rows: BTreeMap<usize, ExportedRow>,
    cleared_cells: Vec<String>,
}

/// The grid with only the edited cells and the ids left in those rows. A blank changes nothing.
pub fn keep_edits<'a>(
    grid: &'a Grid,
    header_row: usize,
    columns: &BTreeMap<Column, usize>,
    event: &Programme,
) -> Result<(Cow<'a, Grid>, Exported)> {
    let Some(checksums) = columns.get(&Column::Checksum) else { return Ok((Cow::Borrowed(grid), Exported::default())) };
    let (mut grid, mut exported, mut faults) = (grid.clone(), Exported::default(), Vec::new());
    let only_day = event.only_day().map(|day| day.to_string());
    let mut date_above = None;
    for (&number, cells) in grid.rows.range_mut(header_row + 1..) {
        // A date holds for the new rows below, which must still have it once it is blanked. A heading has its own.
        // An exported row may have been sorted under any other, so it takes a date only if there is no choice.
        if let Some(index) = columns.get(&Column::Date) {
            date_above = cells.get(index).cloned().or(date_above).filter(|_| cells.len() > 1);
            let has_id = Column::IDS.iter().filter_map(|id| columns.get(id)).any(|id| cells.contains_key(id));
            let date = if has_id && cells.contains_key(checksums) { &only_day } else { &date_above };
            if columns.get(&Column::Start).and_then(|start| cells.get(start)).is_some_and(|it| !has_date(it)) {
                cells.extend(cells.get(index).or(date.as_ref()).cloned().map(|date| (*index, date)));
            }
        }
        let cell = |column| columns.get(&column).and_then(|index| cells.get(index)).map_or("", |it| unguarded(it));
        let (cell, cite) = (|column| cell(column).to_owned(), |index: usize| format!("{}{number}", label(index)));
        let (ids, text) = (Ids::in_cells(cell), cell(Column::Checksum));
        // A copy of a row, with its id cleared, is a new one.
        if ids.is_empty() || text.is_empty() {
            continue;
        }
        let Some(checksum) = Checksum::parse(&text).filter(|checksum| checksum.is_of(event, &ids)) else {
            faults.push(Error::invalid_input(format!(
                "Row {number}, cell {}: the checksum is not that of this row's id in this event. The file may be of \
                 another event, or only some of its columns were sorted. For a new item, clear the id.",
                cite(*checksums)
            )));
            continue;
        };
        let (mut edited, mut blanked) = (Vec::new(), Vec::new());
        for (field, index) in Field::ALL.into_iter().filter_map(|field| Some((field, *columns.get(&field.0)?))) {
            if checksum.had(field, &field.meaning(event, cell)) {
                blanked.extend(field.columns());
            } else if field.0 == Column::Start && lacks_half_its_start(&checksum, cell) {
                faults.push(Error::invalid_input(format!(
                    "Row {number}, cell {}: give both a date and a time.",
                    cite(index)
                )));
            } else if cell(field.0).is_empty() || field.0 == Column::Speakers && is_placeholder(&cell(field.0)) {
                exported.cleared_cells.push(cite(index));
                blanked.extend(field.columns());
            } else {
                edited.push((field, cell(field.0)));
            }
        }
        let session = Some(cell(Column::Session)).filter(|it| !it.is_empty() && blanked.contains(&Column::Session));
        let title = Some(cell(Column::Title)).filter(|title| !title.is_empty());
        exported.rows.insert(number, ExportedRow { checksum, edited, title, session });
        blanked.iter().filter_map(|column| columns.get(column)).for_each(|index| _ = cells.remove(index));
    }
    refuse(faults).map(|()| (Cow::Owned(grid), exported))
}

/// Clearing a time is a way to keep Indico's, but a time without a date, or only a new date, asks for something.
fn lacks_half_its_start(checksum: &Checksum, cell: impl Fn(Column) -> String) -> bool {
    match cell(Column::Start).as_str() {
        "" => checksum.had(Field(Column::Start), ""),
        time => cell(Column::Date).is_empty() && !has_date(time),
    }
}

fn has_date(start: &str) -> bool {
    !crate::sheet::clock::split_date(start).0.is_empty()
}

impl Exported {
    pub fn attach(mut self, agenda: &mut Agenda) {
        for (item, row) in agenda.items.iter_mut().zip(&agenda.rows) {
            item.from_sheet.exported = self.rows.remove(row);
        }
        if !self.cleared_cells.is_empty() {
            let cells = comma_list(self.cleared_cells, 20);
            agenda.notes.push(format!("A blank changes nothing, so the values of these cleared cells stay: {cells}."));
        }
    }
}
