//! The days that headings, the names of tabs and bare numbers stand for.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use indico_model::time::Date;
use indico_model::{Error, Result};
use jiff::ToSpan;

use super::grid::Grid;
use super::{calendar, clock};
use crate::Programme;

/// The day in a text such as `Day 2: Tuesday 15 June (tutorials)`; `None` if no part of it is a date.
pub(super) fn in_heading(text: &str, days: &RangeInclusive<Date>) -> Option<Result<Date, String>> {
    if clock::is_time(text) && clock::split_date(text).0.is_empty() {
        return None;
    }
    if calendar::is_date(text, days) && !(calendar::counts_days(text) && text.contains([',', ':', '(', '-', '–'])) {
        return Some(calendar::day(text, days));
    }
    // In `Day 2, 15 June` the count and the date are two parts.
    let text = if calendar::counts_days(text) { text.replacen(',', ":", 1) } else { text.to_owned() };
    let text = text.replace(" - ", ":");
    let parts = || text.split([':', '(', ')', '–', '—', '|', '\n']).map(str::trim);
    let (counted, dated): (Vec<_>, Vec<_>) =
        parts().filter(|part| calendar::is_date(part, days)).partition(|part| calendar::counts_days(part));
    // The sheet's first day need not be the event's, so a date goes before a count.
    match dated.first().or(counted.first()) {
        Some(part) => Some(calendar::day(part, days)),
        None => parts().find(|part| calendar::is_like_a_date(part)).map(|part| calendar::day(part, days)),
    }
}

/// The day that the caller gives for a tab, or that it is named after. `is_one_of_several` makes that name binding.
pub(super) fn of_tab(
    grid: &Grid,
    given: Option<&str>,
    is_one_of_several: bool,
    event: &Programme,
) -> Result<Option<Date>> {
    let days = event.days();
    if let Some(text) = given {
        return calendar::day(text, &days).map(Some).map_err(|fault| Error::invalid_input(fault).about("columns"));
    }
    let named = grid.name.as_deref().and_then(|name| in_heading(name, &days));
    let named = named.filter(|day| day.is_ok() || is_one_of_several).transpose();
    named.map_err(|fault| Error::invalid_input(fault).about("A tab's name"))
}

/// A Date column's bare numbers count the event's days or are days of the month, whichever fits them all.
pub(super) struct DayNumbers {
    days: Vec<Date>,
    /// The number of the event's first day: 1, or 0 if the numbers then are exactly its days.
    first: u8,
    may_count: bool,
    may_be_of_month: bool,
}

impl DayNumbers {
    pub(super) fn new<'a>(cells: impl Iterator<Item = &'a str>, days: &RangeInclusive<Date>) -> Self {
        let days: Vec<_> = days.start().series(1.day()).take_while(|day| days.contains(day)).take(100).collect();
        let numbers: Vec<_> = cells.filter_map(number).collect();
        let counted = numbers.iter().map(|number| usize::from(*number)).collect::<BTreeSet<_>>().into_iter();
        let first = u8::from(!counted.eq(0..days.len()));
        let mut all = Self { days, first, may_count: true, may_be_of_month: true };
        all.may_count = numbers.iter().all(|number| all.counted(*number).is_some());
        all.may_be_of_month = numbers.iter().all(|number| all.of_month(*number).is_some());
        all
    }

    /// `None` if the text is no such number.
    pub(super) fn day(&self, text: &str) -> Option<Result<Date, String>> {
        let number = number(text)?;
        let counted = self.counted(number).filter(|_| self.may_count);
        Some(match (counted, self.of_month(number).filter(|_| self.may_be_of_month)) {
            (Some(one), Some(other)) if one != other => {
                Err(format!("{text:?} could be {one} or {other}. Write \"Day {number}\" or the date"))
            }
            (Some(day), _) | (_, Some(day)) => Ok(day),
            (None, None) => Err(format!("the numbers in this column, such as {text}, are not all days of the event")),
        })
    }

    fn counted(&self, number: u8) -> Option<Date> {
        self.days.get(usize::from(number.checked_sub(self.first)?)).copied()
    }

    fn of_month(&self, number: u8) -> Option<Date> {
        let mut found = self.days.iter().filter(|day| day.day().unsigned_abs() == number);
        found.next().filter(|_| found.next().is_none()).copied()
    }
}

fn number(text: &str) -> Option<u8> {
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}
