//! Whether a delay stays in its own room, or reaches all.

use indico_model::EntryKind;

use super::shifting::Push;
use crate::{Activity, Key, Period, Programme};

/// What is to move along with an entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shift {
    Nothing,
    /// What follows in its block or, at the top level, in its room.
    OneRoom,
    /// All that starts at or after its old end that day.
    AllRooms,
    /// All rooms if it holds up everybody, else one.
    AsNeeded,
}

/// How far a shift reached, and why.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ShiftRule {
    pub all_rooms: bool,
    /// A whole sentence.
    pub explanation: String,
}

impl ShiftRule {
    pub(super) fn new(programme: &Programme, key: Key, all_rooms: bool, reason: &str) -> Self {
        let reach = match programme[key].parent {
            _ if all_rooms => "What follows that day moves in all rooms",
            Some(_) => "Only what follows in its block moves",
            None => "Only what follows in its room moves",
        };
        Self { all_rooms, explanation: format!("{reach}, as {reason}.") }
    }

    /// `before` and `trial` are the programme without and with a shift in one room.
    pub(super) fn by_default(before: &Programme, trial: &Programme, push: Push) -> Self {
        let outer = before[push.key].parent.unwrap_or(push.key);
        let (old, new) = match before[outer].period().zip(trial[outer].period()) {
            Some(periods) if outer != push.key => periods,
            _ => (push.old.unwrap_or(Period { end: push.new.start, ..push.new }), push.new),
        };
        let others = || before.scheduled().filter(|(key, other, _)| *key != outer && other.parent.is_none());
        let is_elsewhere = |key: Key| !before.is_in_room(key, before.room_of(outer));
        let is_break = |activity: &Activity| activity.kind == EntryKind::Break;
        let rule = |all_rooms, reason: &str| Self::new(before, push.key, all_rooms, reason);

        let met =
            others().filter(|(key, _, period)| period.start >= old.end && period.overlaps(new) && is_elsewhere(*key));
        let Some((met, ..)) = met.min_by_key(|(.., period)| *period) else {
            return rule(false, &format!("the {} runs into nothing in another room", before.name(outer)));
        };
        // A talk that is put in where others start joins them. A break holds them up, unless it is in the room of one.
        let starting = || others().filter(|(_, other, period)| !is_break(other) && period.start == new.start);
        let is_in_a_track = before[outer].room.is_some() && starting().any(|(key, ..)| !is_elsewhere(key));
        let joins = outer == push.key && push.old.is_none() && (!is_break(&before[outer]) || is_in_a_track);
        let running = others().filter(|(_, other, period)| !is_break(other) && period.overlaps(old));
        match running.chain(starting().filter(|(key, ..)| joins && is_elsewhere(*key))).next() {
            Some((beside, ..)) => {
                rule(false, &format!("the {} runs beside the {}", before.name(beside), before.name(outer)))
            }
            None => rule(true, &format!("the {} would run into the {}", before.name(outer), before.name(met))),
        }
    }
}
