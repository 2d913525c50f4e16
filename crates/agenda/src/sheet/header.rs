//! Finds the header of a sheet with a row for each entry, and what its columns hold.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indico_model::Result;
use indico_model::text::{is_among, shorten};

use super::clock;
use super::columns::{self, Column, label};
use super::exports::{self, Export};
use super::grid::{Grid, Row};
use super::name_lists::Commas;
use super::refusal::unclear;
use super::roles::{GivenColumn, Role, Roles};

/// How many filled rows may stand above the header.
pub(super) const HEADER_DEPTH: usize = 30;
/// Headers of columns that we do not read, and that hold no titles.
const ASIDES: &str = "id notes note remarks comments link url slides video";

#[derive(Default)]
pub(super) struct Header {
    /// 0 if the sheet has none.
    pub(super) number: usize,
    pub(super) cells: Row,
    pub(super) columns: BTreeMap<Column, usize>,
    /// More columns that hold the same, such as Description beside Abstract.
    pub(super) further: Vec<(Column, usize)>,
    pub(super) told: Vec<GivenColumn>,
    pub(super) export: Option<Export>,
    /// The day that the caller gives for the whole sheet.
    pub(super) day: Option<String>,
    /// The role that the caller gives the lengths, which may name their unit.
    pub(super) duration_role: Option<String>,
    pub(super) has_open_starts: bool,
    /// The states that the caller says are rejections.
    pub(super) called_off: Vec<String>,
    /// Whether the Session or Name column serves as the titles, for want of any.
    pub(super) has_borrowed_titles: bool,
}

impl Header {
    pub(super) fn find(grid: &Grid, roles: &Roles) -> Result<Self> {
        let is_for_import = exports::is_for_indicos_import(grid);
        let number = likeliest_row(grid, roles).filter(|_| !is_for_import).map_or(0, |(number, _)| number);
        let cells = grid.rows.get(&number).cloned().unwrap_or_default();
        let (told, export) = (roles.resolve(grid, number)?, Export::with_header(&cells));
        let mut header = Self {
            number,
            cells,
            told,
            export,
            day: roles.day.clone(),
            duration_role: roles.duration.clone(),
            has_open_starts: roles.has_open_starts,
            called_off: roles.called_off.clone(),
            ..Self::default()
        };
        for GivenColumn { index, role, .. } in header.told.clone() {
            role.column().into_iter().try_for_each(|column| header.add(column, index, grid))?;
        }
        header.add_numbered(grid)?;
        header.add_named(grid)?;
        if is_for_import && header.columns.is_empty() {
            header.export = Some(Export::ForIndicosImport);
            header.columns = exports::IMPORT_COLUMNS.into_iter().zip(0..).collect();
            header.columns.retain(|_, index| header.told.iter().all(|told| told.index != *index));
        }
        header.require_titles(grid)?;
        header.require_times_to_be_read(grid)?;
        Ok(header)
    }

    /// How many columns the likeliest header names.
    pub(super) fn names_in(grid: &Grid, roles: &Roles) -> usize {
        likeliest_row(grid, roles).map_or(0, |(_, names)| names)
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.columns.contains_key(&column)
    }

    pub(super) fn has_times(&self) -> bool {
        self.has(Column::Start) || self.has(Column::Duration)
    }

    pub(super) fn is_told(&self, index: usize) -> bool {
        self.told.iter().any(|told| told.index == index)
    }

    pub(super) fn is_read(&self, index: usize) -> bool {
        self.columns.values().chain(self.further.iter().map(|(_, index)| index)).any(|other| *other == index)
    }

    pub(super) fn text(&self, column: Column) -> Option<&str> {
        self.cells.get(self.columns.get(&column)?).map(String::as_str)
    }

    /// What the caller can call a column.
    pub(super) fn name(&self, index: usize) -> String {
        let is_unique = |text: &&String| self.cells.values().filter(|other| other == text).count() == 1;
        let text = self.cells.get(&index).filter(|text| text.len() <= 40).filter(is_unique);
        text.cloned().unwrap_or_else(|| label(index))
    }

    pub(super) fn commas(&self) -> Option<Commas> {
        let told = self.told.iter().find_map(|told| if let Role::Speakers(it) = told.role { Some(it) } else { None });
        told.or(self.export.map(|_| Commas::BetweenPeople))
    }

    fn add(&mut self, column: Column, index: usize, grid: &Grid) -> Result<()> {
        match *self.columns.entry(column).or_insert(index) {
            first if first == index => {}
            _ if column.takes_several() => self.further.push((column, index)),
            first => {
                let message = format!("columns: {} and {} cannot have the same role.", label(first), label(index));
                return Err(unclear(message, grid, self.number));
            }
        }
        Ok(())
    }

    /// Adds Speaker 1, Speaker 2 and so on, with their details. By itself, Email 2 is a second address of one person.
    fn add_numbered(&mut self, grid: &Grid) -> Result<()> {
        let open = self.cells.iter().filter(|(index, _)| !self.is_told(**index) && self.export.is_none());
        let numbered: Vec<_> = open.filter_map(|(index, text)| Some((columns::numbered(text)?, *index))).collect();
        let series = |column: Column| {
            let only = |number| match numbered.iter().filter(|(it, _)| *it == (column, number)).collect::<Vec<_>>()[..]
            {
                [(_, index)] => Some(*index),
                _ => None,
            };
            (1..=u8::MAX).map_while(only).collect::<Vec<_>>()
        };
        let speakers = series(Column::Speakers).len();
        for column in [Column::Speakers, Column::Email, Column::Affiliation] {
            let indexes = series(column);
            if speakers > 1 && indexes.len() > 1 && !self.has(column) {
                indexes.into_iter().take(speakers).try_for_each(|index| self.add(column, index, grid))?;
            }
        }
        Ok(())
    }

    /// Adds what the header's own words say of the columns that the caller has left open.
    fn add_named(&mut self, grid: &Grid) -> Result<()> {
        let open = self.cells.iter().filter(|(index, _)| !self.is_told(**index));
        let meaning = |text| self.export.map_or_else(|| columns::named(text), |export| export.column(text));
        let mut named: Vec<_> = open.filter_map(|(index, text)| Some((meaning(text)?, *index))).collect();
        named.retain(|((column, _), _)| !self.has(*column));
        named.sort();
        for same_column in named.chunk_by(|((one, _), _), ((other, _), _)| one == other) {
            match *same_column {
                [((Column::Description, _), _), ..] => {
                    same_column.iter().try_for_each(|(_, index)| self.add(Column::Description, *index, grid))?;
                }
                [(meaning, one), (same, other), ..] if meaning == same => {
                    let [one, other] = [one, other].map(|index| {
                        format!("{} {:?}", label(index), shorten(self.cells.get(&index).map_or("", |it| it), 40))
                    });
                    let message = format!("Row {}: two columns mean the same: {one} and {other}.", self.number);
                    return Err(unclear(message, grid, self.number));
                }
                [((column, _), index), ..] => self.add(column, index, grid)?,
                [] => {}
            }
        }
        Ok(())
    }

    fn require_titles(&mut self, grid: &Grid) -> Result<()> {
        if self.has(Column::Title) || Column::IDS.into_iter().any(|column| self.has(column)) {
            return Ok(());
        }
        // Beside other speakers, a name can only be that of the talk.
        let name = self.cells.iter().find(|(index, text)| columns::letters(text) == "name" && !self.is_told(**index));
        if let Some((&index, _)) = name.filter(|(index, _)| !self.is_read(**index)) {
            self.columns.insert(Column::Title, index);
            self.has_borrowed_titles = true;
            return Ok(());
        }
        let session = self.columns.get(&Column::Session).copied().filter(|index| !self.is_told(*index));
        // With a column of unknown meaning beside it, the titles may as well be there.
        let is_aside = |text: &str| is_among(&columns::letters(text), ASIDES);
        let is_all_known =
            self.cells.iter().all(|(index, text)| self.is_read(*index) || self.is_told(*index) || is_aside(text));
        if let Some(index) = session.filter(|_| self.has(Column::Start) && is_all_known) {
            self.columns.remove(&Column::Session);
            self.columns.insert(Column::Title, index);
            self.has_borrowed_titles = true;
            return Ok(());
        }
        Err(unclear("The file has no header row with a Title column.", grid, 0))
    }

    /// Without this, a timetable whose times have an unknown header would be taken for a list of unscheduled talks.
    fn require_times_to_be_read(&self, grid: &Grid) -> Result<()> {
        if self.has(Column::Start) || self.export.is_some() {
            return Ok(());
        }
        let Some(index) = grid.column_of_times(|index| !self.is_read(index) && !self.is_told(index)) else {
            return Ok(());
        };
        Err(unclear(self.doubt_of_times(index), grid, self.number))
    }

    pub(super) fn doubt_of_times(&self, index: usize) -> String {
        let [start, ignore] = ["start", "ignore"].map(|role| format!("{}={role}", self.name(index)));
        format!("Column {} has times, but none is called Start: {start:?} or {ignore:?}?", label(index))
    }
}

/// The first row that names the most columns, and how many.
fn likeliest_row(grid: &Grid, roles: &Roles) -> Option<(usize, usize)> {
    let rows = grid.rows.iter().take(HEADER_DEPTH).filter(|(_, cells)| !cells.values().any(|it| clock::is_time(it)));
    let rows = rows.map(|(number, cells)| (*number, names(cells, roles), cells.len()));
    let best = rows.filter(|(_, names, _)| *names > 0).min_by_key(|(_, names, cells)| Reverse((*names, *cells)));
    best.map(|(number, names, _)| (number, names))
}

fn names(cells: &Row, roles: &Roles) -> usize {
    let told: Vec<_> = roles.in_row(cells).flatten().collect();
    let by_header = told.iter().filter(|told| told.is_by_header).count();
    let mut known: Vec<_> = cells.iter().filter_map(|(index, text)| Some((columns::named(text)?.0, *index))).collect();
    known.sort();
    known.dedup_by_key(|(column, _)| *column);
    // Among the entries of a sheet without a header, a word such as "Talk" is chance.
    let is_chance = |(column, index): &(Column, usize)| {
        told.iter().any(|told| told.role.column() == Some(*column) && told.index != *index)
    };
    match known.as_slice() {
        [only] if by_header == 0 && is_chance(only) => 0,
        _ => by_header + known.len(),
    }
}
