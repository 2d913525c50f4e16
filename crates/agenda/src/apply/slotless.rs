//! The rows that get no slot, because nothing says when they take place.

use std::collections::{BTreeMap, HashMap, HashSet};

use indico_model::text::fold;
use indico_model::{EntryKind, Result};

use super::identify::fault;
use super::sessions::Sessions;
use super::{Placed, Row, SameTitle, title_clash};
use crate::agenda::{Fault, refuse};
use crate::sheet::columns::Column;
use crate::{Agenda, Draft, Key, Length, Programme, speakers};

/// Parts the rows into those that have a slot, and those that do not. A row that asks for none, and turns out to be a
/// scheduled talk, is among the first and keeps its time.
pub(super) fn set_apart<'a>(
    agenda: &Agenda,
    programme: &Programme,
    rows: Vec<Row<'a>>,
    same_title: Option<SameTitle>,
) -> Result<(Vec<Row<'a>>, Vec<Row<'a>>)> {
    let asks_for_none = |row: &Row| {
        let implied = row.item.from_sheet.needs_no_slot || row.named.is_some_and(|key| programme[key].start.is_none());
        row.kind == EntryKind::Contribution
            && row.start.is_none()
            && row.item.scheduled.map_or(implied, |scheduled| !scheduled)
    };
    let (mut open, mut timed): (Vec<_>, Vec<_>) = rows.into_iter().partition(asks_for_none);
    recognise(agenda, programme, &mut open, &timed, same_title)?;
    let keeps_its_slot =
        |row: &mut Row| row.item.scheduled.is_none() && row.named.is_some_and(|key| programme[key].start.is_some());
    timed.extend(open.extract_if(.., keeps_its_slot));
    timed.sort_by_key(|row| row.index);
    let checks = timed.iter().map(|row| (row.index, row.check_session(programme)));
    agenda.all_or_faults(checks.chain(open.iter().map(|row| (row.index, check_event_type(programme, row)))))?;
    Ok((timed, open))
}

fn check_event_type(programme: &Programme, row: &Row) -> Result<(), Fault> {
    if programme.is_conference || row.named.is_some_and(|key| programme[key].start.is_none()) {
        return Ok(());
    }
    fault(Column::Start, "a start is needed, as only a conference shows talks that have no slot.")
}

/// Finds the talks that rows without an id are, by their titles.
fn recognise(
    agenda: &Agenda,
    programme: &Programme,
    open: &mut [Row],
    timed: &[Row],
    same_title: Option<SameTitle>,
) -> Result<()> {
    let named: HashSet<_> = open.iter().chain(timed).filter_map(|row| row.named).collect();
    let sought_by_time: HashSet<_> = timed.iter().filter(|row| row.named.is_none()).map(|row| &row.title).collect();
    let mut talks = HashMap::<_, Vec<_>>::new();
    for (key, talk) in programme.activities().filter(|(key, it)| it.is_contribution() && !named.contains(key)) {
        let title = fold(&talk.title);
        if talk.start.is_none() || !sought_by_time.contains(&title) {
            talks.entry(title).or_default().push(key);
        }
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for row in open.iter_mut().filter(|row| row.named.is_none()) {
        groups.entry(row.title.clone()).or_default().push(row);
    }
    let mut faults = Vec::new();
    for (title, mut rows) in groups {
        let mut free = talks.remove(&title).unwrap_or_default();
        let is_one_to_one = rows.len() == 1 && free.len() == 1;
        pair_those_that_agree(programme, &mut rows, &mut free);
        match (rows.as_mut_slice(), free.as_slice(), same_title) {
            ([row], [key], _) if is_one_to_one && programme[*key].start.is_none() => row.named = Some(*key),
            ([row], [key], Some(SameTitle::Update)) => row.named = Some(*key),
            (_, [], _) | (.., Some(SameTitle::Create)) => {}
            (rows, others, _) => {
                let clash = title_clash(programme, others, same_title);
                faults.extend(rows.iter().map(|row| clash.clone().about(agenda.cite(row.index, Column::Title))));
            }
        }
    }
    refuse(faults)
}

/// Takes out the rows and talks that have the same speakers and session, in the order of both.
fn pair_those_that_agree(programme: &Programme, rows: &mut Vec<&mut Row>, free: &mut Vec<Key>) {
    rows.sort_by_key(|row| (row.item.people().is_none(), row.session.is_none()));
    let mut waiting = rows.len();
    rows.retain_mut(|row| {
        let has_its_speakers = |key: Key| {
            row.item.people().is_none_or(|it| matches!(speakers::replace(&programme[key].people, it), Ok(None)))
        };
        // Only an id or the caller's word takes a talk out of the timetable.
        let may_be = |key: Key| row.item.scheduled.is_none() || programme[key].start.is_none();
        let agrees = |key: &Key| may_be(*key) && has_its_speakers(*key) && row.is_in_session(programme, *key);
        let agreeing: Vec<_> = free.iter().copied().filter(agrees).collect();
        row.named = agreeing.first().copied().filter(|_| agreeing.len() <= waiting);
        free.retain(|key| Some(*key) != row.named);
        waiting -= 1;
        row.named.is_none()
    });
}

impl Draft {
    /// Adds the new talks, and gives every row's talk its session and length.
    pub(super) fn keep_slotless<'a>(
        &mut self,
        agenda: &Agenda,
        rows: &'a [Row<'a>],
        sessions: &Sessions,
    ) -> Result<Vec<Placed<'a>>> {
        let is_unasked = |row: &Row| row.item.scheduled.is_none() && agenda.row(row.index).is_none();
        if rows.iter().any(is_unasked) && agenda.items.iter().any(|item| item.start.is_some()) {
            self.warnings
                .push("An unscheduled talk gets a slot only with a start, or with scheduled: true.".to_owned());
        }
        let mut keep = |row: &'a Row<'a>| -> Result<Placed<'a>, Fault> {
            let key = sessions.activity_of(self, row, None)?;
            let usual = self.after.contribution_length_in(self.after[key].session);
            let talk = &mut self.after[key];
            let length = row.item.duration_minutes.map(Length::duration).or(row.named.map(|_| talk.length));
            (talk.start, talk.parent, talk.length) = (None, None, length.unwrap_or(usual));
            self.unscheduled.insert(key);
            let assumed = Vec::from_iter(length.is_none().then_some("duration_minutes"));
            Ok(Placed { row, key, keeps_start: false, assumed })
        };
        agenda.all_or_faults(rows.iter().map(|row| (row.index, keep(row))))
    }
}
