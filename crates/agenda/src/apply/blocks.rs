//! Gives every row its session, and everything in a session a block.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use indico_model::text::{comma_list, fold};
use indico_model::time::{SignedDuration, Timestamp};
use indico_model::{EntryKind, Error, Result};

use super::layout::EMPTY_BLOCK;
use super::sessions::Sessions;
use super::{Placed, Row};
use crate::agenda::Fault;
use crate::item::given;
use crate::period::{MINUTE, later};
use crate::sheet::columns::Column;
use crate::{Activity, Agenda, Details, Draft, Key, Period, SessionKey};

/// A longer pause between two contributions of a session starts a new block.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_hours(1);

impl Draft {
    /// Adds the new activities, and gives every row's activity its session and times.
    pub(super) fn place_rows<'a>(
        &mut self,
        agenda: &Agenda,
        rows: &'a [Row<'a>],
        sessions: &Sessions,
    ) -> Result<Vec<Placed<'a>>> {
        let mut place = |row: &'a Row<'a>| -> Result<Placed<'a>, Fault> {
            let key = sessions.activity_of(self, row, Some(row.period))?;
            let activity = &mut self.after[key];
            let keeps_start = activity.start == Some(row.period.start);
            // Where only a block's start moves, its end stays.
            let kept_end = activity.period().filter(|_| activity.is_block() && row.item.duration_minutes.is_none());
            activity.set_period(
                kept_end.map_or(row.period, |old| Period { end: old.end.max(row.period.start), ..row.period }),
            );
            if row.item.entry_id.is_some() && row.item.contribution_id.is_none() {
                self.known_by_entry.insert(key);
            }
            let assumed = [(row.assumes_start, "start"), (row.assumes_length, "duration_minutes")];
            let assumed = assumed.into_iter().filter_map(|(is_assumed, field)| is_assumed.then_some(field)).collect();
            Ok(Placed { row, key, keeps_start, assumed })
        };
        agenda.all_or_faults(rows.iter().map(|row| (row.index, place(row))))
    }

    /// Puts each contribution and break of a session into a block, growing and adding blocks as needed.
    pub(super) fn house(&mut self, agenda: &Agenda, placed: &[Placed]) -> Vec<Error> {
        let (blocks, mut guests): (Vec<_>, Vec<_>) =
            placed.iter().partition(|it| it.row.kind == EntryKind::SessionBlock);
        guests.retain(|guest| self.after[guest.key].session.is_some());
        guests.sort_by_key(|guest| guest.row.period.start);
        let mut housing = Housing::new(self, placed);
        housing.follow_contents(&guests);
        let mut faults = Vec::new();
        let mut homeless = Vec::new();
        for guest in guests {
            match housing.block_around(guest) {
                Ok(Some(block)) => housing.draft.after[guest.key].parent = Some(block),
                Ok(None) => homeless.push(guest),
                Err(error) => faults.push(error.about(agenda.cite(guest.row.index, Column::Start))),
            }
        }
        for guest in homeless {
            let block = housing.block_beside(guest).unwrap_or_else(|| housing.add_block(guest));
            housing.draft.after[guest.key].parent = Some(block);
            housing.draft.grow(block, guest.row.period);
        }
        let children = self.after.scheduled().filter_map(|(_, activity, period)| Some((activity.parent?, period)));
        children.collect::<Vec<_>>().into_iter().for_each(|(block, period)| self.grow(block, period));
        for Placed { row, key, .. } in blocks {
            // A block that was to fit its contributions, which all went elsewhere.
            if self.after[*key].length.is_zero() {
                self.after[*key].length = EMPTY_BLOCK;
            }
            let Some(period) = self.after[*key].period() else { continue };
            if period.start != row.period.start || row.item.duration_minutes.is_some() && period != row.period {
                let (name, times) = (self.after.name(*key), self.after.times(period));
                self.warnings.push(format!("The {name} is longer than given, to hold its contents: {times}."));
            }
        }
        self.name_emptied_blocks();
        faults
    }

    fn name_emptied_blocks(&mut self) {
        let filled: HashSet<_> = self.after.activities().filter_map(|(_, activity)| activity.parent).collect();
        let inside = self.before.activities().filter(|(_, activity)| !activity.is_placeholder());
        let emptied: BTreeSet<_> = inside.filter_map(|(_, it)| it.parent).filter(|it| !filled.contains(it)).collect();
        if !emptied.is_empty() {
            let blocks = comma_list(emptied.into_iter().map(|block| self.after.describe(block)), 5);
            self.warnings.push(format!("Left empty: {blocks}."));
        }
    }
}

struct Housing<'a> {
    draft: &'a mut Draft,
    blocks: HashMap<Option<SessionKey>, Vec<Key>>,
    /// The blocks that rows describe.
    given: HashMap<Key, &'a Row<'a>>,
    /// The contributions and breaks that start at each time.
    by_start: BTreeMap<Timestamp, Vec<Key>>,
    /// The rooms that rows ask for.
    rooms: HashMap<Key, &'a str>,
}

impl<'a> Housing<'a> {
    fn new(draft: &'a mut Draft, placed: &[Placed<'a>]) -> Self {
        let (mut blocks, mut by_start) = (HashMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for (key, activity, period) in draft.after.scheduled() {
            if activity.is_block() {
                blocks.entry(activity.session).or_default().push(key);
            } else {
                by_start.entry(period.start).or_default().push(key);
            }
        }
        let rooms = placed.iter().filter_map(|it| Some((it.key, given(&it.row.item.room_name)?))).collect();
        let given =
            placed.iter().filter(|it| it.row.kind == EntryKind::SessionBlock).map(|it| (it.key, it.row)).collect();
        Self { draft, blocks, given, by_start, rooms }
    }

    /// The blocks of a guest's session.
    fn blocks_for(&self, guest: &Placed) -> impl Iterator<Item = (Key, Period)> {
        let blocks = self.blocks.get(&self.draft.after[guest.key].session).into_iter().flatten();
        blocks.filter_map(|block| Some((*block, self.draft.after[*block].period()?)))
    }

    /// A block whose whole contents go to a time where their session has no block goes with them, and so keeps its
    /// title, room and conveners.
    fn follow_contents(&mut self, guests: &[&Placed]) {
        let mut leaving = BTreeMap::<Key, Vec<Period>>::new();
        for guest in guests {
            let (activity, wanted) = (&self.draft.after[guest.key], guest.row.period);
            if let Some(block) = activity.parent.filter(|block| self.draft.after[*block].session == activity.session)
                && !self.blocks_for(guest).any(|(_, period)| period.overlaps(wanted))
            {
                leaving.entry(block).or_default().push(wanted);
            }
        }
        for (block, wanted) in leaving {
            let (before, contents) = (&self.draft.before, self.draft.contents(block));
            let old_first = contents.iter().filter_map(|child| before[*child].start).min();
            let (Some(first), Some(old_first), Some(old)) = (wanted.first(), old_first, before[block].period()) else {
                continue;
            };
            let day = before.day(first.start);
            let period = Period::new(later(first.start, old.start.duration_since(old_first)), old.length());
            let on_one_day =
                wanted.iter().map(|it| it.start).chain([period.start, period.end]).all(|it| before.day(it) == day);
            if on_one_day && wanted.len() == contents.len() && !self.given.contains_key(&block) {
                self.draft.after[block].start = Some(period.start);
                self.draft.carried.insert(block, period.start);
            }
        }
    }

    /// The room that an activity will have as its own, folded.
    fn room_of(&self, key: Key) -> Option<String> {
        self.rooms.get(&key).copied().or(self.draft.after[key].room.as_deref()).map(fold)
    }

    /// How far a block is from suiting a guest's room, or `None` if it does not.
    fn room_penalty(&self, block: Key, guest: &Placed) -> Option<u8> {
        match (given(&guest.row.item.room_name), self.room_of(block)) {
            (None, _) => Some(0),
            (Some(wanted), Some(room)) if fold(wanted) == room => Some(0),
            (_, None) => Some(1),
            _ => (self.given.contains_key(&block) || self.draft.after[guest.key].parent == Some(block)).then_some(2),
        }
    }

    /// The block that a guest can be in as the blocks stand.
    fn block_around(&self, guest: &Placed) -> Result<Option<Key>> {
        let (draft, wanted) = (&*self.draft, guest.row.period);
        let activity = &draft.after[guest.key];
        let home = activity.parent.filter(|block| draft.after[*block].session == activity.session);
        let stays = home.filter(|_| guest.keeps_start);
        // A move to another block passes through other times. Without an id and a start, a second run could not finish
        // it.
        if stays.is_some() && (guest.row.start.is_none() || guest.row.named.is_none()) {
            return Ok(stays);
        }
        let left_behind = home.filter(|_| !guest.keeps_start && draft.before[guest.key].start == Some(wanted.start));
        let around = self.blocks_for(guest).filter(|(block, period)| {
            period.contains(wanted) && (stays.is_none_or(|home| home == *block) || self.given.contains_key(block))
        });
        let best =
            around.filter_map(|(block, _)| Some((home != Some(block), self.room_penalty(block, guest)?, block))).min();
        match (best, left_behind) {
            (Some((.., block)), _) => Ok(Some(block)),
            (None, Some(home)) => Err(Error::invalid_input(format!(
                "this keeps its time while its block moves away, to {}. Change this time too, or leave it out.",
                draft.after.zone.local(draft.after[home].start.unwrap_or(wanted.start))
            ))),
            (None, None) => Ok(stays),
        }
    }

    /// The nearest block that can grow to take a guest.
    fn block_beside(&self, guest: &Placed) -> Option<Key> {
        let (programme, wanted) = (&self.draft.after, guest.row.period);
        let near = self.blocks_for(guest).filter_map(|(block, period)| {
            let gap = period.gap(wanted);
            if gap.is_some_and(|gap| gap.length() > LONGEST_PAUSE)
                || programme.day(period.start) != programme.day(wanted.start)
            {
                return None;
            }
            let is_before = wanted.start < period.start;
            let is_closed = self.given.get(&block).is_some_and(|row| {
                // A second run needs the start unchanged, unless it has both the block's id and the start given.
                is_before && (row.named.is_none() || row.start.is_none())
                    || gap.is_some() && (is_before || row.item.duration_minutes.is_some())
            });
            let is_open = !is_closed && gap.is_none_or(|gap| self.is_free(gap, guest));
            let distance = gap.map(Period::length);
            let has_length = self.given.get(&block).is_some_and(|row| row.item.duration_minutes.is_some());
            let rank = (self.room_penalty(block, guest)?, distance, !period.overlaps(wanted), has_length, is_before);
            is_open.then_some((rank, block))
        });
        near.min().map(|(.., block)| block)
    }

    /// Whether nothing from outside a guest's session, such as a coffee break, starts in its room in a pause.
    fn is_free(&self, pause: Period, guest: &Placed) -> bool {
        let mut starting = self.by_start.range(pause.start..pause.end).flat_map(|(_, keys)| keys);
        let room = self.room_of(guest.key);
        starting.all(|other| {
            let is_elsewhere = room.is_some() && self.room_of(*other).is_some_and(|other| Some(other) != room);
            is_elsewhere || self.draft.after[*other].session == self.draft.after[guest.key].session
        })
    }

    fn add_block(&mut self, guest: &Placed) -> Key {
        let session = self.draft.after[guest.key].session;
        let block = self.draft.add(Activity { session, ..Activity::new(EntryKind::SessionBlock, "", MINUTE) });
        let mut details = Details::default();
        // A talk that only changes its time stays in its room.
        let Draft { before, after, .. } = &*self.draft;
        let old_room = before.known(guest.key).filter(|old| old.start.is_some() && old.session == session);
        let old_room = old_room.map(|_| before.room_of(guest.key)).filter(|room| !after.is_in_room(block, room));
        details.place.room_name =
            given(&guest.row.item.room_name).or(old_room.filter(|it| !it.is_empty())).map(str::to_owned);
        self.draft.set_details(block, details);
        self.blocks.entry(session).or_default().push(block);
        block
    }
}
