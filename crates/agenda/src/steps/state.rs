//! Where everything is between two steps.

use std::collections::{BTreeMap, BTreeSet};

use indico_model::time::Timestamp;

use crate::period::later;
use crate::{Activity, Key, Period, Programme, Step};

/// The planner follows it to choose the next step, and the executor to choose a step's route and to keep new ids.
#[derive(Debug, Clone)]
pub struct State {
    pub programme: Programme,
    contents: BTreeMap<Key, BTreeSet<Key>>,
}

impl State {
    /// The details of `after` in the slots of `before`.
    pub(super) fn new(before: &Programme, after: &Programme) -> Self {
        let mut state = Self { programme: after.clone(), contents: BTreeMap::new() };
        state.programme.period = before.period;
        for (key, wanted) in after.activities() {
            let (old, activity) = (before.known(key), &mut state.programme[key]);
            let Activity { length, session, .. } = *old.unwrap_or(wanted);
            (activity.start, activity.length, activity.parent) = (old.and_then(|old| old.start), length, None);
            state.put_in(key, old.and_then(|old| old.parent));
            state.programme[key].session = session;
        }
        state
    }

    pub(crate) fn contents(&self, block: Key) -> impl Iterator<Item = (Key, Period)> {
        let children = self.contents.get(&block).into_iter().flatten();
        children.filter_map(|child| Some((*child, self.programme[*child].period()?)))
    }

    /// From the first start to the last end inside a block.
    pub(super) fn extent(&self, block: Key) -> Option<Period> {
        self.contents(block).map(|(_, period)| period).reduce(Period::hull)
    }

    /// Whether `period` lies within a block or, at the top level, the event.
    pub fn has_room(&self, parent: Option<Key>, period: Period) -> bool {
        let bounds = parent.map_or(Some(self.programme.period), |block| self.programme[block].period());
        bounds.is_some_and(|bounds| bounds.contains(period))
    }

    /// Where [`Step::MoveInto`] puts an entry.
    pub(super) fn landing(&self, key: Key, block: Key) -> Option<Period> {
        let start = self.extent(block).map(|extent| extent.end).or(self.programme[block].start)?;
        Some(Period::new(start, self.programme[key].length))
    }

    /// Does to the times and blocks what Indico does.
    pub fn take(&mut self, step: &Step) {
        match *step {
            Step::SetEventPeriod(period) => self.programme.period = period,
            Step::Create { key, period, parent } => self.settle(key, period, parent),
            Step::SetLength { key, length } => self.programme[key].length = length,
            Step::Place { key, period } => self.settle(key, period, self.programme[key].parent),
            Step::SetBlock { key, period } => {
                self.carry(key, period.start);
                self.programme[key].set_period(period);
            }
            Step::Carry { key, start } => self.carry(key, start),
            Step::Fit(key) => {
                if let Some(extent) = self.extent(key) {
                    self.programme[key].set_period(extent);
                }
            }
            Step::Unschedule(key) | Step::RemovePlaceholder(key) => self.vacate(key),
            Step::Remove(key) => {
                let contents: Vec<_> = self.contents(key).map(|(child, _)| child).collect();
                contents.into_iter().chain([key]).for_each(|gone| self.vacate(gone));
            }
            Step::DeleteSession(session) => {
                let members = self.programme.activities().filter(|(_, activity)| activity.session == Some(session));
                for key in members.map(|(key, _)| key).collect::<Vec<_>>() {
                    self.take(&Step::Reassign { key, session: None });
                }
            }
            Step::Reassign { key, session } => {
                self.vacate(key);
                self.programme[key].session = session;
            }
            Step::Schedule { key, start, parent } => {
                self.settle(key, Period::new(start, self.programme[key].length), parent);
            }
            Step::MoveInto { key, block } => {
                if let Some(period) = self.landing(key, block) {
                    self.settle(key, period, Some(block));
                }
            }
            Step::MoveOut { key, .. } => self.put_in(key, None),
            Step::CreateSession(_)
            | Step::CreateUnscheduled(_)
            | Step::SetTrack(_)
            | Step::Edit(_)
            | Step::WriteSubcontribution { .. } => {}
        }
    }

    fn settle(&mut self, key: Key, period: Period, parent: Option<Key>) {
        self.programme[key].set_period(period);
        self.put_in(key, parent);
        if let Some(block) = parent {
            self.programme[block].grow(period);
        }
    }

    fn vacate(&mut self, key: Key) {
        let session = self.programme[key].session;
        self.put_in(key, None);
        (self.programme[key].start, self.programme[key].session) = (None, session);
    }

    fn put_in(&mut self, key: Key, parent: Option<Key>) {
        if let Some(old) = std::mem::replace(&mut self.programme[key].parent, parent) {
            self.contents.entry(old).or_default().remove(&key);
        }
        if let Some(block) = parent {
            self.contents.entry(block).or_default().insert(key);
        }
        if !self.programme[key].is_block() {
            self.programme[key].session = parent.and_then(|block| self.programme[block].session);
        }
    }

    fn carry(&mut self, block: Key, start: Timestamp) {
        let Some(old) = self.programme[block].start.replace(start) else { return };
        for (child, period) in self.contents(block).collect::<Vec<_>>() {
            self.programme[child].start = Some(later(period.start, start.duration_since(old)));
        }
    }
}
