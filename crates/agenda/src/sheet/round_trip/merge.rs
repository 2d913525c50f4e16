//! Sets the edits of an exported sheet against what Indico has now.

use std::collections::{HashMap, HashSet};

use indico_model::text::{composed, differing_parts, fold};
use indico_model::{Error, Result};

use super::ExportedRow;
use super::cells::{RowSubject, whole_minutes};
use super::checksum::Field;
use crate::agenda::refuse;
use crate::id_index::IdIndex;
use crate::sheet::columns::Column;
use crate::{Agenda, Item, ItemOutcome, Key, Length, Period, Programme};

/// Has each exported row state its present time unless that was edited, so that it stays where it is while the rows
/// around it move. Only a block that no longer covers its contents takes them along.
pub fn rebase(agenda: &mut Agenda, programme: &Programme, ids: &IdIndex) -> Result<()> {
    follow_renamed_sessions(agenda, programme, ids);
    let carrying = carrying_blocks(agenda, programme, ids);
    let (mut damaged, mut faults) = (0, Vec::new());
    for (index, item) in agenda.items.iter_mut().enumerate() {
        let Some((row, (key, part))) = item.from_sheet.exported.clone().zip(ids.find(item)) else { continue };
        let subject = RowSubject { programme, key, part };
        let is_carried = item.session.is_none() && programme[key].parent.is_some_and(|it| carrying.contains(&it));
        if item.start.is_none() && !is_carried {
            item.start = subject.start();
        }
        // Without a length, a block whose start moves would keep its end.
        let length = Field(Column::Duration);
        if programme[key].is_block() && row.checksum.had(length, &meaning(subject, length)) {
            let present = whole_minutes(programme[key].length).filter(|minutes| *minutes > 0);
            item.duration_minutes =
                item.duration_minutes.or(present.and_then(|it| Length::try_from(i64::from(it)).ok()));
        }
        for (Field(column), text) in row.edited {
            match damage(&text, &composed(subject.text(column).trim())) {
                Some(Damage::Only) => damaged += usize::from(forget(item, column)),
                Some(Damage::AmongEdits) => faults.push((index, column)),
                None => {}
            }
        }
    }
    let lost = "has ? in place of letters that the file's encoding lacks";
    if damaged > 0 {
        agenda.notes.push(format!("The file {lost}. Indico keeps its own text for {damaged} such cell(s)."));
    }
    let fault = Error::invalid_input(format!("it {lost}. Put them back, and save it as XLSX or as CSV in UTF-8."));
    refuse(faults.into_iter().map(|(index, column)| fault.clone().about(agenda.cite(index, column))).collect())
}

fn exported_blocks<'a>(
    agenda: &'a Agenda,
    programme: &Programme,
    ids: &IdIndex,
) -> Vec<(&'a Item, &'a ExportedRow, Key)> {
    let known =
        agenda.items.iter().filter_map(|item| Some((item, item.from_sheet.exported.as_ref()?, ids.find(item)?.0)));
    known.filter(|(.., key)| programme[*key].is_block()).collect()
}

/// The blocks whose edited start leaves some of their contents outside.
fn carrying_blocks(agenda: &Agenda, programme: &Programme, ids: &IdIndex) -> HashSet<Key> {
    let moved = exported_blocks(agenda, programme, ids).into_iter().filter_map(|(item, _, key)| {
        let length = item.duration_minutes.map_or(programme[key].length, Length::duration);
        Some((key, Period::new(programme.zone.instant(item.start?).ok()?, length)))
    });
    let moved: HashMap<_, _> = moved.collect();
    let inside = programme.scheduled().filter_map(|(_, activity, period)| Some((activity.parent?, period)));
    inside
        .filter(|(block, period)| moved.get(block).is_some_and(|it| !it.contains(*period)))
        .map(|(it, _)| it)
        .collect()
}

/// A session that the file knows by a name which it has lost since must not be made anew.
fn follow_renamed_sessions(agenda: &mut Agenda, programme: &Programme, ids: &IdIndex) {
    let present: HashSet<_> = programme.sessions().map(|(_, session)| fold(&session.title)).collect();
    let renamed = exported_blocks(agenda, programme, ids)
        .into_iter()
        .filter_map(|(_, row, key)| Some((fold(row.session.as_ref()?), &programme[programme[key].session?].title)));
    let renamed: HashMap<_, _> = renamed.filter(|(old, _)| !present.contains(old)).collect();
    for session in agenda.items.iter_mut().filter_map(|item| item.session.as_mut()) {
        if let Some(new) = renamed.get(&fold(session)) {
            agenda.notes.push(format!("Session {session:?} has been renamed {new:?} since the export."));
            session.clone_from(new);
        }
    }
}

enum Damage {
    Only,
    AmongEdits,
}

/// Excel's plain CSV has a question mark for each letter that is not in the machine's code page.
fn damage(cell: &str, present: &str) -> Option<Damage> {
    let lost = present.chars().filter(|letter| u32::from(*letter) > 0xFF && !cell.contains(*letter)).count();
    if lost == 0 || cell.matches('?').count() <= present.matches('?').count() {
        return None;
    }
    let (cell, present): (Vec<_>, Vec<_>) = (cell.encode_utf16().collect(), present.encode_utf16().collect());
    let is_kept = |(now, was): (&u16, &u16)| now == was || *was > 0x7F;
    let is_all = cell.len() == present.len() && cell.iter().zip(&present).all(is_kept);
    Some(if is_all { Damage::Only } else { Damage::AmongEdits })
}

fn forget(item: &mut Item, column: Column) -> bool {
    match column {
        Column::Title => item.title.take().is_some(),
        Column::Speakers => item.persons.take().is_some(),
        Column::Session => item.session.take().is_some(),
        Column::Room => item.room_name.take().is_some(),
        Column::Description => item.description.take().is_some(),
        Column::Track => item.track.take().is_some(),
        Column::ContributionType => item.r#type.take().is_some(),
        Column::BoardNumber => item.board_number.take().is_some(),
        _ => false,
    }
}

fn meaning(subject: RowSubject, field: Field) -> String {
    field.meaning(subject.programme, |column| subject.text(column))
}

/// Refuses each edit that would replace a value which is no longer the exported one. It takes the plan to tell, as
/// Indico may have the edited value already, in another spelling.
pub fn require_no_conflict(
    agenda: &Agenda,
    outcomes: &[ItemOutcome],
    before: &Programme,
    after: &Programme,
) -> Result<()> {
    let mut conflicts = Vec::new();
    for (index, (item, outcome)) in agenda.items.iter().zip(outcomes).enumerate() {
        let Some(row) = &item.from_sheet.exported else { continue };
        for (field, text) in &row.edited {
            let subject = |programme| RowSubject { programme, key: outcome.key, part: outcome.subcontribution };
            let (present, wanted) = (meaning(subject(before), *field), meaning(subject(after), *field));
            if present != wanted && !row.checksum.had(*field, &present) {
                let file = if field.0 == Column::Start { &wanted } else { text };
                let [present, file] = differing_parts(&present, file, 120);
                let conflict = format!("it is {file:?} in the file, but was changed to {present:?} in Indico.");
                conflicts.push(Error::conflict(conflict).about(agenda.cite(index, field.0)));
            }
        }
    }
    let advice = "Both changed since the export. To keep Indico's value, clear the cell; to apply the whole row as it \
                  stands, clear its checksum.";
    refuse(conflicts).map_err(|error| error.and(advice))
}
