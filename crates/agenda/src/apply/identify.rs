//! Checks each item on its own, and finds the activities that ids name.

use std::collections::HashMap;

use indico_model::ids::{ContributionId, EntryId};
use indico_model::text::fold;
use indico_model::{Cause, EntryKind, Error, Result};

use super::Row;
use crate::agenda::refuse;
use crate::item::given;
use crate::sheet::columns::Column;
use crate::{Agenda, Item, ItemKind, Key, Programme, speakers};

pub(super) type Fault = (Column, Error);

fn fault<T>(column: Column, message: impl Into<String>) -> Result<T, Fault> {
    Err((column, Error::invalid_input(message)))
}

/// One row for each item but the subcontributions, which join the row of their contribution.
pub(super) fn rows<'a>(agenda: &'a Agenda, programme: &Programme) -> Result<Vec<Row<'a>>> {
    let mut ids = Ids::new(programme);
    let (mut rows, mut faults) = (Vec::<Row>::new(), Vec::new());
    for (index, item) in agenda.items.iter().enumerate() {
        let checked = check(item).and_then(|()| match item.kind {
            Some(ItemKind::Subcontribution) => join_contribution(index, item, rows.last_mut(), !faults.is_empty()),
            _ => row(index, item, programme, &mut ids).map(|row| rows.push(row)),
        });
        faults.extend(checked.err().map(|(column, error)| error.about(agenda.cite(index, column))));
    }
    refuse(faults).map(|()| rows)
}

fn check(item: &Item) -> Result<(), Fault> {
    if item.title.is_none() && item.contribution_id.is_none() && item.entry_id.is_none() {
        return fault(Column::Title, "a title is needed.");
    }
    if given(&item.description).is_some() && item.description_edit.is_some() {
        return fault(Column::Description, "give either description or description_edit.");
    }
    if let Some(session) = given(&item.session) {
        session.parse::<indico_model::Title>().map_err(|error| (Column::Session, error))?;
    }
    speakers::replace(&[], item.people().unwrap_or_default()).map(drop).map_err(|error| (Column::Speakers, error))
}

fn join_contribution(index: usize, item: &Item, last: Option<&mut Row>, after_fault: bool) -> Result<(), Fault> {
    if item.contribution_id.is_some() || item.entry_id.is_some() {
        return fault(Column::Kind, "a subcontribution takes no id. It belongs to the talk before it.");
    }
    if item.start.is_some() {
        return fault(Column::Start, "a subcontribution has no time of its own. Leave it out.");
    }
    match last.filter(|row| row.kind == EntryKind::Contribution) {
        Some(contribution) => contribution.subcontributions.push(index),
        // Its contribution may be the item at fault.
        None if after_fault => {}
        None => return fault(Column::Kind, "a subcontribution must follow its talk."),
    }
    Ok(())
}

fn row<'a>(index: usize, item: &'a Item, programme: &Programme, ids: &mut Ids) -> Result<Row<'a>, Fault> {
    let named = ids.claim(item, programme)?;
    let stated = item.kind.and_then(ItemKind::of_entry);
    let kind = named.map(|key| programme[key].kind).or(stated).unwrap_or(EntryKind::Contribution);
    if let Some(key) = named.filter(|_| stated.is_some_and(|stated| stated != kind)) {
        return fault(
            Column::Kind,
            format!("the id is that of {}, which cannot change kind.", programme.describe(key)),
        );
    }
    if kind == EntryKind::Break && item.people().is_some() {
        return fault(Column::Speakers, "a break cannot have speakers. Make it a talk, or leave them out.");
    }
    if kind != EntryKind::Break && item.duration_minutes.is_some_and(|length| length.get() == 0) {
        return fault(Column::Duration, "only a break can last 0 minutes.");
    }
    let of_session = |(column, error): (Column, Error)| (column, error.because(Cause::BelongsToSession));
    if kind == EntryKind::SessionBlock && given(&item.description).is_some() {
        return fault(Column::Description, "a block has no description.").map_err(of_session);
    }
    let start = item.start.map(|start| programme.zone.instant(start)).transpose();
    let session = item.session_title();
    if let Some((key, wanted)) = named.zip(session)
        && programme[key].session.is_none_or(|session| fold(&programme[session].title) != fold(wanted))
    {
        if kind == EntryKind::SessionBlock {
            return fault(Column::Session, "a block cannot change session.").map_err(of_session);
        }
        if item.start.is_none() && programme[key].start.is_some() {
            return fault(Column::Start, "an entry that changes session needs a start.");
        }
    }
    Ok(Row {
        index,
        item,
        kind,
        title: item.title.as_deref().map(fold).unwrap_or_default(),
        session,
        session_fold: session.map(fold),
        start: start.map_err(|error| (Column::Start, error))?,
        named,
        paired_by_title: None,
        found: None,
        period: programme.period,
        is_adrift: false,
        subcontributions: Vec::new(),
    })
}

struct Ids {
    contributions: HashMap<ContributionId, Key>,
    entries: HashMap<EntryId, Key>,
    claimed: std::collections::HashSet<Key>,
}

impl Ids {
    fn new(programme: &Programme) -> Self {
        Self {
            contributions: programme
                .activities()
                .filter_map(|(key, activity)| Some((activity.contribution_id?, key)))
                .collect(),
            entries: programme.activities().filter_map(|(key, activity)| Some((activity.entry_id?, key))).collect(),
            claimed: Default::default(),
        }
    }

    fn claim(&mut self, item: &Item, programme: &Programme) -> Result<Option<Key>, Fault> {
        let entry = item.entry_id.and_then(|id| self.entries.get(&id).copied());
        // Beside a contribution_id, an entry_id may be out of date: a contribution gets a new one in another block.
        let (column, key) = match (item.contribution_id, item.entry_id) {
            (Some(id), _) => (
                Column::ContributionId,
                self.contributions.get(&id).map_or_else(|| programme.contribution(id), |key| Ok(*key)),
            ),
            (None, Some(id)) => (Column::EntryId, entry.map_or_else(|| programme.entry(id), Ok)),
            (None, None) => return Ok(None),
        };
        let key = key.map_err(|error| (column, error))?;
        if let Some(other) = entry.filter(|other| *other != key) {
            return fault(
                Column::EntryId,
                format!("it is the entry of {}, not of this talk.", programme.describe(other)),
            );
        }
        if !self.claimed.insert(key) {
            return fault(column, "an earlier item has the same id. Clear it if this one is new.");
        }
        Ok(Some(key))
    }
}
