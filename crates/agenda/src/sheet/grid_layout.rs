//! The lines of a timetable that has times down the side, and rooms or days across.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use indico_model::text::composed;
use indico_model::time::Date;
use indico_model::{Error, Result};

use super::columns::{self, Column};
use super::grid::{Grid, Row, says_nothing};
use super::line::{Conventions, Line, Lines};
use super::refusal::unclear;
use super::roles::Roles;
use super::{clock, days, write, zones};
use crate::Programme;
use crate::agenda::{CellAddresses, check_count};

/// `tab` is the name to cite it by.
pub(super) fn lines(grid: &Grid, tab: Option<&str>, roles: &Roles, event: &Programme) -> Result<Lines> {
    let no_times = || unclear("A grid needs a column of times, with a header above the first of them.", grid, 0);
    let times = grid.column_of_times(|_| true).ok_or_else(no_times)?;
    let is_timed = |cells: &Row| cells.get(&times).is_some_and(|text| clock::is_time(text));
    let above = grid.rows.iter().take_while(|(_, cells)| !is_timed(cells));
    let (&header_row, header) =
        above.filter(|(_, cells)| cells.keys().last() > Some(&times)).last().ok_or_else(no_times)?;

    let (mut side, mut ignored) = (BTreeMap::from([(Column::Start, times)]), Vec::new());
    for (index, (column, _)) in header.iter().filter_map(|(index, text)| Some((*index, columns::named(text)?))) {
        if index != times && matches!(column, Column::Date | Column::End | Column::Duration) {
            side.insert(column, index);
        }
    }
    for told in roles.resolve(grid, header_row)? {
        match told.role.column() {
            Some(column @ (Column::Date | Column::Start | Column::End | Column::Duration)) => {
                _ = side.insert(column, told.index)
            }
            Some(_) => {
                return Err(Error::invalid_input("columns: a grid has only date, start, end, duration and ignore."));
            }
            None => ignored.push(told.index),
        }
    }
    let mut reader = Reader {
        grid,
        header,
        ignored,
        days: event.days(),
        day: days::of_tab(grid, roles.day.as_deref(), tab.is_some(), event)?,
        column_days: BTreeMap::new(),
        rooms: BTreeMap::new(),
        place: CellAddresses { tab: tab.map(str::to_owned), columns: side },
        all: Lines { header_row, ..Lines::default() },
    };
    for (&row, cells) in &grid.rows {
        reader.read(row, cells);
        check_count(reader.all.lines.len())?;
    }
    let mut all = reader.all;
    // Each day's lines stay together, as a line without a day of its own would take that of the line before.
    if all.lines.iter().all(|line| !line.has(Column::Date)) {
        all.lines.sort_by_key(|line| line.new_day);
    }
    let zone = header.get(&times).and_then(|text| zones::in_header(text));
    all.conventions = Conventions { is_grid: true, zone, ..Conventions::default() };
    Ok(all)
}

struct Reader<'a> {
    grid: &'a Grid,
    header: &'a Row,
    ignored: Vec<usize>,
    days: RangeInclusive<Date>,
    day: Option<Date>,
    /// Each holds for the columns from its own up to the next.
    column_days: BTreeMap<usize, Date>,
    rooms: BTreeMap<usize, &'a str>,
    /// With the columns down the side.
    place: CellAddresses,
    all: Lines,
}

impl<'a> Reader<'a> {
    fn side(&self, cells: &'a Row, column: Column) -> Option<&'a String> {
        cells.get(self.place.columns.get(&column)?)
    }

    /// The cells that are not down the side.
    fn across(&self, cells: &'a Row) -> Vec<(usize, &'a str)> {
        let is_across =
            |index: &usize| !self.ignored.contains(index) && !self.place.columns.values().any(|it| it == index);
        cells
            .iter()
            .filter(|(index, text)| is_across(index) && !says_nothing(text))
            .map(|(index, text)| (*index, text.as_str()))
            .collect()
    }

    fn fault(&mut self, row: usize, index: usize, message: String) {
        self.all.faults.push(Error::invalid_input(message).about(self.place.cite(row, Some(index))));
    }

    fn read(&mut self, row: usize, cells: &'a Row) {
        let (time, across) = (self.side(cells, Column::Start), self.across(cells));
        let corner = time.filter(|_| across.is_empty() || !time.is_some_and(|text| clock::is_time(text)));
        let lone = cells.values().next().filter(|_| cells.len() == 1);
        let day = corner.or(lone).and_then(|text| days::in_heading(text, &self.days));
        let is_header = row <= self.all.header_row
            || time.is_some() && time == self.side(self.header, Column::Start)
            || cells == self.header;
        match &day {
            Some(Ok(day)) => (self.day, self.column_days) = (Some(*day), BTreeMap::new()),
            Some(Err(fault)) => self.fault(row, cells.keys().next().copied().unwrap_or_default(), fault.clone()),
            None => {}
        }
        match across.first() {
            _ if day.is_some() && lone.is_some() => {}
            _ if is_header || day.is_some() => self.read_header(row, &across),
            None if time.is_some_and(|text| clock::is_time(text)) => {}
            None => self.all.notes.skip(row, &self.place, time.map(String::as_str), "It is not an entry."),
            Some((index, _)) if time.is_none() => self.fault(row, *index, "its row has no time.".to_owned()),
            Some(_) => across.iter().for_each(|(index, text)| self.read_cell(row, cells, *index, text)),
        }
    }

    fn read_header(&mut self, row: usize, across: &[(usize, &'a str)]) {
        let mut rooms = BTreeMap::new();
        for &(index, text) in across {
            match days::in_heading(text, &self.days) {
                Some(Ok(day)) => _ = self.column_days.insert(index, day),
                Some(Err(fault)) => self.fault(row, index, fault),
                None => _ = rooms.insert(index, text),
            }
        }
        // Higher up it is the sheet's title. Just above a row of days, it may be anything.
        if row < self.all.header_row && (!rooms.is_empty() || across.is_empty()) {
            self.all.notes.add("Ignored rows above the entries", row);
        } else if row >= self.all.header_row {
            self.rooms = rooms;
        }
    }

    fn day_of(&self, index: usize) -> Option<Date> {
        self.column_days.range(..=index).next_back().map(|(_, day)| *day).or(self.day)
    }

    /// A day may be merged over the columns of its parallel sessions.
    fn is_under_a_day(&self, index: usize) -> bool {
        let day = self.column_days.range(..index).next_back();
        day.is_some_and(|(first, _)| self.grid.last_merged(self.all.header_row, *first).1 >= index)
    }

    fn read_cell(&mut self, row: usize, cells: &'a Row, index: usize, text: &str) {
        if !self.rooms.contains_key(&index) && !self.column_days.contains_key(&index) && !self.is_under_a_day(index) {
            return self.fault(row, index, "its column has no room or day above it.".to_owned());
        }
        let (last_row, last_index) = self.grid.last_merged(row, index);
        let mut line = BTreeMap::from([(Column::Title, composed(write::unguarded(text)))]);
        let from_side =
            [Column::Date, Column::Start, Column::Duration].map(|it| Some((it, self.side(cells, it)?.clone())));
        line.extend(from_side.into_iter().flatten());
        if last_row > row {
            line.remove(&Column::Duration);
        }
        let end = self.end(row, last_row).filter(|_| !line.contains_key(&Column::Duration));
        line.extend(end.map(|(text, _)| (Column::End, text.clone())));
        if text.contains('\n') {
            self.all.notes.add("Rows with cells whose lines were joined into one title", row);
        }
        let covered = index..=last_index;
        let mut days: Vec<_> = self.column_days.range(covered.clone()).map(|(_, day)| Some(*day)).collect();
        days.insert(0, self.day_of(index));
        days.dedup();
        for day in days {
            let rooms: Vec<_> = self.rooms.iter().filter(|(index, _)| self.day_of(**index) == day).collect();
            let own: Vec<_> =
                rooms.iter().filter(|(index, _)| covered.contains(index)).map(|(_, room)| **room).collect();
            let mut cells = line.clone();
            // What spans every room is for everyone, and in none of them.
            if !own.is_empty() && (own.len() == 1 || own.len() < rooms.len()) {
                cells.insert(Column::Room, composed(&own.join(" + ")));
            }
            let mut place = self.place.clone();
            place.columns.extend([Column::Title, Column::Room, Column::Kind].map(|column| (column, index)));
            let has_assumed_end = end.is_some_and(|(_, is_assumed)| is_assumed);
            self.all.lines.push(Line { row, place, cells, new_day: day, has_assumed_end, has_unread_words: false });
        }
    }

    /// The cell that has the end of an entry from `row` to `last_row`, and whether it is just the next row's time.
    fn end(&self, row: usize, last_row: usize) -> Option<(&'a String, bool)> {
        let rows = &self.grid.rows;
        let last = rows
            .range(row..=last_row)
            .rev()
            .map(|(_, cells)| cells)
            .find(|it| self.side(it, Column::Start).is_some())?;
        let range = self.side(last, Column::Start).filter(|text| clock::is_range(text));
        let next = || {
            let (_, next) = rows.range(last_row.saturating_add(1)..).next()?;
            let is_same_day = self.side(next, Column::Date).is_none_or(|it| Some(it) == self.side(last, Column::Date));
            self.side(next, Column::Start).filter(|text| is_same_day && clock::is_time(text))
        };
        self.side(last, Column::End).or(range).map(|text| (text, false)).or_else(|| Some((next()?, true)))
    }
}
