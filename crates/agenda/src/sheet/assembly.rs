//! Makes a tab's lines into an agenda: each on its own, and then beside the others.

use indico_model::{Cause, Result};

use super::columns::Column;
use super::entry::{self, Entry};
use super::grid::Grid;
use super::line::{Conventions, Lines};
use super::notes::Notes;
use super::when::Times;
use super::{headings, lengths, refusal, repeats};
use crate::agenda::{check_count, refuse};
use crate::{Agenda, ItemKind, Programme};

/// With so many faults, or one in every second row, it is likely the columns that are misunderstood.
const MANY_FAULTS: usize = 5;

pub(super) fn agenda(lines: Lines, grid: &Grid, event: &Programme) -> Result<Agenda> {
    let Lines { lines, header_row, conventions, mut notes, mut faults } = lines;
    let mut times = Times::new(&lines, &conventions, event);
    let mut entries = Vec::new();
    for line in &lines {
        let when = times.read(line);
        let of_time = when.as_ref().err().cloned();
        let ignored = grid.ignored_rows.contains(&line.row).then(|| "It is to be ignored.".to_owned());
        let reason_to_skip = ignored.or_else(|| entry::reason_to_skip(line, &conventions, &mut notes));
        // The rows below must not take the day before, in place of one that cannot be read.
        if reason_to_skip.is_some() && line.has(Column::Date) && matches!(of_time, Some((Column::Date, _))) {
            times.forget_day();
        }
        match entry::read(line, when, reason_to_skip, &conventions, event, &mut notes) {
            Ok(entry) => entries.push(entry),
            Err(fault) => {
                // Both are told, so that one answer can settle the times and the names.
                let both = of_time.filter(|other| *other != fault).into_iter().chain([fault]);
                faults.extend(both.map(|(column, error)| error.about(line.place.cite_column(line.row, column))));
            }
        }
    }
    skip_parts_of_skipped(&mut entries);
    let (mut skipped, kept): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.skipped.is_some());
    let mut entries = repeats::merge(kept, &conventions, &mut notes);
    check_count(entries.len())?;
    let untitled = entries.iter().filter(|entry| entry.item.title.is_none() && !entry.item.has_id());
    let needs_title =
        |entry: &Entry| entry::needs_title(&entry.place).about(entry.place.cite_column(entry.row, Column::Title));
    faults.extend(untitled.map(needs_title));
    let are_many = faults.len() >= MANY_FAULTS || faults.len() * 2 >= lines.len();
    refuse(faults).map_err(|error| {
        match are_many && !conventions.is_our_export {
            true => refusal::with_first_rows(error, grid, header_row),
            false => error,
        }
        .because(Cause::SheetFaulty)
    })?;

    if !conventions.is_by_a_program() && !conventions.is_grid {
        headings::find(&mut entries, &mut notes);
        skipped.extend(entries.extract_if(.., |entry| entry.skipped.is_some()));
        lengths::until_next_start(&mut entries, &skipped, event);
    }
    mark_unscheduled(&mut entries, &conventions, event);
    for entry in entries.iter().filter(|entry| entry.item.from_sheet.needs_no_slot && !entry.item.has_id()) {
        if entry.item.from_sheet.day.is_some() {
            notes.add("Rows whose date is not kept, as they have no time", entry.row);
        }
    }
    entries.iter_mut().for_each(|entry| drop_labels(entry, &mut notes));
    for entry in &skipped {
        notes.skip(entry.row, &entry.place, entry.item.title.as_deref(), entry.skipped.as_deref().unwrap_or_default());
    }
    // An export's rows may all have been found unedited or deleted.
    if lines.is_empty() && !conventions.is_our_export {
        return Err(refusal::unclear(format!("The sheet has no items under its header in row {header_row}."), grid, 0));
    }
    let sentences = lines.first().map(|line| notes.sentences(&line.place)).unwrap_or_default();
    notes.skipped.sort_by_key(|skipped| skipped.row);
    let mut agenda = Agenda { notes: sentences, skipped: notes.skipped, ..Agenda::default() };
    entries.into_iter().for_each(|entry| agenda.push(entry.item, entry.row, entry.place));
    Ok(agenda)
}

/// The subcontributions and further speakers of a talk that is called off must not go to the talk before it.
fn skip_parts_of_skipped(entries: &mut [Entry]) {
    let mut whole: Option<(usize, Option<String>)> = None;
    for entry in entries {
        let has_its_key = entry.key.is_some() && whole.as_ref().is_some_and(|(_, key)| *key == entry.key);
        if !has_its_key && !entry.is(ItemKind::Subcontribution) {
            whole = entry.skipped.as_ref().map(|_| (entry.row, entry.key.clone()));
        } else if let Some((row, _)) = whole.as_ref().filter(|_| !entry.item.has_id()) {
            entry.skipped = Some(format!("It belongs to row {row}, which is skipped."));
        }
    }
}

fn mark_unscheduled(entries: &mut [Entry], conventions: &Conventions, event: &Programme) {
    let mut next_has_slot = false;
    for entry in entries.iter_mut().rev().filter(|entry| !entry.is(ItemKind::Subcontribution)) {
        // A block is as long as what is in it.
        let has_length = entry.item.duration_minutes.is_some() || entry.is(ItemKind::SessionBlock) && next_has_slot;
        let says_nothing = conventions.is_our_export || !has_length && !entry.is_placed;
        entry.item.from_sheet.needs_no_slot = entry.item.start.is_none()
            && (conventions.export.is_some()
                || entry.has_open_start
                || conventions.has_open_starts
                || event.is_conference && says_nothing);
        next_has_slot = !entry.item.from_sheet.needs_no_slot;
    }
}

/// People fill a Track column all the way down, though only a talk can have one.
fn drop_labels(entry: &mut Entry, notes: &mut Notes) {
    let item = &mut entry.item;
    if item.kind.is_some_and(|kind| kind != ItemKind::Contribution) && !item.has_id() {
        let labels = [item.track.take(), item.r#type.take(), item.board_number.take()];
        if labels.iter().any(Option::is_some) {
            notes.add("Rows whose track, type or board number is ignored, as they are not talks", entry.row);
        }
    }
}
