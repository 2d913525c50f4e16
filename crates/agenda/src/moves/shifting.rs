//! Moving what follows an entry.

use std::collections::BTreeSet;

use indico_model::time::{SignedDuration, Timestamp};
use indico_model::{Error, Result};

use super::{Shift, ShiftRule};
use crate::period::{MINUTE, later};
use crate::{Draft, Key, Period};

/// An entry that has just got a new slot, which its block does not know of yet.
#[derive(Clone, Copy)]
pub(super) struct Push {
    pub key: Key,
    /// `None` if it is new in its block or day.
    pub old: Option<Period>,
    pub new: Period,
}

type Starts = Vec<(Timestamp, Key)>;

impl Draft {
    /// Shifts the others as wished, and makes the entry's block cover it.
    pub(super) fn follow(&mut self, push: Push, shift: Shift) -> Result<Option<ShiftRule>> {
        let rule = match shift {
            Shift::Nothing => {
                self.cover(push);
                return Ok(None);
            }
            Shift::OneRoom | Shift::AllRooms => {
                ShiftRule::new(&self.after, push.key, shift == Shift::AllRooms, "asked")
            }
            Shift::AsNeeded => {
                let mut trial = self.clone();
                trial.shift_one_room(push)?;
                ShiftRule::by_default(&self.after, &trial.after, push)
            }
        };
        if !rule.all_rooms {
            self.shift_one_room(push)?;
        } else if self.before.manages_event {
            self.shift_all_rooms(push)?;
        } else {
            // Nobody else may move every entry, or is even sure to see them all.
            return Err(Error::forbidden(format!(
                "{} Only the event's managers can do that, so nothing was changed. With all_rooms: false, the other \
                 rooms keep their times.",
                rule.explanation
            )));
        }
        Ok(Some(rule))
    }

    fn cover(&mut self, push: Push) {
        if let Some(block) = self.after[push.key].parent {
            self.grow(block, push.new);
        }
    }

    fn shift_one_room(&mut self, push: Push) -> Result<()> {
        let siblings = self.siblings(push);
        let from = |time: Timestamp| siblings.iter().copied().filter(move |(start, _)| *start >= time);
        let (entries, by) = match push.old {
            // Those that it passes fill the slot that it leaves.
            Some(old) if self.jumps_the_queue(push) => {
                making_room(from(push.new.start).filter(|(start, _)| *start < old.start).collect(), push.new)
            }
            // What followed it keeps its distance.
            Some(old) => {
                let following = from(old.start).filter(|(start, _)| *start > old.start || *start == old.end);
                (following.collect(), push.new.end.duration_since(old.end))
            }
            None => making_room(from(push.new.start).collect(), push.new),
        };
        self.shift(&entries, by)?;
        self.cover(push);
        Ok(())
    }

    fn shift_all_rooms(&mut self, push: Push) -> Result<()> {
        let block = self.after[push.key].parent;
        if let Some(block) = block.filter(|_| self.after.is_poster(push.key)) {
            // A poster is on show for all of its block, so only the block can hold anything up.
            let old = self.after[block].period();
            self.cover(push);
            let new = self.after[block].period().unwrap_or(push.new);
            return self.shift_all_rooms(Push { key: block, old, new });
        }
        let (entries, by) = match push.old {
            Some(old) if self.jumps_the_queue(push) => {
                let (passed, by) = making_room(self.in_all_rooms(push, push.new.start..old.start), push.new);
                self.shift(&passed, by)?;
                self.cover(push);
                return Ok(());
            }
            Some(old) => (self.in_all_rooms(push, old.end..Timestamp::MAX), push.new.end.duration_since(old.end)),
            None => making_room(self.in_all_rooms(push, push.new.start..Timestamp::MAX), push.new),
        };
        // The end of a block that is under way moves too, and so keeps its distance from what follows.
        let under_way: BTreeSet<_> =
            entries.iter().filter_map(|(_, key)| self.after[*key].parent).chain(block).collect();
        let ends: Vec<_> = under_way.into_iter().filter_map(|key| Some((key, self.after[key].period()?))).collect();
        self.shift(&entries, by)?;
        self.cover(push);
        for (block, old) in ends {
            let contents = self.after.scheduled().filter(|(_, activity, _)| activity.parent == Some(block));
            let start = self.after[block].start.unwrap_or(old.start);
            let least = later(old.end, by).max(later(start, MINUTE));
            let new = Period { start, end: contents.map(|(.., period)| period.end).fold(least, Timestamp::max) };
            self.keep_to_its_day(block, old, new)?;
            self.after[block].set_period(new);
        }
        Ok(())
    }

    fn jumps_the_queue(&self, push: Push) -> bool {
        let passed = push.new.start..push.old.unwrap_or(push.new).start;
        self.siblings(push).iter().any(|(start, _)| passed.contains(start))
    }

    /// The other entries in the same block or, at the top level, the same day and room.
    fn siblings(&self, Push { key, new, .. }: Push) -> Starts {
        let programme = &self.after;
        let (parent, day, room) = (programme[key].parent, programme.day(new.start), programme.room_of(key));
        let siblings = programme.scheduled().filter(|(other, activity, period)| {
            let shares_list =
                || parent.is_some() || programme.day(period.start) == day && programme.is_in_room(*other, room);
            *other != key && activity.parent == parent && !programme.is_poster(*other) && shares_list()
        });
        siblings.map(|(other, _, period)| (period.start, other)).collect()
    }

    /// The day's other entries with one of these `starts`, but for those that their block takes along.
    fn in_all_rooms(&self, Push { key, new, .. }: Push, starts: std::ops::Range<Timestamp>) -> Starts {
        let programme = &self.after;
        let (own_block, day) = (programme[key].parent, programme.day(new.start));
        let is_that_day = |other: Key| programme[other].start.is_some_and(|start| programme.day(start) == day);
        let is_due = |other: Key| programme[other].start.is_some_and(|start| starts.contains(&start));
        let found = programme.scheduled().filter(|(other, activity, _)| {
            let moves_itself = || match activity.parent {
                None => Some(*other) != own_block && is_that_day(*other),
                Some(_) if programme.is_poster(*other) => false,
                Some(block) => Some(block) == own_block || block != key && is_that_day(block) && !is_due(block),
            };
            *other != key && is_due(*other) && moves_itself()
        });
        found.map(|(other, _, period)| (period.start, other)).collect()
    }

    fn shift(&mut self, entries: &Starts, by: SignedDuration) -> Result<()> {
        for (start, key) in entries.iter().copied() {
            let [old, new] = [start, later(start, by)].map(|start| Period::new(start, self.after[key].length));
            self.keep_to_its_day(key, old, new)?;
            self.retime(key, new.start);
        }
        Ok(())
    }

    fn keep_to_its_day(&self, key: Key, old: Period, new: Period) -> Result<()> {
        let programme = &self.after;
        if programme.day(new.start) == programme.day(old.start) && programme.last_day(new) <= programme.last_day(old) {
            return Ok(());
        }
        Err(Error::invalid_input(format!(
            "shift_later would push {} past midnight. Shorten or move that first.",
            programme.describe(key)
        )))
    }
}

/// The entries, and how far they must move together for the first to start after `slot`.
fn making_room(entries: Starts, slot: Period) -> (Starts, SignedDuration) {
    let first = entries.iter().map(|(start, _)| *start).min().unwrap_or(slot.end);
    (entries, slot.end.duration_since(first).max(SignedDuration::ZERO))
}
