//! Signs in a sheet's rows that a column does not mean what its header says.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use indico_model::Result;
use indico_model::text::{comma_list, shorten};

use super::columns::{self, Column, label};
use super::grid::Grid;
use super::header::Header;
use super::line::{Line, Lines};
use super::refusal::unclear;
use super::{calendar, clock, kinds};
use crate::Programme;

const ROWS_SAMPLED: usize = 200;
const MOST_LIKELY_HOURS: f64 = 4.0;

pub(super) fn check(grid: &Grid, header: &Header, all: &Lines, event: &Programme) -> Result<()> {
    if all.conventions.is_by_a_program() || all.lines.iter().any(Line::has_id) {
        return Ok(());
    }
    let doubts: Vec<_> = [
        of_starts(grid, header, &all.lines),
        of_unit(header, all),
        of_states(header, &all.lines),
        of_unread_starts(grid, header, event),
    ]
    .into_iter()
    .flatten()
    .collect();
    if doubts.is_empty() { Ok(()) } else { Err(unclear(doubts.join("\n"), grid, header.number)) }
}

/// Talks that start together in one place may have their session's time, and their own in another column.
fn of_starts(grid: &Grid, header: &Header, lines: &[Line]) -> Option<String> {
    let start = *header.columns.get(&Column::Start).filter(|index| !header.is_told(**index))?;
    let other = grid.column_of_times(|index| !header.is_read(index) && !header.is_told(index))?;
    let placed =
        lines.iter().filter(|line| line.has(Column::Start) && (line.has(Column::Room) || line.has(Column::Session)));
    let mut slots = HashSet::new();
    let mut slot_of_each =
        placed.map(|line| [Column::Date, Column::Start, Column::Room, Column::Session].map(|it| line.cell(it)));
    let [one, two] = [start, other].map(|index| format!("{}=start", header.name(index)));
    slot_of_each.any(|slot| !slots.insert(slot)).then(|| {
        format!("Rows start together in one place, and column {} has other times: {one:?} or {two:?}?", label(other))
    })
}

/// A column of dates with times may tell when a form was filled in, but hardly if they are during the event.
fn of_unread_starts(grid: &Grid, header: &Header, event: &Programme) -> Option<String> {
    let is_during = |text: &str| text.len() < 60 && calendar::day(clock::split_date(text).0, &event.days()).is_ok();
    let rows = grid.rows.range(header.number + 1..).filter(|_| !header.has(Column::Start)).take(ROWS_SAMPLED);
    let mut counts = BTreeMap::<usize, (usize, usize)>::new();
    for (index, text) in
        rows.flat_map(|(_, cells)| cells).filter(|(it, _)| !header.is_read(**it) && !header.is_told(**it))
    {
        let (during, all) = counts.entry(*index).or_default();
        (*during, *all) = (*during + usize::from(is_during(text)), *all + 1);
    }
    let (index, _) = counts.into_iter().find(|(_, (during, all))| during * 2 > *all)?;
    Some(header.doubt_of_times(index))
}

/// A column of nothing but ones and twos is as likely in hours as in minutes.
fn of_unit(header: &Header, all: &Lines) -> Option<String> {
    let name = header.name(*header.columns.get(&Column::Duration)?);
    let lengths: Vec<_> = all.lines.iter().filter_map(|line| line.cell(Column::Duration)).collect();
    let is_small = |text: &&str| text.parse::<f64>().is_ok_and(|number| number <= MOST_LIKELY_HOURS);
    let is_open =
        lengths.len() > 2 && lengths.iter().all(is_small) && !columns::names_unit(&all.conventions.duration_header);
    let [hours, minutes] = ["hours", "minutes"].map(|unit| format!("{name}={unit}"));
    is_open.then(|| format!("The lengths could be in hours or minutes: give columns [{hours:?}] or [{minutes:?}]."))
}

/// Of states such as A and R, one may be a rejection.
fn of_states(header: &Header, lines: &[Line]) -> Option<String> {
    let index =
        *header.columns.get(&Column::State).filter(|it| !header.is_told(**it) && header.called_off.is_empty())?;
    let states: BTreeSet<_> = lines.iter().filter_map(|line| line.cell(Column::State)).collect();
    let code = states.iter().rfind(|state| state.chars().count() <= 2 && !kinds::is_called_off(state))?;
    let [rejected, ignore] = [format!("{code}=rejected"), format!("{}=ignore", header.name(index))];
    let listed = comma_list(states.iter().map(|state| shorten(state, 20)), 10);
    (states.len() > 1).then(|| {
        format!("The states are {listed}. Name those to skip, as in columns [{rejected:?}], or give [{ignore:?}].")
    })
}
