//! Where a row may take place. Only stated times lead past midnight or the event's end.

use indico_model::time::{LocalTime, Timestamp};
use indico_model::{Cause, Error, Result};

use super::Row;
use crate::period::{MINUTE, later};
use crate::{Draft, Length, Period, Programme};

/// How far an assumed length may reach from a stated start.
pub(super) struct Limit {
    /// `None` if stated times extend the event anyway.
    event_end: Option<Timestamp>,
}

impl Limit {
    pub fn of(programme: &Programme, rows: &[Row]) -> Self {
        let ends = rows.iter().filter_map(|row| {
            let named = row.named.map(|key| &programme[key]);
            let length = row.item.duration_minutes.map(Length::duration).or(named.map(|it| it.length));
            Some(later(row.start.or(named.and_then(|it| it.start))?, length.unwrap_or(MINUTE)))
        });
        let end = programme.period.end;
        Self { event_end: Some(end).filter(|_| ends.max() <= Some(end)) }
    }

    pub fn cut(&self, programme: &Programme, period: Period) -> Period {
        let next_day = programme.day(period.start).tomorrow().ok();
        let midnight = next_day.and_then(|day| programme.zone.instant(LocalTime(day.at(0, 0, 0, 0))).ok());
        Period { end: self.event_end.into_iter().chain(midnight).fold(period.end, Timestamp::min), ..period }
    }
}

/// By the index of each row that is at fault.
pub(super) fn faults(draft: &Draft, rows: &[Row]) -> Vec<(usize, Error)> {
    let overrun = first_overrun(&draft.before, rows);
    // What follows the first overrun is only at fault through it.
    let is_own = |row: &&Row| !row.assumes_start || overrun.as_ref().is_none_or(|(index, _)| row.index < *index);
    let misplaced = rows.iter().filter(is_own).filter_map(|row| Some((row.index, check_start(draft, row).err()?)));
    let misplaced: Vec<_> = misplaced.collect();
    misplaced.into_iter().chain(overrun).collect()
}

fn first_overrun(programme: &Programme, rows: &[Row]) -> Option<(usize, Error)> {
    let stated_ends = rows.iter().filter(|row| !row.assumes_start).map(|row| row.period.end);
    let event_end = stated_ends.fold(programme.period.end, Timestamp::max);
    let mut last_stated_day = *programme.days().start();
    for row in rows.iter().filter(|row| !row.is_adrift) {
        let Period { start, end } = row.period;
        if row.start.is_some() || row.named.is_some() && !row.assumes_start {
            last_stated_day = last_stated_day.max(programme.day(start));
        }
        let last_day = programme.last_day(row.period);
        let passes_midnight = last_day > programme.day(start).min(last_stated_day);
        if !row.assumes_start || end <= event_end && !passes_midnight {
            continue;
        }
        let times = programme.times(row.period);
        let fault = |limit: String| {
            Error::invalid_input(format!(
                "a start is needed: after what precedes it, it would run from {times}, {limit}."
            ))
        };
        let error = match passes_midnight {
            true => fault("past midnight".to_owned()),
            false => fault(format!("past the event's end at {}", programme.zone.local(event_end)))
                .because(Cause::OutsideEvent),
        };
        return Some((row.index, error.because(Cause::NeedsStart)));
    }
    None
}

fn check_start(draft: &Draft, row: &Row) -> Result<()> {
    if row.is_adrift {
        return Err(Error::invalid_input("a start is needed, or else a duration for the block before it."));
    }
    if let Some(day) = row.item.from_sheet.day.filter(|day| *day != draft.before.day(row.period.start)) {
        return Err(Error::invalid_input(format!("a time is needed, as nothing before it on {day} has one."))
            .because(Cause::NeedsStart));
    }
    if row.found.is_some_and(|key| draft.before[key].start == Some(row.period.start)) {
        return Ok(());
    }
    draft.check_start(row.period.start)
}
