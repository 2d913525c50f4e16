//! Finds the steps, and an order in which none of them breaks a rule of Indico's.
//!
//! Indico insists that an entry lies within its block, a block within the event, and that a contribution has its
//! block's session. So containers grow first, contents move next, and containers shrink last. Activities go straight to
//! their final slots wherever a route allows it, so that a second run recognises what an interrupted one did.

mod leaving;

use indico_model::time::{SignedDuration, Timestamp, Zone};
use indico_model::{EntryKind, Error, Result};

use super::{PLACEHOLDER, State};
use crate::period::{MINUTE, later};
use crate::{Activity, Draft, Key, Period, Plan, Step};

const LONGEST: SignedDuration = SignedDuration::from_hours(24);

impl Draft {
    pub fn plan(mut self) -> Result<Plan> {
        let periods = self.after.scheduled().map(|(.., period)| period);
        self.after.period = periods.fold(self.after.period, Period::hull);
        let state = State::new(&self.before, &self.after);
        let mut planner =
            Planner { widest: self.after.period.hull(self.before.period), draft: self, state, steps: Vec::new() };
        planner.remove_first()?;
        planner.edit_details()?;
        let (new, old): (Vec<_>, Vec<_>) = planner.draft.unscheduled.iter().partition(|key| planner.is_new(**key));
        old.into_iter().try_for_each(|key| planner.unschedule(key))?;
        planner.open_blocks()?;
        planner.fill_blocks()?;
        planner.remove_last()?;
        planner.close_blocks()?;
        new.into_iter().try_for_each(|key| planner.emit(Step::CreateUnscheduled(key)))?;
        planner.finish()
    }
}

struct Planner {
    draft: Draft,
    state: State,
    steps: Vec<Step>,
    /// Everything that any step so far has needed of the event.
    widest: Period,
}

impl Planner {
    fn emit(&mut self, step: Step) -> Result<()> {
        self.state.take(&step);
        if let Some(key) = step.key().filter(|_| step.changes_slot())
            && let Some(period) = self.now(key)
        {
            self.widest = self.widest.hull(period);
            let programme = &self.state.programme;
            let about = |error: Error| error.about(format!("The {}", programme.name(key)));
            if period.length() > LONGEST {
                return Err(about(Error::invalid_input("it would last more than 24 hours, which Indico refuses.")));
            }
            // Indico takes local times, and would pick the wrong one of two that look alike.
            let sends_end = matches!(step, Step::Place { .. } | Step::SetBlock { .. });
            for time in [period.start].into_iter().chain(sends_end.then_some(period.end)) {
                programme.zone.instant(programme.zone.local(time)).map_err(about)?;
            }
        }
        self.steps.push(step);
        Ok(())
    }

    fn now(&self, key: Key) -> Option<Period> {
        self.state.programme[key].period()
    }

    fn is_new(&self, key: Key) -> bool {
        self.draft.before.known(key).is_none()
    }

    /// The blocks, or else the contributions and breaks, with their final slots in start order.
    fn wanted(&self, blocks: bool) -> Vec<(Period, Key)> {
        let activities = self.draft.after.scheduled().filter(|(_, activity, _)| activity.is_block() == blocks);
        let mut wanted: Vec<_> = activities.map(|(key, _, period)| (period, key)).collect();
        wanted.sort_by_key(|(period, key)| (period.start, *key));
        wanted
    }

    fn edit_details(&mut self) -> Result<()> {
        let (before, after) = (&self.draft.before, &self.draft.after);
        let sessions = after.sessions().skip(before.sessions().count());
        let mut steps: Vec<_> = sessions.map(|(session, _)| Step::CreateSession(session)).collect();
        let mut edited: Vec<Key> = self.draft.details.keys().copied().filter(|key| !self.is_new(*key)).collect();
        // A contribution that is to stay in a room must own it before its block changes room.
        edited.sort_by_key(|key| after[*key].is_block());
        for key in edited {
            steps.extend(self.padded(self.now(key), before[key].parent).map(|period| Step::Place { key, period }));
            steps.push(Step::Edit(key));
        }
        let resized = before.activities().filter(|(key, old)| old.start.is_none() && old.length != after[*key].length);
        steps.extend(resized.map(|(key, _)| Step::SetLength { key, length: after[key].length }));
        steps.into_iter().try_for_each(|step| self.emit(step))
    }

    /// Indico keeps a break of no length, but its forms take none. For them it lasts a minute, if possible one that
    /// stretches nothing.
    fn padded(&self, period: Option<Period>, parent: Option<Key>) -> Option<Period> {
        let start = period.filter(|period| period.length().is_zero())?.start;
        let (after, before) = (Period::new(start, MINUTE), Period::new(later(start, -MINUTE), MINUTE));
        Some([after, before].into_iter().find(|period| self.state.has_room(parent, *period)).unwrap_or(after))
    }

    /// Makes every block exist and cover its final period.
    fn open_blocks(&mut self) -> Result<()> {
        let mut blocks = self.wanted(true);
        // A second run would put contributions into a block without a room if their own block were not there yet.
        blocks.sort_by_key(|(_, key)| self.draft.after[*key].room.is_none());
        for (wanted, key) in blocks {
            if let Some(start) = self.draft.carried.get(&key) {
                self.carry(key, *start, wanted.end)?;
            }
            match self.now(key) {
                None => self.emit(Step::Create { key, period: wanted, parent: None })?,
                Some(now) if now.end < wanted.end => {
                    self.emit(Step::SetBlock { key, period: Period { end: wanted.end, ..now } })?;
                }
                Some(_) => {}
            }
        }
        // Only an entry can stretch a block's start, and only one that is created in it or is there already.
        for (period, key) in self.wanted(false) {
            let Some(block) = self.draft.after[key].parent else { continue };
            let is_first = self.draft.after[block].start == Some(period.start);
            let can_stretch = self.state.programme.ends_on_its_day(period)
                && (self.is_new(key) || self.state.programme[key].parent == Some(block));
            if is_first && can_stretch && !self.state.has_room(Some(block), period) {
                self.settle(key, period)?;
            }
        }
        for (wanted, block) in self.wanted(true) {
            if !self.state.has_room(Some(block), wanted) {
                self.add_placeholder(block, wanted.start)?;
            }
        }
        Ok(())
    }

    fn carry(&mut self, key: Key, start: Timestamp, final_end: Timestamp) -> Result<()> {
        let Some(now) = self.now(key).filter(|now| now.start != start) else { return Ok(()) };
        let needed = self.state.extent(key).map_or(MINUTE, |extent| extent.end.duration_since(now.start));
        let period = Period::new(start, needed.max(final_end.duration_since(start)));
        let programme = &self.state.programme;
        let day = programme.day(now.start);
        if programme.day(start) == day && (start > now.start || programme.ends_on_its_day(period)) {
            return self.emit(Step::SetBlock { key, period });
        }
        // Park it so that it ends just after the day's last start, where there is nothing left to drag along.
        let mut parked = Period::new(now.start, now.length().min(period.length()));
        let later_starts = programme.scheduled().filter(|(_, other, period)| {
            other.parent.is_none() && period.start >= parked.end && programme.day(period.start) == day
        });
        if let Some(last) = later_starts.map(|(.., period)| period.start).max() {
            parked = Period::new(later(last, MINUTE - parked.length()), parked.length());
        }
        if parked != now {
            self.emit(Step::SetBlock { key, period: parked })?;
        }
        self.emit(Step::Carry { key, start })
    }

    fn fill_blocks(&mut self) -> Result<()> {
        let mut wanted = self.wanted(false);
        // New contributions come last and together, so that they can be created side by side.
        wanted.sort_by_key(|(_, key)| (self.is_new(*key), self.draft.after[*key].is_contribution()));
        wanted.into_iter().try_for_each(|(period, key)| self.settle(key, period))
    }

    /// Brings a contribution or break to its final slot.
    fn settle(&mut self, key: Key, period: Period) -> Result<()> {
        let parent = self.draft.after[key].parent;
        if self.now(key).is_some() && self.state.programme[key].parent != parent {
            self.emit(self.way_out(key, parent)?)?;
        }
        match self.now(key) {
            Some(now) if now == period => Ok(()),
            Some(_) => self.emit(Step::Place { key, period }),
            None if self.is_new(key) => {
                let padded = self.padded(Some(period), parent);
                self.emit(Step::Create { key, period: padded.unwrap_or(period), parent })?;
                padded.map_or(Ok(()), |_| self.emit(Step::Place { key, period }))
            }
            None => {
                if self.state.programme[key].length != period.length() {
                    self.emit(Step::SetLength { key, length: period.length() })?;
                }
                self.emit(Step::Schedule { key, start: period.start, parent })
            }
        }
    }

    /// How an entry leaves its block, or the top level. Scheduling a contribution afresh is quick and exact, but gives
    /// it a new entry id; moving keeps the id, but may stretch the new block for a moment.
    fn way_out(&self, key: Key, parent: Option<Key>) -> Result<Step> {
        let (programme, session) = (&self.state.programme, self.draft.after[key].session);
        let activity = &programme[key];
        let afresh = if !activity.is_contribution() {
            None
        } else if programme.is_conference {
            Some(Step::Unschedule(key))
        } else {
            (programme.manages_event && activity.session != session).then_some(Step::Reassign { key, session })
        };
        let moved = match parent {
            _ if !programme.manages_event => None,
            None => activity.start.map(|start| Step::MoveOut { key, utc_day: Zone::UTC.local(start).date() }),
            Some(block) => {
                let ends = self.state.landing(key, block).zip(programme[block].start);
                let fits = ends.is_some_and(|(landing, start)| programme.day(landing.end) == programme.day(start));
                fits.then_some(Step::MoveInto { key, block })
            }
        };
        let step = if self.draft.known_by_entry.contains(&key) { moved.or(afresh) } else { afresh.or(moved) };
        step.ok_or_else(|| {
            let name = programme.name(key);
            if programme.manages_event {
                Error::invalid_input(format!(
                    "Indico moves the {name} into a block by way of that block's end, which is too close to midnight."
                ))
            } else {
                Error::forbidden(format!("Only the event's managers can move the {name} out of its block."))
            }
        })
    }

    /// Cuts every block down to its final period.
    fn close_blocks(&mut self) -> Result<()> {
        for (wanted, block) in self.wanted(true) {
            if self.now(block).is_some_and(|now| now.start < wanted.start) {
                if !self.state.contents(block).any(|(_, period)| period.start == wanted.start) {
                    self.add_placeholder(block, wanted.start)?;
                }
                self.remove_placeholders(block, |period| period.start != wanted.start)?;
                self.emit(Step::Fit(block))?;
            }
            self.remove_placeholders(block, |_| true)?;
            if self.now(block) != Some(wanted) {
                self.emit(Step::SetBlock { key: block, period: wanted })?;
            }
        }
        Ok(())
    }

    fn add_placeholder(&mut self, block: Key, start: Timestamp) -> Result<()> {
        let placeholder = Activity::new(EntryKind::Break, PLACEHOLDER, MINUTE);
        self.draft.after.add(placeholder.clone());
        let key = self.state.programme.add(placeholder);
        self.emit(Step::Create { key, period: Period::new(start, MINUTE), parent: Some(block) })
    }

    fn remove_placeholders(&mut self, block: Key, is_unwanted: impl Fn(Period) -> bool) -> Result<()> {
        let unwanted = |(key, period): &(Key, Period)| self.draft.after[*key].start.is_none() && is_unwanted(*period);
        let placeholders: Vec<_> = self.state.contents(block).filter(unwanted).collect();
        placeholders.into_iter().try_for_each(|(key, _)| self.emit(Step::RemovePlaceholder(key)))
    }

    fn finish(self) -> Result<Plan> {
        let Draft { before, after, deleted, details, subcontribution_steps, warnings, .. } = self.draft;
        if self.widest != before.period && !before.manages_event {
            return Err(Error::forbidden(format!(
                "This would extend the event to {}, which only its managers can do.",
                after.times(self.widest)
            )));
        }
        let widen = (self.widest != before.period).then_some(Step::SetEventPeriod(self.widest));
        let narrow = (self.widest != after.period).then_some(Step::SetEventPeriod(after.period));
        let old_track = |key: Key| before.known(key).map_or("", |old| &old.labels.track);
        let tracks = after.activities().filter(|(key, activity)| activity.labels.track != old_track(*key));
        let steps = widen.into_iter().chain(self.steps).chain(narrow).chain(tracks.map(|(key, _)| Step::SetTrack(key)));
        let steps = steps.chain(subcontribution_steps).collect();
        Ok(Plan { before, after, deleted, steps, details, remarks: warnings })
    }
}
