//! Edits a draft into the programme without a past plan, unless that would destroy later work.
//!
//! An activity's position (start, block and session) and its length go back separately, and each only if the plan
//! changed it.

use std::collections::BTreeSet;

use indico_model::time::{SignedDuration, Timestamp};
use indico_model::{Error, Result};

use super::Past;
use super::identify::PastKeys;
use super::trail::{Passage, Slot, Who};
use crate::{Details, Draft, Key, Period, SPARE_SESSION, SessionKey};

const MOST_CONFLICTS_SHOWN: usize = 10;

impl Draft {
    /// Gives, for each of the creations, the activity that is still there of it. The plan has no step for those
    /// that are contributions: they must be deleted before it.
    pub fn take_back(&mut self, past: &Past) -> Result<Vec<Option<Key>>> {
        let present = self.before.clone();
        let names = PastKeys::new(&present, past)?;
        let mut conflicts: Vec<_> = names.passing().filter_map(|passage| self.restore(&names, passage).err()).collect();
        conflicts.extend(self.restore_event(past).err());
        let made = names.made();
        let sessions = present.sessions().filter(|(_, session)| {
            session.title == SPARE_SESSION || session.id.is_some_and(|id| past.sessions.contains(&id))
        });
        self.deleted_sessions = sessions.map(|(key, _)| key).collect();
        let touched: BTreeSet<_> = names.passing().filter_map(|passage| names.key(passage.who)).collect();
        let placeholders = touched.iter().flat_map(|block| self.contents(*block)).copied();
        let placeholders: Vec<_> = placeholders.filter(|key| present[*key].is_placeholder()).collect();
        self.delete(made.iter().flatten().copied().chain(placeholders).collect());
        if conflicts.is_empty() {
            conflicts = present.activities().filter_map(|(key, _)| self.require_room(key).err()).collect();
        }
        refuse(conflicts)?;
        for key in made.iter().flatten().filter(|key| present[**key].is_contribution()) {
            (self.before[*key].start, self.before[*key].parent) = (None, None);
        }
        self.carry_blocks();
        Ok(made)
    }

    /// Has the plan edit an activity, with details that the caller keeps.
    pub fn rewrite(&mut self, key: Key) {
        self.details.insert(key, Details::default());
    }

    fn restore(&mut self, names: &PastKeys, passage: &Passage) -> Result<(), String> {
        let is_made = matches!(passage.who, Who::New(_));
        let Some(key) = names.key(passage.who) else {
            return if is_made { Ok(()) } else { Err(format!("The {} has been deleted since.", passage.name)) };
        };
        let (trails, now) = (names.slots(passage.who), Slot::of(&self.before, key));
        let is_there = |slot: &Slot| {
            (slot.start == now.start || slot.start.is_none() && slot.block.is_some())
                && (slot.block, &slot.session) == (now.block, &now.session)
        };
        let has_unknown_length = self.before[key].has_unknown_length();
        let is_as_long = |slot: &Slot| slot.seconds == now.seconds || has_unknown_length;
        if is_made {
            let planned = || trails.iter().flatten();
            return match (planned().any(is_there), planned().any(is_as_long)) {
                (true, true) => Ok(()),
                (is_there, _) => Err(self.changed_since(key, is_there)),
            };
        }
        let position = |slot: &Slot| (slot.start, slot.block, slot.session.clone());
        let old_position = first_value(&trails, position, is_there).map_err(|Later| self.changed_since(key, false))?;
        let old_length =
            first_value(&trails, |it| it.seconds, is_as_long).map_err(|Later| self.changed_since(key, true))?;
        if let Some(first) = passage.slots.first().filter(|_| has_unknown_length) {
            let length = SignedDuration::from_secs(first.seconds);
            (self.before[key].length, self.after[key].length) = (length, length);
        }
        if let Some(seconds) = old_length {
            self.after[key].length = SignedDuration::from_secs(seconds);
        }
        let Some((start, block, session)) = old_position else { return Ok(()) };
        let gone = |what| format!("The {what} that the {} was in has been deleted since.", passage.name);
        let activity = &mut self.after[key];
        activity.parent = block.map(|block| names.key(block).ok_or_else(|| gone("block"))).transpose()?;
        activity.session = session.map(|session| names.session(&session).ok_or_else(|| gone("session"))).transpose()?;
        activity.start = start;
        if start.is_none() {
            self.unscheduled.insert(key);
        } else if activity.entry_id == passage.entry {
            self.known_by_entry.insert(key);
        }
        Ok(())
    }

    fn changed_since(&self, key: Key, is_length: bool) -> String {
        let (programme, activity) = (&self.before, &self.before[key]);
        let name = programme.name(key);
        if is_length {
            let minutes = activity.length.as_mins();
            return format!("duration_minutes of {name} has been changed since, and is now {minutes}.");
        }
        let start = activity.start.map_or_else(|| "none".to_owned(), |start| programme.zone.local(start).to_string());
        let inside = match (activity.parent, activity.session.filter(|_| !activity.is_block())) {
            (Some(block), _) => format!(", in {}", programme.name(block)),
            (_, Some(session)) => format!(", in session {:?}", programme[session].title),
            _ => String::new(),
        };
        format!("The slot of {name} has been changed since: start is now {start}{inside}.")
    }

    fn restore_event(&mut self, past: &Past) -> Result<(), String> {
        let trails: Vec<_> = past.trails.iter().map(|trail| trail.event.clone()).collect();
        let restored = |field: &str, bound: fn(&[Timestamp; 2]) -> Timestamp, now: Timestamp| {
            first_value(&trails, bound, |bounds| bound(bounds) == now).map(|old| old.unwrap_or(now)).map_err(|Later| {
                format!("{field} of the event has been changed since, and is now {}.", self.before.zone.local(now))
            })
        };
        let Period { start, end } = self.before.period;
        self.after.period = Period {
            start: restored("start", |[start, _]| *start, start)?,
            end: restored("end", |[_, end]| *end, end)?,
        };
        Ok(())
    }

    /// A session takes its blocks along, and a block its breaks.
    fn delete(&mut self, mut activities: BTreeSet<Key>) {
        let before = &self.before;
        let staying =
            before.sessions().filter(|(key, _)| !before.is_conference && !self.deleted_sessions.contains(key));
        for (session, _) in staying {
            let is_emptied = before.blocks_of(session).all(|block| activities.contains(&block));
            if let Some((block, period)) =
                before.blocks_of(session).next().filter(|_| is_emptied).and_then(|it| Some((it, before[it].period()?)))
            {
                activities.remove(&block);
                self.after.period = self.after.period.hull(period);
                let name = before.name(block);
                self.warnings.push(format!("The {name} stays, as Indico would delete its session along with it."));
            }
        }
        let is_deleted = |session: Option<SessionKey>| session.is_some_and(|it| self.deleted_sessions.contains(&it));
        for key in activities.iter().copied() {
            let activity = &before[key];
            if activity.is_block() {
                self.removed_last.extend(Some(key).filter(|_| !is_deleted(activity.session)));
            } else if !activity.is_contribution() && activity.parent.is_none_or(|block| !activities.contains(&block)) {
                self.removed.push(key);
            }
            (self.after[key].start, self.after[key].parent) = (None, None);
        }
        self.deleted = activities;
    }

    /// Whether what an activity is to be in will be there, and large enough.
    fn require_room(&self, key: Key) -> Result<(), String> {
        let (before, after, activity) = (&self.before, &self.after, &self.after[key]);
        let gained = |thing: String| format!("Since it was made, {thing} has gained the {}.", before.describe(key));
        if self.deleted.contains(&key) {
            return Ok(());
        }
        if let Some(block) = activity.parent.filter(|block| self.deleted.contains(block)) {
            return Err(gained(before.name(block)));
        }
        if let Some(session) = activity.session.filter(|it| self.deleted_sessions.contains(it))
            && after[session].title != SPARE_SESSION
        {
            return Err(gained(format!("session {:?}", after[session].title)));
        }
        // Someone who is shown a poster at its block's times cannot tell.
        let is_unknown = before.is_poster(key) && !before.manages_event;
        let Some(period) = activity.period().filter(|_| !is_unknown) else { return Ok(()) };
        let (bounds, container) = match activity.parent {
            Some(block) => (after[block].period(), before.name(block)),
            None => (Some(after.period), "event".to_owned()),
        };
        match bounds.filter(|bounds| !bounds.contains(period)) {
            Some(bounds) => Err(format!(
                "After later changes, the {} would lie outside the {container} ({}).",
                after.describe(key),
                after.times(bounds)
            )),
            None => Ok(()),
        }
    }

    /// A block goes back with its contents, unless more of them stay where they are.
    fn carry_blocks(&mut self) {
        let (before, after) = (&self.before, &self.after);
        let shift = |key: Key| Some(after[key].start?.duration_since(before[key].start?));
        for (block, _, period) in after.scheduled().filter(|(_, activity, _)| activity.is_block()) {
            let contents = || self.contents(block).iter().filter(|child| after[**child].parent == Some(block));
            let moving = |by| contents().filter(|child| shift(**child) == by).count();
            let changes_day = before[block].start.is_some_and(|start| before.day(start) != before.day(period.start));
            if changes_day || moving(shift(block)) >= moving(Some(SignedDuration::ZERO)) {
                self.carried.insert(block, period.start);
            }
        }
    }
}

/// A value is neither the first nor any that a trail passed through.
struct Later;

/// What a field held at first, if any trail changes it.
fn first_value<S, T: PartialEq>(
    trails: &[Vec<S>],
    field: impl Fn(&S) -> T,
    is_present: impl Fn(&S) -> bool,
) -> Result<Option<T>, Later> {
    let changes_it =
        |trail: &&Vec<S>| trail.iter().zip(trail.iter().skip(1)).any(|(one, next)| field(one) != field(next));
    let passed = || trails.iter().filter(changes_it).flatten();
    match passed().next() {
        Some(_) if !passed().any(is_present) => Err(Later),
        first => Ok(first.map(&field)),
    }
}

fn refuse(mut conflicts: Vec<String>) -> Result<()> {
    if conflicts.len() > MOST_CONFLICTS_SHOWN {
        let more = conflicts.drain(MOST_CONFLICTS_SHOWN..).count();
        conflicts.push(format!("There are {more} more such changes."));
    }
    if conflicts.is_empty() { Ok(()) } else { Err(Error::conflict(conflicts.join(" "))) }
}
