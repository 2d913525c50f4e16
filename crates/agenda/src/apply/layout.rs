//! Works out when each item takes place, and which existing activity it is.
//!
//! The two depend on each other: an item without an id is recognised by its start, and its start may follow from the
//! length of the activity that the item before it turned out to be.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use indico_model::text::fold;
use indico_model::time::{SignedDuration, Timestamp};
use indico_model::{EntryKind, Result};

use super::bounds::{self, Limit};
use super::{SameTitle, title_clash};
use crate::agenda::refuse;
use crate::item::given;
use crate::programme::USUAL_LENGTH;
use crate::sheet::columns::Column;
use crate::{Agenda, Draft, Item, Key, Length, Period, Programme};

pub(super) const EMPTY_BLOCK: SignedDuration = SignedDuration::from_hours(1);

/// An item that has a place in the timetable.
pub(super) struct Row<'a> {
    pub index: usize,
    pub item: &'a Item,
    pub kind: EntryKind,
    /// Folded, for comparing.
    pub title: String,
    pub session: Option<String>,
    pub session_fold: Option<String>,
    pub start: Option<Timestamp>,
    /// The activity that its id names or, if it asks for no slot, its title.
    pub named: Option<Key>,
    /// The activity that `same_title` pairs it with.
    pub paired_by_title: Option<Key>,
    /// The existing activity that it is, however that was found.
    pub found: Option<Key>,
    /// Empty for a new block that is to fit its contributions.
    pub period: Period,
    /// Whether it would follow a block whose end is not given, and may be another in a second run.
    pub is_adrift: bool,
    /// Whether it gets a start, or a length, that neither it nor its activity has.
    pub assumes_start: bool,
    pub assumes_length: bool,
}

/// Fills in each row's `found` and `period`, and carries the blocks that rows move.
pub(super) fn resolve(
    draft: &mut Draft,
    agenda: &Agenda,
    rows: &mut [Row],
    slotless: &[Row],
    same_title: Option<SameTitle>,
) -> Result<()> {
    let index = Index::new(draft, rows, slotless);
    loop {
        index.lay_out(&draft.after, rows);
        if carry_blocks(draft, rows) {
            continue;
        }
        let mut faults = Vec::new();
        let mut paired = false;
        for (mut unmatched, others) in index.namesakes(rows).filter(|_| same_title != Some(SameTitle::Create)) {
            if let (Some(SameTitle::Update), [row], [other]) = (same_title, unmatched.as_mut_slice(), others.as_slice())
            {
                (row.paired_by_title, paired) = (Some(*other), true);
                continue;
            }
            let clash = title_clash(&draft.before, &others, same_title);
            faults.extend(
                unmatched.iter().map(|row| (row.index, clash.clone().about(agenda.cite(row.index, Column::Title)))),
            );
        }
        if !paired {
            faults.extend(
                bounds::faults(draft, rows)
                    .into_iter()
                    .map(|(index, error)| (index, error.about(agenda.cite(index, Column::Start)))),
            );
            faults.sort_by_key(|(index, _)| *index);
            return refuse(faults.into_iter().map(|(_, fault)| fault).collect());
        }
    }
}

/// A block with a new start takes its contents along, unless one of them is listed at its old time: then only the
/// block's edge moves. Tells whether any block was carried.
fn carry_blocks(draft: &mut Draft, rows: &[Row]) -> bool {
    let before = &draft.before;
    let staying = rows.iter().filter_map(|row| {
        let (key, is_timed) = (row.found?, row.start.is_some() || row.named.is_none());
        before[key].parent.filter(|_| is_timed && before[key].start == Some(row.period.start))
    });
    let being_resized = before
        .activities()
        .filter(|(_, activity)| activity.is_placeholder())
        .filter_map(|(_, activity)| activity.parent);
    let anchored: HashSet<Key> = staying.chain(being_resized).collect();
    let mut carried = false;
    for row in rows.iter().filter(|row| row.kind == EntryKind::SessionBlock) {
        let Some((key, old)) = row.found.and_then(|key| Some((key, draft.before[key].period()?))) else { continue };
        let same_day = draft.before.day(old.start) == draft.before.day(row.period.start);
        let only_edge = anchored.contains(&key) && same_day && old.gap(row.period).is_none();
        if old.start != row.period.start && !only_edge && !draft.carried.contains_key(&key) {
            draft.carry(key, row.period.start);
            carried = true;
        }
    }
    carried
}

type Name = (EntryKind, String);

struct Index {
    /// The activities that no id names.
    by_title: HashMap<Name, Vec<Key>>,
    session_titles: HashMap<crate::SessionKey, String>,
    contribution_lengths: HashMap<String, SignedDuration>,
    poster_sessions: HashSet<String>,
    /// The titles and rooms that items ask for together.
    rooms_asked: HashSet<(String, String)>,
}

/// Where the next item of a session begins.
#[derive(Clone, Copy)]
struct Cursor {
    next: Timestamp,
    /// Where its next block may begin, if that is known.
    block_end: Option<Timestamp>,
}

impl Index {
    fn new(Draft { before: programme, after, .. }: &Draft, rows: &[Row], slotless: &[Row]) -> Self {
        let named: HashSet<Key> = rows.iter().chain(slotless).filter_map(|row| row.named).collect();
        let mut by_title = HashMap::<_, Vec<_>>::new();
        for (key, activity) in programme.activities().filter(|(key, _)| !named.contains(key)) {
            by_title.entry((activity.kind, fold(programme.title(key)))).or_default().push(key);
        }
        let sessions = || after.sessions().map(|(key, session)| (key, fold(&session.title), session));
        Self {
            by_title,
            session_titles: sessions().map(|(key, title, _)| (key, title)).collect(),
            contribution_lengths: sessions().map(|(_, title, session)| (title, session.contribution_length)).collect(),
            poster_sessions: sessions().filter(|(.., session)| session.is_poster).map(|(_, title, _)| title).collect(),
            rooms_asked: rows
                .iter()
                .filter_map(|row| Some((row.title.clone(), fold(given(&row.item.room_name)?))))
                .collect(),
        }
    }

    fn lay_out(&self, programme: &Programme, rows: &mut [Row]) {
        let mut free = Unclaimed::new(self, programme, rows);
        let (filled, limit) = (filled_blocks(rows), Limit::of(programme, rows));
        let mut previous_end = Some(programme.period.start);
        let mut cursors = HashMap::<String, Cursor>::new();
        for row in rows {
            let is_block = row.kind == EntryKind::SessionBlock;
            let cursor = row.session_fold.as_ref().and_then(|session| cursors.get(session)).copied();
            let following = cursor
                .map_or(previous_end, |it| if is_block { Some(it.next.max(it.block_end?)) } else { Some(it.next) });
            let kept = row.named.and_then(|key| programme[key].start);
            let start = row.start.or(kept).or(following);
            row.is_adrift = start.is_none();
            let start = start.unwrap_or(programme.period.start);
            row.found = row.named.or(row.paired_by_title).or_else(|| free.take(row, start));
            let existing = row.found.map(|key| &programme[key]);
            let stated = row.item.duration_minutes.map(Length::duration);
            // A talk's length before it has a slot says less than the time until the next row.
            let likely = row.item.from_sheet.likely_length.filter(|_| existing.is_none_or(|it| it.start.is_none()));
            let likely = likely.map(Length::duration);
            let known = stated.or(existing.filter(|_| likely.is_none()).map(|it| it.length));
            row.assumes_start = row.start.is_none() && existing.is_none_or(|it| it.start != Some(start));
            row.assumes_length = known.is_none();
            let assumed = || likely.unwrap_or_else(|| self.default_length(programme, row, &filled));
            row.period = match known {
                Some(length) => Period::new(start, length),
                None if row.start.is_some() => limit.cut(programme, Period::new(start, assumed())),
                None => Period::new(start, assumed()),
            };
            let end = row.period.end;
            previous_end = (!is_block || stated.is_some()).then_some(end);
            let Some(session) = &row.session_fold else {
                cursors.values_mut().for_each(|cursor| cursor.next = cursor.next.max(previous_end.unwrap_or(start)));
                continue;
            };
            let next = if is_block || self.poster_sessions.contains(session) { start } else { end };
            let block_end = cursor.filter(|_| !is_block).and_then(|cursor| cursor.block_end).max(previous_end);
            cursors.insert(session.clone(), Cursor { next, block_end });
        }
    }

    fn default_length(&self, programme: &Programme, row: &Row, filled: &HashSet<usize>) -> SignedDuration {
        match (row.kind, &row.session_fold) {
            (EntryKind::SessionBlock, _) if filled.contains(&row.index) => SignedDuration::ZERO,
            (EntryKind::SessionBlock, _) => EMPTY_BLOCK,
            (EntryKind::Break, _) => USUAL_LENGTH,
            (EntryKind::Contribution, Some(session)) => {
                self.contribution_lengths.get(session).copied().unwrap_or(USUAL_LENGTH)
            }
            (EntryKind::Contribution, None) => programme.contribution_length,
        }
    }

    /// For each title, the rows that would be created and the activities that no row accounts for, if there are both.
    fn namesakes<'r, 'a>(&self, rows: &'r mut [Row<'a>]) -> impl Iterator<Item = (Vec<&'r mut Row<'a>>, Vec<Key>)> {
        let found: HashSet<Key> = rows.iter().filter_map(|row| row.found).collect();
        let mut unmatched = BTreeMap::<Name, Vec<_>>::new();
        for row in rows.iter_mut().filter(|row| row.found.is_none()) {
            unmatched.entry((row.kind, row.title.clone())).or_default().push(row);
        }
        unmatched.into_iter().filter_map(move |(name, rows)| {
            let others: Vec<_> = self.by_title.get(&name)?.iter().copied().filter(|key| !found.contains(key)).collect();
            (!others.is_empty()).then_some((rows, others))
        })
    }
}

/// The block rows that a contribution or break of their session follows.
fn filled_blocks(rows: &[Row]) -> HashSet<usize> {
    let (mut open, mut filled) = (HashMap::new(), HashSet::new());
    for row in rows {
        if row.kind == EntryKind::SessionBlock {
            open.insert(&row.session_fold, row.index);
        } else if row.session_fold.is_some() {
            filled.extend(open.remove(&row.session_fold));
        }
    }
    filled
}

/// The activities that no row has been found to be, so far.
struct Unclaimed<'a> {
    index: &'a Index,
    programme: &'a Programme,
    by_start: HashMap<(&'a Name, Option<Timestamp>), BTreeSet<Key>>,
    taken: HashSet<Key>,
}

impl<'a> Unclaimed<'a> {
    fn new(index: &'a Index, programme: &'a Programme, rows: &[Row]) -> Self {
        let mut by_start = HashMap::<_, BTreeSet<_>>::new();
        for (name, key) in index.by_title.iter().flat_map(|(name, keys)| keys.iter().map(move |key| (name, *key))) {
            by_start.entry((name, programme[key].start)).or_default().insert(key);
            // The timetable shows a poster at its block's start.
            if let Some(block) = programme[key].parent.filter(|_| programme.is_poster(key)) {
                by_start.entry((name, programme[block].start)).or_default().insert(key);
            }
        }
        Self { index, programme, by_start, taken: rows.iter().filter_map(|row| row.paired_by_title).collect() }
    }

    fn take(&mut self, row: &Row, start: Timestamp) -> Option<Key> {
        let (index, programme) = (self.index, self.programme);
        let (name, _) = index.by_title.get_key_value(&(row.kind, row.title.clone()))?;
        let at = |start| {
            self.by_start.get(&(name, start)).into_iter().flatten().copied().filter(|key| !self.taken.contains(key))
        };
        let room = given(&row.item.room_name);
        let same = at(Some(start)).filter(|key| {
            let session = programme[*key].session.and_then(|session| index.session_titles.get(&session));
            (row.session_fold.is_none() || row.session_fold.as_ref() == session)
                && room.is_none_or(|room| programme.is_in_room(*key, room))
        });
        // An item that leaves its session or room open must not take what another item describes better.
        let is_asked = |key: Key| index.rooms_asked.contains(&(row.title.clone(), fold(programme.room_of(key))));
        let same = same.min_by_key(|key| (programme[*key].session.is_some(), room.is_none() && is_asked(*key)));
        let key = same.or_else(|| {
            let mut unscheduled = at(None);
            unscheduled.next().filter(|_| unscheduled.next().is_none())
        })?;
        self.taken.insert(key);
        Some(key)
    }
}
