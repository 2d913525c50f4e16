//! Reads one line, on its own, into an item.

use std::str::FromStr;

use indico_model::Error;
use indico_model::people::Person;
use indico_model::text::{fold, shorten};

use super::columns::{Column, label};
use super::exports::{self, Export};
use super::line::{Conventions, Line, at};
use super::name::Findings;
use super::notes::Notes;
use super::when::When;
use super::{kinds, people};
use crate::agenda::{CellAddresses, Fault};
use crate::{Item, ItemKind, Programme};

/// An item, with what else its line tells of how it stands to the others.
#[derive(Default)]
pub(super) struct Entry {
    pub(super) item: Item,
    pub(super) row: usize,
    pub(super) place: CellAddresses,
    /// Why it creates nothing.
    pub(super) skipped: Option<String>,
    /// What an export numbers its talks by.
    pub(super) key: Option<String>,
    /// Also one who is yet to be named, but no chair.
    pub(super) has_speaker: bool,
    pub(super) has_chair: bool,
    pub(super) has_only_title: bool,
    pub(super) has_open_start: bool,
    /// Whether it is a heading, or under one, that gives it a place in the timetable.
    pub(super) is_placed: bool,
    /// Whether its title is from the Session column.
    pub(super) is_titled_by_session: bool,
}

impl Entry {
    pub(super) fn assume(&mut self, field: &'static str) {
        if !self.item.from_sheet.assumed.contains(&field) {
            self.item.from_sheet.assumed.push(field);
        }
    }

    pub(super) fn title(&self) -> &str {
        self.item.title.as_deref().unwrap_or_default()
    }

    pub(super) fn is(&self, kind: ItemKind) -> bool {
        self.item.kind == Some(kind) || kind == ItemKind::Subcontribution && self.item.subcontribution_id.is_some()
    }
}

pub(super) fn read(
    line: &Line,
    when: Result<When, Fault>,
    reason_to_skip: Option<String>,
    conventions: &Conventions,
    event: &Programme,
    notes: &mut Notes,
) -> Result<Entry, Fault> {
    let owned = |column| line.cell(column).map(str::to_owned);
    let mut entry = Entry { row: line.row, place: line.place.clone(), key: owned(Column::Key), ..Entry::default() };
    if let Some(reason) = reason_to_skip {
        // Its time still ends what is before it.
        entry.item.start = when.ok().and_then(|when| when.start);
        entry.item.title = line.cell(Column::Title).and_then(|title| title.parse().ok());
        entry.item.kind = line.cell(Column::Kind).and_then(kinds::named);
        (entry.item.room_name, entry.skipped) = (owned(Column::Room), Some(reason));
        return Ok(entry);
    }
    // Text that is pasted from a PDF often has control characters, which show as nothing.
    let description = line.cell(Column::Description).map(|text| text.replace(is_control, ""));
    if description.as_deref() != line.cell(Column::Description) {
        notes.add("Rows whose abstract is taken without its control characters", line.row);
    }
    for (column, text) in &line.cells {
        check_text(description.as_ref().filter(|_| *column == Column::Description).unwrap_or(text))
            .map_err(at(*column))?;
    }
    // An export without checksums has those that Indico has.
    let stored = id(line, Column::ContributionId)?.and_then(|id| event.contribution(id).ok());
    let is_as_stored =
        |text: &String| stored.is_some_and(|key| event[key].description.replace(is_control, "").trim() == text.trim());
    entry.item = Item {
        title: line.cell(Column::Title).map(str::parse).transpose().map_err(|error| (Column::Title, error))?,
        session: owned(Column::Session),
        room_name: owned(Column::Room),
        description: description.filter(|text| !is_as_stored(text)),
        contribution_id: id(line, Column::ContributionId)?,
        subcontribution_id: id(line, Column::SubcontributionId)?,
        entry_id: id(line, Column::EntryId)?,
        track: owned(Column::Track),
        r#type: owned(Column::ContributionType),
        board_number: owned(Column::BoardNumber),
        ..Item::default()
    };
    let mut findings = Findings::default();
    entry.item.persons =
        Some(speakers(line, &entry.item, conventions, event, &mut findings)?).filter(|it| !it.is_empty());
    findings.left_out.iter().for_each(|words| notes.add_text("Left out of names", words));
    for name in &findings.parted_by_guess {
        notes.add_text("Only the last word is taken as the last name, unless Last name is a column of its own", name);
    }
    entry.has_chair = findings.has_chair;
    entry.has_speaker = (line.has(Column::Speakers) || line.has(Column::LastName)) && !findings.has_chair;
    entry.has_only_title = line.cells.keys().all(|column| matches!(column, Column::Title | Column::Date));

    let when = when?;
    (entry.item.start, entry.item.from_sheet.day, entry.has_open_start) = (when.start, when.day, when.is_open);
    if when.is_turned {
        entry.assume("start");
        notes.add("Rows whose times were taken to be in the afternoon", line.row);
    }
    read_title(&mut entry, line, conventions)?;
    if !line.has_id() && ["</", "<br", "](http"].iter().any(|markup| entry.title().contains(markup)) {
        notes.add("Rows whose title has markup, which Indico shows as it is", line.row);
    }
    if conventions.export.is_none() {
        read_kind(&mut entry, line, notes);
    }
    // A closing word "from 12:30 to 12:30" has no stated length.
    let may_be_empty = line.has_id() || line.has(Column::Duration) || entry.is(ItemKind::Break);
    let length = when.length.filter(|length| length.get() > 0 || may_be_empty);
    match line.has_assumed_end {
        true => entry.item.from_sheet.likely_length = length,
        false => entry.item.duration_minutes = length,
    }
    if conventions.export == Some(Export::Indico) {
        let title = entry.title().to_owned();
        entry.item.description.take_if(|text| exports::is_flattened(text, &title, event));
    }
    Ok(entry)
}

pub(super) fn reason_to_skip(line: &Line, conventions: &Conventions, notes: &mut Notes) -> Option<String> {
    if let Some(state) = line.cell(Column::State).filter(|state| !kinds::is_going_ahead(state)) {
        if kinds::is_called_off(state) || conventions.called_off.contains(&fold(state)) {
            return Some(format!("Its state is {:?}.", shorten(state, 60)));
        }
        notes.add_text("States whose rows are included", state);
    }
    if let Some(kind) = line.cell(Column::Kind).filter(|kind| !kind.contains(' ') && kinds::is_called_off(kind)) {
        return Some(format!("Its type is {:?}.", shorten(kind, 60)));
    }
    line.is_empty_slot().then(|| "It has a time, but nothing in it.".to_owned())
}

fn speakers(
    line: &Line,
    item: &Item,
    conventions: &Conventions,
    event: &Programme,
    findings: &mut Findings,
) -> Result<Vec<Person>, Fault> {
    let named = item.contribution_id.map(|id| event.contribution(id)).or_else(|| Some(event.entry(item.entry_id?)));
    let named = named.and_then(Result::ok).filter(|_| item.subcontribution_id.is_none());
    let has_details = [Column::Email, Column::Affiliation, Column::LastName].into_iter().any(|column| line.has(column));
    // What an earlier release exported must still change nothing, though we now read "Dr" as no part of a name.
    if let Some((key, cell)) = named.zip(line.cell(Column::Speakers))
        && !has_details
        && people::spellings(&event[key].people).any(|spelling| spelling == cell)
    {
        return Ok(Vec::new());
    }
    if conventions.export != Some(Export::Indico) {
        return people::read(|column| line.cell(column), &conventions.names, findings);
    }
    let names = |column| line.cell(column).filter(|_| column != Column::Email);
    let mut people = people::read(names, &conventions.names, findings)?;
    let emails = line.cell(Column::Email).map(|cell| exports::add_emails(&mut people, cell));
    emails.transpose().map(|_| people).map_err(|error| (Column::Email, error))
}

/// A timed row without a title, such as a break, often has its name in the Type or Session column.
fn read_title(entry: &mut Entry, line: &Line, conventions: &Conventions) -> Result<(), Fault> {
    if entry.item.title.is_some() || line.has_id() || entry.key.is_some() {
        return Ok(());
    }
    let is_block = line.cell(Column::Kind).and_then(kinds::named) == Some(ItemKind::SessionBlock);
    let is_break = line.cell(Column::Kind).is_some_and(kinds::is_break);
    let is_timed = entry.item.start.is_some() || line.has(Column::Duration);
    let is_alone = line.cell(Column::Session).is_some_and(|it| !conventions.sessions_of_talks.contains(it));
    let column = match (line.has(Column::Kind), line.has(Column::Session)) {
        (_, true) if is_block => Column::Session,
        (_, true) if is_timed && is_alone && !is_break => Column::Session,
        (true, _) if is_timed => Column::Kind,
        (false, true) if is_timed && !entry.has_speaker => Column::Session,
        _ => return Err((Column::Title, needs_title(&line.place))),
    };
    entry.item.title = line.cell(column).map(str::parse).transpose().map_err(|error| (column, error))?;
    if !is_block {
        entry.is_titled_by_session = entry.item.session.take_if(|_| column == Column::Session).is_some();
        entry.assume("title");
    }
    Ok(())
}

pub(super) fn needs_title(place: &CellAddresses) -> Error {
    let column = place
        .columns
        .get(&Column::Title)
        .map(|index| format!(r#" cells ["{}=TBA"] fills all blank ones."#, label(*index)));
    Error::invalid_input(format!("a title is needed.{}", column.unwrap_or_default()))
}

fn read_kind(entry: &mut Entry, line: &Line, notes: &mut Notes) {
    let cell = line.cell(Column::Kind);
    entry.item.kind = cell.and_then(kinds::named);
    if entry.item.kind.is_some() {
        return;
    }
    if !line.has_id() && entry.item.persons.is_none() && kinds::is_break(entry.title()) {
        entry.item.kind = Some(ItemKind::Break);
        entry.assume("kind");
        notes.add("Rows taken as breaks, by their titles", line.row);
    }
    match cell.filter(|_| line.has(Column::Title) || line.has_id()) {
        Some(other) if entry.item.r#type.is_some() => notes.add_text("Types taken to mean a talk", other),
        Some(other) => entry.item.r#type = Some(other.to_owned()),
        None => {}
    }
}

fn is_control(letter: char) -> bool {
    letter.is_control() && !letter.is_whitespace()
}

fn check_text(text: &str) -> Result<(), String> {
    if ["#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"].contains(&text) {
        return Err(format!("its formula failed with {text}."));
    }
    match text.chars().find(|letter| is_control(*letter)) {
        Some(letter) => Err(format!("it holds the control character {letter:?}. Remove it.")),
        None => Ok(()),
    }
}

fn id<T: FromStr>(line: &Line, column: Column) -> Result<Option<T>, Fault> {
    let parse =
        |text: &str| text.strip_suffix(".0").unwrap_or(text).parse().map_err(|_| format!("{text:?} is not an id."));
    line.cell(column).map(parse).transpose().map_err(at(column))
}
