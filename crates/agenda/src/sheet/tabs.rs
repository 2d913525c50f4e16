//! Which tabs of a workbook hold the agenda, or which separator a CSV file has.

use indico_model::text::{comma_list, shorten};
use indico_model::{Cause, Error, Result};

use super::grid::Grid;
use super::header::Header;
use super::roles::Roles;
use super::{Layout, Reading, calendar, encoding, separated, workbook};

/// The grids to read, and a note of what was guessed or left out.
pub(super) fn choose(bytes: &[u8], reading: &Reading, roles: &Roles) -> Result<(Vec<Grid>, Option<String>)> {
    if workbook::is_workbook(bytes) {
        return of_workbook(workbook::filled_tabs(bytes)?, reading, roles);
    }
    let (text, note) = encoding::decode(bytes, reading.encoding.as_deref())?;
    Ok((vec![of_text(&text, roles)?], note))
}

/// The text split at the separator that gives the likeliest header.
pub(super) fn of_text(text: &str, roles: &Roles) -> Result<Grid> {
    separated::read(text, |grid| (Header::names_in(grid, roles), grid.column_of_times(|_| true).is_some()))
}

fn of_workbook(tabs: Vec<Grid>, reading: &Reading, roles: &Roles) -> Result<(Vec<Grid>, Option<String>)> {
    if let Some(unknown) = reading.tabs.iter().find(|name| !tabs.iter().any(|tab| tab.is_called(name))) {
        let (unknown, all) = (shorten(unknown, 40), names(&tabs));
        return Err(Error::invalid_input(format!("tabs: no visible tab is called {unknown:?}. There are: {all}.")));
    }
    let likeness = |tab: &Grid| likeness(tab, reading, roles);
    let best = tabs.iter().map(likeness).max().unwrap_or(Likeness::None);
    let (mut chosen, others): (Vec<_>, Vec<_>) = tabs.into_iter().partition(|tab| match reading.tabs.is_empty() {
        true => likeness(tab) == best,
        false => reading.tabs.iter().any(|name| tab.is_called(name)),
    });
    let is_day = |tab: &Grid| tab.name.as_deref().is_some_and(calendar::is_like_a_date);
    if reading.tabs.is_empty() && chosen.len() > 1 && !chosen.iter().all(is_day) {
        let error = Error::invalid_input(format!("Several tabs may hold the agenda: {}.", names(&chosen)));
        let error = error.because(Cause::SeveralTabs);
        // What else is unclear is told at once, so that one answer is enough.
        let is_rows = reading.layout != Some(Layout::Grid);
        let unclear = chosen.first().filter(|_| is_rows).and_then(|tab| Header::find(tab, roles).err());
        return Err(unclear.into_iter().fold(error, |error, it| error.and(it.message).because(Cause::SheetUnclear)));
    }
    if chosen.is_empty() {
        chosen.push(Grid::default());
    }
    Ok((chosen, note_of_ignored(&others)))
}

/// How much a tab looks like an agenda. A timetable that cannot be read must not give way to a mere list of titles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    None,
    Titles,
    Times,
    TitlesAndTimes,
}

fn likeness(tab: &Grid, reading: &Reading, roles: &Roles) -> Likeness {
    let header = Header::find(tab, roles).ok().filter(|_| reading.layout != Some(Layout::Grid));
    match header {
        Some(header) if header.has_times() => Likeness::TitlesAndTimes,
        _ if tab.column_of_times(|_| true).is_some() => Likeness::Times,
        Some(_) => Likeness::Titles,
        None => Likeness::None,
    }
}

pub(super) fn names(tabs: &[Grid]) -> String {
    comma_list(tabs.iter().filter_map(|tab| Some(format!("{:?}", shorten(tab.name.as_ref()?, 40)))), 20)
}

pub(super) fn note_of_ignored(tabs: &[Grid]) -> Option<String> {
    (!tabs.is_empty()).then(|| format!("Ignored tabs: {}.", names(tabs)))
}
