//! Checks each item on its own, and finds the activities that ids name.

use std::collections::HashSet;

use indico_model::text::fold;
use indico_model::{Cause, EntryKind, Error, Result};

use super::Row;
use super::parts::{PartOwner, SubcontributionRow};
use super::sessions::Spellings;
use crate::agenda::{Fault, refuse};
use crate::id_index::IdIndex;
use crate::item::given;
use crate::sheet::columns::Column;
use crate::{Agenda, Item, ItemKind, Key, Programme, speakers};

pub(super) fn fault<T>(column: Column, message: impl Into<String>) -> Result<T, Fault> {
    Err((column, Error::invalid_input(message)))
}

/// A part for each item that is a subcontribution, and a row for each other.
pub(super) fn rows<'a>(
    agenda: &'a Agenda,
    programme: &Programme,
    spellings: &mut Spellings,
) -> Result<(Vec<Row<'a>>, Vec<SubcontributionRow<'a>>)> {
    let mut ids = Ids { index: IdIndex::of(programme), claimed: HashSet::new() };
    let (mut rows, mut parts, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    let mut last_contribution = None;
    for (index, item) in agenda.items.iter().enumerate() {
        let checked = check(item).and_then(|()| {
            if !item.is_subcontribution() {
                let row = row(index, item, programme, &mut ids, spellings)?;
                last_contribution = (row.kind == EntryKind::Contribution).then_some(PartOwner::Item(index));
                rows.push(row);
                return Ok(());
            }
            let (owner, position) = ids.claim_part(item, programme)?.unzip();
            last_contribution = owner.map(PartOwner::Known).or(last_contribution);
            match last_contribution {
                Some(owner) => parts.push(SubcontributionRow { index, item, owner, position: position.flatten() }),
                // Its contribution may be the item at fault.
                None if !faults.is_empty() => {}
                None => return fault(Column::Kind, "a subcontribution must follow its talk, or have that talk's id."),
            }
            Ok(())
        });
        faults.extend(checked.err().map(|(column, error)| error.about(agenda.cite(index, column))));
    }
    refuse(faults).map(|()| (rows, parts))
}

fn check(item: &Item) -> Result<(), Fault> {
    if item.title.is_none() && !item.has_own_id() {
        return fault(Column::Title, "a title is needed.");
    }
    if item.is_subcontribution() {
        check_part(item)?;
    }
    if item.scheduled == Some(false) && item.start.is_some() {
        return fault(Column::Start, "give either a start or scheduled: false.");
    }
    if given(&item.description).is_some() && item.description_edit.is_some() {
        return fault(Column::Description, "give either description or description_edit.");
    }
    if let Some(session) = given(&item.session) {
        session.parse::<indico_model::Title>().map_err(|error| (Column::Session, error))?;
    }
    speakers::replace(&[], item.people().unwrap_or_default()).map(drop).map_err(|error| (Column::Speakers, error))
}

fn check_part(item: &Item) -> Result<(), Fault> {
    if item.kind.is_some_and(|kind| kind != ItemKind::Subcontribution) {
        return fault(Column::Kind, "the id is that of a subcontribution, which cannot change kind.");
    }
    if item.entry_id.is_some() {
        return fault(Column::EntryId, "a subcontribution is no entry of the timetable. Leave it out.");
    }
    if item.start.is_some() || item.scheduled.is_some() {
        return fault(Column::Start, "a subcontribution has no time of its own. Leave it out.");
    }
    Ok(())
}

fn row<'a>(
    index: usize,
    item: &'a Item,
    programme: &Programme,
    ids: &mut Ids,
    spellings: &mut Spellings,
) -> Result<Row<'a>, Fault> {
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
    if kind == EntryKind::SessionBlock && given(&item.description).is_some() {
        let error = Error::invalid_input("a block has no description.").because(Cause::BelongsToSession);
        return Err((Column::Description, error));
    }
    let start = item.start.map(|start| programme.zone.instant(start)).transpose();
    if kind != EntryKind::Contribution && item.scheduled == Some(false) {
        return fault(Column::Start, "only a talk can be without a slot.");
    }
    let session = item.session_title().map(|title| spellings.usual(title));
    Ok(Row {
        index,
        item,
        kind,
        title: item.title.as_deref().map(fold).unwrap_or_default(),
        session_fold: session.as_deref().map(fold),
        session,
        start: start.map_err(|error| (Column::Start, error))?,
        named,
        paired_by_title: None,
        found: None,
        period: programme.period,
        is_adrift: false,
        assumes_start: false,
        assumes_length: false,
    })
}

impl Row<'_> {
    pub(super) fn is_in_session(&self, programme: &Programme, key: Key) -> bool {
        let actual = programme[key].session.map(|session| fold(&programme[session].title));
        self.session_fold.is_none() || self.session_fold == actual
    }

    /// For a row that is to have a slot.
    pub(super) fn check_session(&self, programme: &Programme) -> Result<(), Fault> {
        match self.named.filter(|key| !self.is_in_session(programme, *key)) {
            Some(_) if self.kind == EntryKind::SessionBlock => Err((
                Column::Session,
                Error::invalid_input("a block cannot change session.").because(Cause::BelongsToSession),
            )),
            Some(key) if self.start.is_none() && programme[key].start.is_some() => {
                fault(Column::Start, "an entry that changes session needs a start.")
            }
            _ => Ok(()),
        }
    }
}

struct Ids {
    index: IdIndex,
    claimed: HashSet<(Key, Option<usize>)>,
}

impl Ids {
    fn claim(&mut self, item: &Item, programme: &Programme) -> Result<Option<Key>, Fault> {
        let entry = item.entry_id.and_then(|id| self.index.entries.get(&id).copied());
        // Beside a contribution_id, an entry_id may be out of date: a contribution gets a new one in another block.
        let (column, key) = match (item.contribution_id, item.entry_id) {
            (Some(id), _) => (
                Column::ContributionId,
                self.index.contributions.get(&id).map_or_else(|| programme.contribution(id), |key| Ok(*key)),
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
        self.claim_once(key, None, column).map(|()| Some(key))
    }

    /// The contribution that a subcontribution's ids name, and its place there if it exists.
    fn claim_part(&mut self, item: &Item, programme: &Programme) -> Result<Option<(Key, Option<usize>)>, Fault> {
        let owner = item.contribution_id.map(|id| programme.contribution(id)).transpose();
        let owner = owner.map_err(|error| (Column::ContributionId, error))?;
        let Some(id) = item.subcontribution_id else { return Ok(owner.map(|key| (key, None))) };
        let missing = || Error::not_found(format!("This event has no subcontribution {id}."));
        let (key, position) = *self.index.parts.get(&id).ok_or_else(|| (Column::SubcontributionId, missing()))?;
        if owner.is_some_and(|owner| owner != key) {
            let message = format!("the subcontribution is part of {}, and cannot leave it.", programme.describe(key));
            return fault(Column::ContributionId, message);
        }
        self.claim_once(key, Some(position), Column::SubcontributionId).map(|()| Some((key, Some(position))))
    }

    fn claim_once(&mut self, key: Key, part: Option<usize>, column: Column) -> Result<(), Fault> {
        match self.claimed.insert((key, part)) {
            true => Ok(()),
            false => fault(column, "an earlier item has the same id. Clear it if this one is new."),
        }
    }
}
