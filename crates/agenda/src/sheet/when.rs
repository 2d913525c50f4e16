//! When a line takes place, and for how long.

use std::ops::RangeInclusive;

use indico_model::time::{Date, LocalTime, SignedDuration, Timestamp};
use jiff::civil::Time;

use super::clock::{self, WrittenTime};
use super::columns::{self, Column};
use super::days::DayNumbers;
use super::exports::Export;
use super::line::{Conventions, Line, at};
use super::{calendar, people, zones};
use crate::agenda::Fault;
use crate::{Length, Programme};

/// An end before its start is on the next day, unless that makes it longer than this.
const LONGEST_NIGHT: SignedDuration = SignedDuration::from_hours(6);
const HALF_A_DAY: SignedDuration = SignedDuration::from_hours(12);

#[derive(Default)]
pub(super) struct When {
    pub(super) start: Option<LocalTime>,
    /// Of a line that has a date but no time.
    pub(super) day: Option<Date>,
    pub(super) length: Option<Length>,
    /// Whether `2:30` was taken for 14:30.
    pub(super) is_turned: bool,
    /// Whether the start is said to be unknown.
    pub(super) is_open: bool,
}

pub(super) struct Times<'a> {
    event: &'a Programme,
    conventions: &'a Conventions,
    days: RangeInclusive<Date>,
    day_numbers: DayNumbers,
    /// Whether no hour in the sheet is past 12, so that its afternoons may be written without pm.
    has_twelve_hours: bool,
    /// People write a date once, for all the rows of that day.
    day: Option<Date>,
    previous: Option<Previous>,
}

struct Previous {
    start: LocalTime,
    is_turned: bool,
    room: Option<String>,
}

/// A start or end as its cell has it.
struct Cell<'a> {
    date: Option<&'a str>,
    time: WrittenTime,
    range_end: Option<WrittenTime>,
    zone: Option<&'a str>,
}

impl<'a> Cell<'a> {
    fn read(text: &'a str) -> Result<Self, String> {
        let (text, zone) = zones::split(text);
        let (date, times) = clock::split_date(text);
        let (time, range_end) = clock::range(times)?;
        Ok(Self { date: Some(date).filter(|date| !date.is_empty()), time, range_end, zone })
    }
}

impl<'a> Times<'a> {
    pub(super) fn new(lines: &[Line], conventions: &'a Conventions, event: &'a Programme) -> Self {
        let days = event.days();
        let cells = |column| lines.iter().filter_map(move |line| line.cell(column));
        let has_24_hours = cells(Column::Start).chain(cells(Column::End)).flat_map(Cell::read).any(|cell| {
            cell.date.is_some() || [Some(cell.time), cell.range_end].iter().flatten().any(|time| time.is_past_twelve)
        });
        Self {
            day: event.only_day(),
            day_numbers: DayNumbers::new(cells(Column::Date), &days),
            has_twelve_hours: !has_24_hours && !conventions.is_by_a_program() && !lines.iter().any(Line::has_id),
            previous: None,
            event,
            conventions,
            days,
        }
    }

    pub(super) fn read(&mut self, line: &Line) -> Result<When, Fault> {
        self.day = line.new_day.or(self.day);
        let known = |column| line.cell(column).filter(|text| !people::is_placeholder(text));
        let (date, start) = match (known(Column::Date), known(Column::Start)) {
            (Some(both), None) if has_time_of_day(both) => (None, Some(both)),
            (None, Some(date)) if is_date_alone(date) => (Some(date), None),
            (date, start) => (date, start),
        };
        let mut when =
            When { is_open: line.cell(Column::Start).is_some_and(people::is_placeholder), ..When::default() };
        let mut end = None;
        if let Some(start) = start.and_then(|text| self.instant(text)) {
            when.start = Some(start.map_err(at(Column::Start))?);
            self.day = when.start.map(LocalTime::date);
        } else {
            let day = date.map(|text| self.day_in(text)).transpose().map_err(at(Column::Date))?;
            self.day = day.or(self.day);
            match start {
                Some(text) => end = self.read_start(text, day, line, &mut when)?,
                None => when.day = day.or(line.new_day.filter(|_| !line.has_id())),
            }
        }
        let stated = known(Column::Duration).map(|text| self.length(text)).transpose().map_err(at(Column::Duration))?;
        match known(Column::End) {
            Some(text) if when.start.is_some() => {
                end = Some(self.read_end(text, line, &when).map_err(at(Column::End))?)
            }
            Some(_) if stated.is_none() => return Err(at(Column::Start)("an end needs a start.".to_owned())),
            _ => {}
        }
        when.length = match when.start.zip(end) {
            // In pretalx the duration is the one proposed, and the slot may have another.
            Some((start, end)) if self.conventions.export == Some(Export::Pretalx) => {
                self.span(start, end, None, line)?
            }
            Some((start, end)) => self.span(start, end, stated, line)?,
            None => stated,
        };
        Ok(when)
    }

    pub(super) fn forget_day(&mut self) {
        self.day = self.event.only_day().and(self.day);
    }

    /// A date and time with an offset.
    fn instant(&self, text: &str) -> Option<Result<LocalTime, String>> {
        let local = self.event.zone.local(text.parse::<Timestamp>().ok()?);
        Some(match local.0.second() {
            0 => calendar::day(&local.date().to_string(), &self.days).map(|_| local),
            _ => Err(format!("{text:?} has seconds, which Indico does not keep")),
        })
    }

    fn day_in(&self, text: &str) -> Result<Date, String> {
        let date = Some(clock::split_date(text).0).filter(|date| !date.is_empty()).unwrap_or(text);
        let day = self.day_numbers.day(date).or_else(|| {
            // Words beside the date can be passed over, but no time.
            let has_time =
                date.split([' ', '(', ')']).any(|word| clock::is_time(word) && !calendar::is_date(word, &self.days));
            super::days::in_heading(date, &self.days).filter(|_| !has_time)
        });
        day.unwrap_or_else(|| calendar::day(date, &self.days))
    }

    /// Sets the start, and gives the end of a range.
    fn read_start(
        &mut self,
        text: &str,
        stated_day: Option<Date>,
        line: &Line,
        when: &mut When,
    ) -> Result<Option<LocalTime>, Fault> {
        let fault = at(Column::Start);
        let cell = Cell::read(text).map_err(&fault)?;
        if let Some(own) = cell.date.map(|date| calendar::day(date, &self.days)).transpose().map_err(&fault)? {
            if stated_day.is_some_and(|day| day != own) {
                return Err(fault("its date is not the one in the Date column.".to_owned()));
            }
            self.day = Some(own);
        }
        let day = self.day.ok_or_else(|| {
            let example = format!("{}=date", self.days.start());
            at(Column::Date)(format!(
                "a date is needed, as the event has several days. For all rows: columns [{example:?}]."
            ))
        })?;
        let room = line.cell(Column::Room).map(str::to_owned);
        let (time, is_turned) = self.time_of_day(cell.time, day, room.as_deref()).map_err(&fault)?;
        let start = LocalTime(day.to_datetime(time));
        self.previous = Some(Previous { start, is_turned, room });
        (when.start, when.is_turned) = (Some(self.local(start, cell.zone).map_err(&fault)?), is_turned);
        let end = cell.range_end.map(|end| self.local(self.end_after(start, end, is_turned)?, cell.zone));
        end.transpose().map_err(fault)
    }

    /// The time, and whether it was moved to the afternoon.
    fn time_of_day(&self, written: WrittenTime, day: Date, room: Option<&str>) -> Result<(Time, bool), String> {
        if !self.has_twelve_hours || !written.may_be_pm {
            return Ok((written.as_it_stands()?, false));
        }
        let previous = self.previous.as_ref().filter(|previous| previous.start.date() == day);
        // A spreadsheet pads the hour of a time cell, so only the order of the rows tells that 02:30 is no night.
        let follows_morning = previous.is_some_and(|previous| previous.start.0.hour() >= clock::FIRST_DAY_HOUR);
        if written.is_at_night() && (!written.is_padded || follows_morning) {
            return Ok((written.time.wrapping_add(HALF_A_DAY), true));
        }
        let is_elsewhere =
            |previous: &Previous| previous.room.as_deref().zip(room).is_some_and(|(one, two)| one != two);
        if previous.is_some_and(|previous| previous.is_turned && !is_elsewhere(previous)) {
            let time = written.time.strftime("%-H:%M");
            return Err(format!(
                "{time} follows the afternoon, so it could be in the morning or evening. Add am or pm"
            ));
        }
        Ok((written.as_it_stands()?, false))
    }

    fn end_after(&self, start: LocalTime, end: WrittenTime, start_is_turned: bool) -> Result<LocalTime, String> {
        let (from, later) = (start.0.time(), end.time.wrapping_add(HALF_A_DAY));
        let may_turn = self.has_twelve_hours && end.may_be_pm && (start_is_turned || end.is_at_night());
        let time = if may_turn && end.time < from && from <= later { later } else { end.as_it_stands()? };
        Ok(LocalTime(start.date().to_datetime(time)))
    }

    fn read_end(&self, text: &str, line: &Line, when: &When) -> Result<LocalTime, String> {
        if let Ok(instant) = text.parse::<Timestamp>() {
            return Ok(self.event.zone.local(instant));
        }
        let cell = Cell::read(text)?;
        let start_zone = line.cell(Column::Start).and_then(|text| zones::split(text).1);
        // As written, before any change of zone.
        let written = self.previous.as_ref().filter(|_| start_zone.or(self.conventions.zone.as_deref()).is_some());
        let start = written.map(|previous| previous.start).or(when.start).ok_or("an end needs a start")?;
        let time = cell.range_end.filter(|_| self.conventions.is_grid && !line.has_assumed_end).unwrap_or(cell.time);
        if cell.range_end.is_some() && !self.conventions.is_grid {
            return Err(format!("{text:?} is a range. Write one time"));
        }
        let mut end = self.end_after(start, time, when.is_turned)?;
        if let Some(date) = cell.date {
            let until_the_day_after = *self.days.start()..=self.days.end().tomorrow().unwrap_or(*self.days.end());
            end = LocalTime(calendar::day(date, &until_the_day_after)?.to_datetime(end.0.time()));
        }
        self.local(end, cell.zone.or(start_zone))
    }

    fn local(&self, time: LocalTime, zone: Option<&str>) -> Result<LocalTime, String> {
        zone.or(self.conventions.zone.as_deref()).map_or(Ok(time), |named| zones::local(time, named, &self.event.zone))
    }

    fn length(&self, text: &str) -> Result<Length, String> {
        Length::try_from(i64::from(clock::minutes(text, columns::duration_unit(&self.conventions.duration_header))?))
    }

    fn span(
        &self,
        start: LocalTime,
        end: LocalTime,
        stated: Option<Length>,
        line: &Line,
    ) -> Result<Option<Length>, Fault> {
        let column = if line.place.columns.contains_key(&Column::End) { Column::End } else { Column::Start };
        let next_day = end.shifted(SignedDuration::from_hours(24));
        let end = match end {
            _ if end > start || end == start && stated.is_none_or(|length| length.get() == 0) => end,
            _ if next_day > start && next_day.since(start) <= LONGEST_NIGHT || stated.is_some() => next_day,
            _ if line.has_assumed_end => return Ok(None),
            _ => return Err(at(column)("the end is not after the start.".to_owned())),
        };
        let instant = |time, column| self.event.zone.instant(time).map_err(|error| (column, error));
        let minutes = instant(end, column)?.duration_since(instant(start, Column::Start)?).as_mins();
        match stated {
            Some(stated) if i64::from(stated.get()) != minutes => Err(at(Column::Duration)(format!(
                "{} minutes is not the time from the start to the end. Correct or clear one of them.",
                stated.get()
            ))),
            _ => Length::try_from(minutes).map(Some).map_err(at(column)),
        }
    }
}

fn is_date_alone(text: &str) -> bool {
    clock::range(text).is_err() && calendar::is_like_a_date(text)
}

/// A date cell shows midnight when it has no time.
fn has_time_of_day(text: &str) -> bool {
    let (date, time) = clock::split_date(text);
    !date.is_empty() && !matches!(time, "00:00:00" | "00:00" | "0:00")
}
