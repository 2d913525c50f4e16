//! The lines of a sheet that has a row for each entry.

use std::collections::BTreeMap;

use html_escape::decode_html_entities;
use indico_model::text::composed;
use indico_model::{Error, Result};

use super::columns::{Column, label};
use super::grid::{Grid, Row, says_nothing};
use super::header::Header;
use super::line::{Conventions, Line, Lines};
use super::name_lists::NameLists;
use super::notes::Notes;
use super::{calendar, clock, days, doubts, kinds, write, zones};
use crate::Programme;
use crate::agenda::CellAddresses;

/// `tab` is the name to cite it by.
pub(super) fn lines(grid: &Grid, tab: Option<&str>, header: &Header, event: &Programme) -> Result<Lines> {
    let place = CellAddresses { tab: tab.map(str::to_owned), columns: header.columns.clone() };
    let mut new_day = days::of_tab(grid, header.day.as_deref(), tab.is_some(), event)?;
    let mut all = Lines { header_row: header.number, ..Lines::default() };
    let first_row = first_row(grid, header);
    note_columns(grid, header, first_row, &mut all.notes);
    for (&row, cells) in grid.rows.iter().filter(|(_, cells)| **cells != header.cells) {
        let is_unread = |(index, text): (&usize, &String)| {
            !header.is_read(*index) && !header.is_told(*index) && text.contains(char::is_alphabetic)
        };
        let (has_unread_words, known) = (cells.iter().any(is_unread), by_column(grid, header, row, cells));
        let line = Line { row, place: place.clone(), cells: known, has_unread_words, ..Line::default() };
        let lone = cells.values().next().filter(|_| cells.len() == 1 && !line.has_id());
        let may_be_day = header.has_times() || header.has(Column::Date) || !line.has(Column::Title);
        let day = lone.filter(|_| may_be_day).and_then(|text| days::in_heading(text, &event.days()));
        match day {
            Some(Ok(day)) => {
                new_day = Some(day);
                if let Some(text) = lone.filter(|text| !calendar::is_date(text, &event.days())) {
                    all.notes.add_text("Headings taken as days", text);
                }
            }
            _ if row < first_row => all.notes.add("Ignored rows above the entries", row),
            _ if grid.ignored_rows.contains(&row) => all.lines.push(Line { new_day: new_day.take(), ..line }),
            Some(Err(fault)) => all.faults.push(Error::invalid_input(fault).about(place.cite(row, None))),
            None if overflows(grid, header, row, cells) => all.faults.push(Error::invalid_input(format!(
                "Row {row} has more cells than the header. Put quotation marks around a cell that contains the \
                 separator, or give the last column a name."
            ))),
            None if !is_remark(&line) => all.lines.push(with_defaults(Line { new_day: new_day.take(), ..line }, grid)),
            // A heading across the whole table stands in its first column, whatever that is for.
            None => match lone.filter(|text| kinds::is_heading(text)) {
                Some(text) => {
                    let cells = BTreeMap::from([(Column::Title, composed(text))]);
                    all.lines.push(Line { new_day: new_day.take(), cells, ..line });
                }
                None => all.notes.skip(row, &place, cells.values().next().map(String::as_str), "It is not an entry."),
            },
        }
    }
    all.conventions = conventions(header, &all.lines);
    doubts::check(grid, header, &all, event)?;
    Ok(all)
}

/// A row with nothing but a time stays no entry.
fn with_defaults(mut line: Line, grid: &Grid) -> Line {
    for (index, text) in
        grid.defaults.iter().filter(|(_, text)| !text.is_empty() && !line.is_empty_slot()).collect::<Vec<_>>()
    {
        let column = line.place.columns.iter().find(|(_, own)| *own == index).map(|(column, _)| *column);
        column.into_iter().for_each(|column| _ = line.cells.entry(column).or_insert_with(|| text.clone()));
    }
    line
}

fn conventions(header: &Header, lines: &[Line]) -> Conventions {
    let speakers = header.columns.get(&Column::Speakers).map(|index| header.name(*index)).unwrap_or_default();
    let cells = lines.iter().filter_map(|line| line.cell(Column::Speakers));
    let titled = lines.iter().filter(|line| line.has(Column::Title));
    Conventions {
        export: header.export,
        is_our_export: header.has(Column::Checksum),
        is_grid: false,
        has_open_starts: header.has_open_starts,
        sessions_of_talks: titled.filter_map(|line| line.cell(Column::Session)).map(str::to_owned).collect(),
        called_off: header.called_off.clone(),
        names: NameLists { is_exact: header.export.is_some(), ..NameLists::new(speakers, header.commas(), cells) },
        duration_header: header
            .duration_role
            .as_deref()
            .or(header.text(Column::Duration))
            .unwrap_or_default()
            .to_owned(),
        zone: header.text(Column::Start).and_then(zones::in_header),
    }
}

/// Without a known header, the entries begin with the first time, as an unknown header may stand above.
fn first_row(grid: &Grid, header: &Header) -> usize {
    let start = header.columns.get(&Column::Start).filter(|_| header.number == 0 && header.export.is_none());
    let has_time = |cells: &Row| cells.get(start?).filter(|text| text.contains(|c: char| c.is_ascii_digit())).map(drop);
    grid.rows.iter().find(|(_, cells)| has_time(cells).is_some()).map_or(header.number + 1, |(row, _)| *row)
}

fn note_columns(grid: &Grid, header: &Header, first_row: usize, notes: &mut Notes) {
    let filled = grid.rows.range(first_row..).map(|(_, cells)| cells).filter(|cells| cells.len() > 1);
    let indexes: std::collections::BTreeSet<_> = filled.chain([&header.cells]).flat_map(Row::keys).collect();
    for index in indexes.into_iter().filter(|index| !header.is_read(**index) && !header.is_told(**index)) {
        match header.cells.get(index) {
            Some(name) => notes.add_text("Ignored columns", name),
            None => notes.add("Ignored columns", label(*index)),
        }
    }
    if let Some(name) = header.text(Column::Title).filter(|_| header.has_borrowed_titles) {
        notes.add_text("Column taken as the titles", name);
    }
}

fn by_column(grid: &Grid, header: &Header, row: usize, cells: &Row) -> BTreeMap<Column, String> {
    let has_id = Column::IDS.iter().filter_map(|column| header.columns.get(column)).any(|it| cells.contains_key(it));
    // An export without checksums changes nothing only if its texts stay exactly as Indico has them.
    let is_verbatim = has_id && !header.has(Column::Checksum);
    let has_own = |column| header.columns.get(&column).is_some_and(|index| cells.contains_key(index));
    let text = |column: Column, index: usize| {
        let is_shared = match column {
            Column::Session | Column::Room | Column::Track => true,
            // Beside a length, a start is that of the first row alone.
            Column::Start | Column::End => has_own(Column::Room) && !has_own(Column::Duration),
            _ => false,
        };
        let text = cells.get(&index).or_else(|| grid.merged_from_above(row, index).filter(|_| is_shared));
        text.map(|text| write::unguarded(text)).filter(|text| has_id || column == Column::Title || !says_nothing(text))
    };
    let cell = |(&column, &first): (&Column, &usize)| {
        let further = header.further.iter().filter(|(other, _)| *other == column).map(|(_, index)| *index);
        let text = joined(column, [first].into_iter().chain(further).map(|index| text(column, index)).collect())?;
        // A sheet that feeds a web page spells accents as entities, whose semicolons would part the names.
        let text = match column {
            Column::Speakers | Column::Affiliation if !has_id => decode_html_entities(&text).into_owned(),
            _ => text,
        };
        Some((column, if is_verbatim { text } else { composed(&text) }))
    };
    header.columns.iter().filter_map(cell).collect()
}

/// One text for the cells of the columns that hold the same.
fn joined(column: Column, texts: Vec<Option<&str>>) -> Option<String> {
    let first = *texts.iter().flatten().next()?;
    Some(match column {
        Column::Description => texts.iter().flatten().fold(String::new(), |all, text| match () {
            () if all.contains(text) => all,
            () if text.contains(&all) => (*text).to_owned(),
            () => format!("{all}\n\n{text}"),
        }),
        Column::Title => first.to_owned(),
        // A gap keeps each email and affiliation beside its speaker.
        _ => texts.iter().map(|text| text.unwrap_or_default()).collect::<Vec<_>>().join("; "),
    })
}

/// Whether a separator in a CSV file's cell seems to have pushed the others along.
fn overflows(grid: &Grid, header: &Header, row: usize, cells: &Row) -> bool {
    let (Some(width), Some(last)) = (grid.widths.get(&header.number), cells.keys().last()) else { return false };
    let is_wider = grid.widths.get(&row).is_some_and(|own| own > width);
    is_wider && Some(last) > header.cells.keys().last() && !header.is_told(*last)
}

/// A note or total among the entries, as opposed to an entry that lacks its title.
fn is_remark(line: &Line) -> bool {
    let naming = [Column::Title, Column::Speakers, Column::LastName, Column::Kind, Column::Key];
    let has_time = line.cell(Column::Start).is_some_and(|text| clock::range(clock::split_date(text).1).is_ok());
    let has_date = line
        .cell(Column::Date)
        .is_some_and(|text| text.contains(|c: char| c.is_ascii_digit()) || calendar::is_like_a_date(text));
    let is_heading = line.cells.len() == 1 && line.cells.values().any(|text| kinds::is_heading(text));
    let is_entry = line.has_id() || naming.into_iter().any(|column| line.has(column));
    !is_entry && (is_heading || line.cells.len() <= 2 && !has_time && !has_date)
}
