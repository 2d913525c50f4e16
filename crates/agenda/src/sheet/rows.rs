//! Turns the rows under a header into items.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::str::FromStr;

use indico_model::text::comma_list;
use indico_model::time::{Date, LocalTime, SignedDuration};
use indico_model::{Error, Result};
use jiff::civil::Time;

use super::columns::{self, Column, label, letters};
use super::grid::{Grid, Row};
use super::{Header, calendar, clock, people, write};
use crate::agenda::{check_count, refuse};
use crate::{Agenda, Item, ItemKind, Programme};

const KINDS: [(ItemKind, &str); 4] = [
    (ItemKind::Contribution, "contribution talk presentation"),
    (
        ItemKind::Break,
        "break coffeebreak lunchbreak teabreak coffee lunch tea dinner pause kaffeepause mittagspause pausecafe \
         pausedejeuner dejeuner repas diner mittagessen",
    ),
    (ItemKind::SessionBlock, "sessionblock block session"),
    (ItemKind::Subcontribution, "subcontribution subtalk subitem"),
];
/// An end before its start is on the next day, unless that makes it longer than this.
const LONGEST_NIGHT: SignedDuration = SignedDuration::from_hours(6);

type Fault = (Column, Error);

fn at(column: Column) -> impl Fn(String) -> Fault {
    move |message| (column, Error::invalid_input(message))
}

pub(super) fn read(grid: &Grid, header: &Header, event: &Programme) -> Result<Agenda> {
    if let Some(name) = header.repeated {
        return Err(Error::invalid_input(format!(
            "Row {}: two columns are called {name:?}. Rename one.",
            header.number
        )));
    }
    let days = event.days();
    let day = (days.start() == days.end()).then_some(*days.start());
    let mut reader = Reader { grid, header, event, days, day, other_types: BTreeSet::new(), breaks: Vec::new() };
    let mut agenda = Agenda { columns: header.columns.clone(), ..Agenda::default() };
    let (mut faults, mut skipped, mut unnamed) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (&number, cells) in grid.rows.iter().filter(|(_, cells)| *cells != header.cells) {
        if reader.is_day_heading(cells) || number < header.number {
            continue;
        }
        if reader.is_remark(number, cells) {
            skipped.push(number);
            continue;
        }
        let strays = cells.keys().filter(|index| !header.cells.contains_key(index));
        unnamed.extend(strays.map(|index| label(*index)));
        if grid.name.is_none() && cells.keys().last() > header.cells.keys().last() {
            faults.push(Error::invalid_input(format!(
                "Row {number} has more cells than the header. Put quotation marks around a cell that contains the \
                 separator, or give the last column a name."
            )));
            continue;
        }
        match reader.item(number, cells) {
            Ok(item) => agenda.items.push(item),
            Err((column, error)) => faults.push(error.about(agenda.cite_cell(number, column))),
        }
        agenda.rows.push(number);
    }
    check_count(agenda.rows.len())?;
    refuse(faults)?;
    if agenda.items.is_empty() {
        return Err(Error::invalid_input(format!("The sheet has no items under its header in row {}.", header.number)));
    }
    let known: Vec<_> = header.columns.values().collect();
    let unknown = header.cells.iter().filter(|(index, _)| !known.contains(index)).map(|(_, name)| format!("{name:?}"));
    let numbers = |rows: Vec<usize>| rows.iter().map(usize::to_string).collect();
    let notes: [(&str, Vec<String>); 4] = [
        ("Ignored columns", unknown.chain(unnamed).collect()),
        ("Ignored rows, which have no title", numbers(skipped)),
        ("Rows taken as breaks, by their titles", numbers(reader.breaks)),
        ("Types taken to mean a talk", reader.other_types.into_iter().collect()),
    ];
    let notes = notes.into_iter().filter(|(_, list)| !list.is_empty());
    agenda.notes = notes.map(|(what, list)| format!("{what}: {}.", comma_list(list, 20))).collect();
    Ok(agenda)
}

struct Reader<'a> {
    grid: &'a Grid,
    header: &'a Header<'a>,
    event: &'a Programme,
    days: RangeInclusive<Date>,
    /// People write a date once, for all the rows of that day.
    day: Option<Date>,
    other_types: BTreeSet<String>,
    breaks: Vec<usize>,
}

impl<'a> Reader<'a> {
    fn cell(&self, number: usize, cells: &'a Row, column: Column) -> Option<&'a str> {
        let index = *self.header.columns.get(&column)?;
        // A merged cell keeps its value in its first row only.
        let merged = || {
            let spans = self.grid.merged.iter().filter(|_| matches!(column, Column::Session | Column::Room));
            let span = spans
                .into_iter()
                .find(|span| span.start.1 as usize == index && span.contains(number as u32 - 1, span.start.1))?;
            self.grid.rows.get(&(span.start.0 as usize + 1))?.get(&index)
        };
        cells.get(&index).or_else(merged).map(|text| write::unguarded(text))
    }

    /// Takes note of a row that holds nothing but a day of the event.
    fn is_day_heading(&mut self, cells: &Row) -> bool {
        let text = cells.values().next().filter(|_| cells.len() == 1);
        let day = text.and_then(|text| calendar::day(text, &self.days).ok());
        self.day = day.or(self.day);
        day.is_some()
    }

    /// A lone note or total among the items, as opposed to an item that lacks its title or a faulty day heading.
    fn is_remark(&self, number: usize, cells: &'a Row) -> bool {
        let cell = |column| self.cell(number, cells, column);
        let names_item = [
            Column::Title,
            Column::ContributionId,
            Column::SubcontributionId,
            Column::EntryId,
            Column::Speakers,
            Column::Kind,
        ];
        let has_time = cell(Column::Start).is_some_and(|text| clock::times(clock::split_date(text).1).is_ok());
        let has_date = cells.values().any(|text| calendar::is_date(text, &self.days));
        cells.len() <= 2 && !has_time && !has_date && names_item.into_iter().all(|column| cell(column).is_none())
    }

    fn item(&mut self, number: usize, cells: &'a Row) -> Result<Item, Fault> {
        let text = |column| self.cell(number, cells, column);
        for column in self.header.columns.keys() {
            text(*column).map(check_text).transpose().map_err(at(*column))?;
        }
        let mut item = Item {
            title: text(Column::Title).map(str::parse).transpose().map_err(|error| (Column::Title, error))?,
            session: text(Column::Session).map(str::to_owned),
            room_name: text(Column::Room).map(str::to_owned),
            persons: Some(people::read(text)?).filter(|people| !people.is_empty()),
            description: text(Column::Description).map(str::to_owned),
            contribution_id: text(Column::ContributionId).map(id).transpose().map_err(at(Column::ContributionId))?,
            entry_id: text(Column::EntryId).map(id).transpose().map_err(at(Column::EntryId))?,
            subcontribution_id: (text(Column::SubcontributionId).map(id).transpose())
                .map_err(at(Column::SubcontributionId))?,
            track: text(Column::Track).map(str::to_owned),
            r#type: text(Column::ContributionType).map(str::to_owned),
            board_number: text(Column::BoardNumber).map(str::to_owned),
            ..Item::default()
        };
        let [kind, date, start, end, duration] =
            [Column::Kind, Column::Date, Column::Start, Column::End, Column::Duration].map(text);
        let end = self.start(&mut item, date, start, end)?;
        item.duration_minutes = self.duration(item.start, end, duration)?;
        let has_id = item.has_id();
        item.kind = kind.and_then(kind_named);
        if let Some(other) = kind.filter(|_| item.kind.is_none()) {
            self.other_types.insert(format!("{other:?}"));
        } else if kind.is_none()
            && !has_id
            && item.persons.is_none()
            && item.title.as_deref().and_then(kind_named) == Some(ItemKind::Break)
        {
            item.kind = Some(ItemKind::Break);
            self.breaks.push(number);
        }
        if item.title.is_none() && item.kind == Some(ItemKind::SessionBlock) && !has_id {
            item.title = item.session.as_deref().and_then(|session| session.parse().ok());
        }
        if item.title.is_none() && !has_id {
            return Err(at(Column::Title)("a title is needed.".to_owned()));
        }
        Ok(item)
    }

    /// Sets an item's start, and gives its end if there is one.
    fn start(
        &mut self,
        item: &mut Item,
        date: Option<&str>,
        start: Option<&str>,
        end: Option<&str>,
    ) -> Result<Option<Time>, Fault> {
        let (date, time_in_date) = match date.map(clock::split_date) {
            Some(("", date)) => (Some(date), None),
            Some((date, time)) => {
                (Some(date), Some(time).filter(|time| !matches!(*time, "00:00:00" | "00:00" | "0:00")))
            }
            None => (None, None),
        };
        let (date_in_start, time) = start.map(clock::split_date).unzip();
        let mut days = Vec::new();
        for (column, text) in [(Column::Date, date), (Column::Start, date_in_start.filter(|text| !text.is_empty()))] {
            days.extend(text.map(|text| calendar::day(text, &self.days)).transpose().map_err(at(column))?);
        }
        if days.first() != days.last() {
            return Err(at(Column::Start)("its date is not the one in the Date column.".to_owned()));
        }
        self.day = days.first().copied().or(self.day);
        let times = time.or(time_in_date).map(clock::times).transpose().map_err(at(Column::Start))?;
        let end = end.map(|text| clock::time(clock::split_date(text).1)).transpose().map_err(at(Column::End))?;
        let Some((time, range_end)) = times else {
            item.from_sheet.day = days.first().copied();
            return Ok(end);
        };
        let day =
            self.day.ok_or_else(|| at(Column::Date)("a date is needed, as the event has several days.".to_owned()))?;
        item.start = Some(LocalTime(day.to_datetime(time)));
        Ok(end.or(range_end))
    }

    fn duration(
        &self,
        start: Option<LocalTime>,
        end: Option<Time>,
        text: Option<&str>,
    ) -> Result<Option<crate::Length>, Fault> {
        let name = self.header.columns.get(&Column::Duration).and_then(|index| self.header.cells.get(index));
        let unit = name.map_or(1.0, |name| columns::duration_unit(name));
        let stated = text
            .map(|text| crate::Length::try_from(i64::from(clock::minutes(text, unit)?)))
            .transpose()
            .map_err(at(Column::Duration))?;
        let column = if self.header.columns.contains_key(&Column::End) { Column::End } else { Column::Start };
        let (start, end) = match (start, end) {
            (Some(start), Some(end)) => (start, LocalTime(start.date().to_datetime(end))),
            (None, Some(_)) if stated.is_none() => return Err(at(Column::Start)("an end needs a start.".to_owned())),
            _ => return Ok(stated),
        };
        let next_day = end.shifted(SignedDuration::from_hours(24));
        let end = match end {
            _ if end > start || end == start && stated.is_none_or(|length| length.get() == 0) => end,
            _ if next_day.since(start) <= LONGEST_NIGHT || stated.is_some() => next_day,
            _ => return Err(at(column)("the end is not after the start.".to_owned())),
        };
        let instant = |time, column| self.event.zone.instant(time).map_err(|error| (column, error));
        let minutes = instant(end, column)?.duration_since(instant(start, Column::Start)?).as_mins();
        match stated {
            Some(stated) if i64::from(stated.get()) != minutes => Err(at(Column::Duration)(format!(
                "{} minutes is not the time from the start to the end. Correct or clear one of them.",
                stated.get()
            ))),
            _ => crate::Length::try_from(minutes).map(Some).map_err(at(column)),
        }
    }
}

fn check_text(text: &str) -> Result<(), String> {
    if ["#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"].contains(&text) {
        return Err(format!("its formula failed with {text}."));
    }
    match text.chars().find(|letter| letter.is_control() && !letter.is_whitespace()) {
        Some(letter) => Err(format!("it holds the control character {letter:?}. Remove it.")),
        None => Ok(()),
    }
}

fn kind_named(text: &str) -> Option<ItemKind> {
    let word = letters(text);
    KINDS.iter().find(|(_, names)| names.split(' ').any(|name| name == word)).map(|(kind, _)| *kind)
}

fn id<T: FromStr>(text: &str) -> Result<T, String> {
    text.strip_suffix(".0").unwrap_or(text).parse().map_err(|_| format!("{text:?} is not an id."))
}
