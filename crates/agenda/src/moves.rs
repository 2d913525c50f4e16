//! Placing, moving and resizing one entry, and making room for it.

use indico_model::text::comma_list;
use indico_model::time::{SignedDuration, Timestamp};
use indico_model::{Cause, EntryKind, Error, Result};

use crate::period::later;
use crate::{Draft, Key, Period};

#[derive(Debug, Clone, Copy)]
pub struct Destination {
    pub start: Timestamp,
    /// Without one, an entry that has a session goes to that session's block at that time.
    pub block: Option<Key>,
    /// Whether to move what follows.
    pub shift_later: bool,
}

impl Draft {
    /// Moves an entry that the caller knows by its entry id.
    pub fn move_entry(&mut self, key: Key, to: Destination) -> Result<()> {
        self.known_by_entry.insert(key);
        self.place(key, to)
    }

    /// Gives an activity a slot, or another one.
    pub fn place(&mut self, key: Key, to: Destination) -> Result<()> {
        self.check_start(to.start).map_err(|error| error.about("start"))?;
        let wanted = Period::new(to.start, self.after[key].length);
        let parent = self.parent_for(key, wanted, to.block)?;
        let activity = &self.after[key];
        let same_list =
            |old: &Period| activity.parent == parent && self.after.day(old.start) == self.after.day(to.start);
        let old = activity.period().filter(same_list);
        if !activity.is_block() {
            self.after[key].session = parent.and_then(|block| self.after[block].session);
        }
        self.after[key].parent = parent;
        self.carry(key, to.start);
        if to.shift_later {
            let others = self.siblings(key, to.start);
            let from = |time: Timestamp| others.iter().copied().filter(move |(start, _)| *start >= time);
            match old {
                // It keeps its place in the order, so what followed it keeps its distance.
                Some(old) if !from(to.start).any(|(start, _)| start < old.start) => {
                    let following = from(old.start).filter(|(start, _)| *start > old.start);
                    self.shift(following, to.start.duration_since(old.start))?;
                }
                // It jumps the queue, and those that it passes fill the slot that it leaves.
                Some(old) => {
                    self.make_room(from(to.start).filter(|(start, _)| *start < old.start).collect(), wanted.end)?;
                }
                None => self.make_room(from(to.start).collect(), wanted.end)?,
            }
        }
        if let Some(block) = parent {
            self.grow(block, wanted);
        }
        Ok(())
    }

    /// Gives an entry another start in the block that it is in, on any day.
    pub fn retime(&mut self, key: Key, start: Timestamp) {
        self.carry(key, start);
        if let Some(block) = self.after[key].parent {
            self.grow(block, Period::new(start, self.after[key].length));
        }
    }

    /// Changes a length and keeps the start.
    pub fn resize(&mut self, key: Key, length: SignedDuration, shift_later: bool) -> Result<()> {
        let change = length - std::mem::replace(&mut self.after[key].length, length);
        let Some(period) = self.after[key].period() else { return Ok(()) };
        let ends = self.contents(key).iter().filter_map(|child| Some((self.after[*child].period()?.end, *child)));
        if let Some((end, child)) = ends.max().filter(|(end, _)| *end > period.end) {
            return Err(Error::invalid_input(format!(
                "duration_minutes: the block needs {} minutes to hold {}. Move or shorten that first.",
                end.duration_since(period.start).as_mins(),
                self.after.describe(child)
            )));
        }
        if shift_later {
            let following = self.siblings(key, period.start).into_iter().filter(|(start, _)| *start > period.start);
            self.shift(following, change)?;
        }
        if let Some(block) = self.after[key].parent {
            self.grow(block, period);
        }
        Ok(())
    }

    fn parent_for(&self, key: Key, wanted: Period, block: Option<Key>) -> Result<Option<Key>> {
        let (programme, activity) = (&self.after, &self.after[key]);
        let same_day = |period: Period| programme.day(period.start) == programme.day(wanted.start);
        match block {
            Some(_) if activity.is_block() => {
                return Err(Error::invalid_input("session_block_id: a block cannot go inside another block."));
            }
            Some(block) if programme[block].period().is_some_and(|it| same_day(it) || it.contains(wanted)) => {
                return Ok(Some(block));
            }
            Some(block) => {
                return Err(Error::invalid_input(format!("start: {} is on another day.", programme.describe(block))));
            }
            None => {}
        }
        let Some(session) = activity.session.filter(|_| !activity.is_block()) else { return Ok(None) };
        let blocks =
            || programme.scheduled().filter(|(_, other, _)| other.is_block() && other.session == Some(session));
        let choices: [&dyn Fn(Period) -> bool; 2] =
            [&|period| period.start <= wanted.start && wanted.start < period.end, &|period| {
                same_day(period) && period.gap(wanted).is_none()
            }];
        let found = choices.iter().map(|fits| blocks().filter(|(.., period)| fits(*period)).map(|(key, ..)| key));
        let found: Vec<Key> = found.map(Vec::from_iter).find(|found| !found.is_empty()).unwrap_or_default();
        let (blocks_there, cause) = match found.as_slice() {
            [only] => return Ok(Some(*only)),
            _ if activity.parent.is_some_and(|parent| found.contains(&parent)) => return Ok(activity.parent),
            [] if activity.kind == EntryKind::Break => return Ok(None),
            [] => ("no block", Cause::NeedsBlock),
            _ => ("several blocks", Cause::SeveralBlocks),
        };
        let offered = blocks().filter_map(|(_, block, period)| {
            Some(format!("session_block_id {} ({})", block.block_id?, programme.times(period)))
        });
        Err(Error::invalid_input(format!(
            "start: the {} belongs to session {:?}, which has {blocks_there} at that time. Its blocks: {}.",
            programme.name(key),
            programme[session].title,
            comma_list(offered, 10)
        ))
        .because(cause))
    }

    /// The starts of the other entries in the same block or, at the top level, the same day and room.
    fn siblings(&self, key: Key, start: Timestamp) -> Vec<(Timestamp, Key)> {
        let programme = &self.after;
        let (parent, day, room) = (programme[key].parent, programme.day(start), programme.room_of(key));
        let siblings = programme.scheduled().filter(|(other, activity, period)| {
            let shares_list =
                || parent.is_some() || programme.day(period.start) == day && programme.is_in_room(*other, room);
            *other != key && activity.parent == parent && !programme.is_poster(*other) && shares_list()
        });
        siblings.map(|(other, _, period)| (period.start, other)).collect()
    }

    /// Moves entries together, just far enough for the first to start at `end`.
    fn make_room(&mut self, entries: Vec<(Timestamp, Key)>, end: Timestamp) -> Result<()> {
        let first = entries.iter().map(|(start, _)| *start).min().unwrap_or(end);
        self.shift(entries.into_iter(), end.duration_since(first).max(SignedDuration::ZERO))
    }

    fn shift(&mut self, entries: impl Iterator<Item = (Timestamp, Key)>, by: SignedDuration) -> Result<()> {
        for (old, key) in entries {
            let start = later(old, by);
            if self.after.day(start) != self.after.day(old) {
                let entry = self.after.describe(key);
                return Err(Error::invalid_input(format!("shift_later would push {entry} past midnight.")));
            }
            self.retime(key, start);
        }
        Ok(())
    }
}
