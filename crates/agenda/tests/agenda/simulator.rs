//! Indico's timetable routes and database rules, modelled on its source and apart from the planner's own model.

use std::collections::{BTreeMap, BTreeSet};

use indico_agenda::{Activity, Key, Period, Plan, Programme, Step};
use indico_model::ids::{ContributionId, EntryId, SessionBlockId, SessionId};
use indico_model::time::{SignedDuration, Timestamp};

struct Indico<'a> {
    plan: &'a Plan,
    event: Programme,
    /// Activities that the plan knows and Indico does not, yet or any more.
    absent: BTreeSet<Key>,
    sessions: usize,
    last_id: u32,
}

/// The programme as it reads after these steps.
pub fn run<'a>(plan: &'a Plan, steps: impl IntoIterator<Item = &'a Step>) -> Programme {
    let mut event = plan.before.clone();
    let sessions = event.sessions().count();
    for (_, session) in plan.after.sessions().skip(sessions) {
        event.add_session(session.clone());
    }
    let new = plan.after.activities().skip(plan.before.activities().count());
    let absent =
        new.map(|(_, activity)| event.add(Activity { start: None, parent: None, ..activity.clone() })).collect();
    let ids = event
        .activities()
        .flat_map(|(_, activity)| [activity.entry_id.map(|id| id.0), activity.contribution_id.map(|id| id.0)]);
    let last_id = ids.flatten().max().unwrap_or(0);
    let mut indico = Indico { plan, event, absent, sessions, last_id };
    for step in steps {
        indico.serve(step);
        indico.check_rules(step);
    }
    indico.read()
}

impl Indico<'_> {
    fn period(&self, key: Key) -> Period {
        self.event[key].period().unwrap()
    }

    fn children(&self, block: Key) -> Vec<Key> {
        self.event.activities().filter(|(_, activity)| activity.parent == Some(block)).map(|(key, _)| key).collect()
    }

    fn serve(&mut self, step: &Step) {
        match *step {
            Step::SetEventPeriod(period) => self.event.period = period,
            Step::CreateSession(_) => self.sessions += 1,
            Step::Create { key, period, parent } => {
                assert!(self.absent.remove(&key));
                self.event[key].length = period.length();
                self.schedule(key, period.start, parent);
                let (id, activity) = (self.last_id, &mut self.event[key]);
                activity.contribution_id = activity.is_contribution().then_some(ContributionId(id));
                activity.block_id = activity.is_block().then_some(SessionBlockId(id));
                self.extend_parent(key);
            }
            Step::Edit(key) => {
                let (details, activity) = (self.plan.details(key), &mut self.event[key]);
                activity.title = details.title.unwrap_or(activity.title.clone());
                activity.description = details.description.unwrap_or(activity.description.clone());
                activity.room = details.place.room_name.or(activity.room.take());
                if let Some(people) = details.people {
                    activity.people = people.iter().map(indico_agenda::speakers::as_stored).collect();
                }
            }
            Step::SetLength { key, length } => self.event[key].length = length,
            Step::Place { key, period } => {
                self.event[key].set_period(period);
                self.extend_parent(key);
            }
            Step::SetBlock { key, period } => {
                let old = self.period(key);
                assert_eq!(self.event.day(old.start), self.event.day(period.start));
                assert!(self.event.ends_on_its_day(period) || period.start >= old.start);
                self.move_by(key, period.start.duration_since(old.start));
                self.event[key].length = period.length();
            }
            Step::Carry { key, start } => {
                let (old, event) = (self.period(key), &self.event);
                let dragged = event.scheduled().filter(|(_, activity, period)| {
                    activity.parent.is_none()
                        && period.start >= old.end
                        && event.day(period.start) == event.day(old.start)
                });
                for moved in dragged.map(|(key, ..)| key).chain([key]).collect::<Vec<_>>() {
                    self.move_by(moved, start.duration_since(old.start));
                }
            }
            Step::Fit(key) => {
                let extent = self.children(key).into_iter().map(|child| self.period(child)).reduce(Period::hull);
                self.event[key].set_period(extent.unwrap());
            }
            Step::Unschedule(key) => {
                assert!(self.event.is_conference, "this deletes a meeting's talk");
                self.unschedule(key);
            }
            Step::Reassign { key, session } => {
                if std::mem::replace(&mut self.event[key].session, session) != session {
                    self.unschedule(key);
                }
            }
            Step::Schedule { key, start, parent } => self.schedule(key, start, parent),
            Step::MoveInto { key, block } => {
                let last_end = self.children(block).into_iter().map(|child| self.period(child).end).max();
                let (start, session) = (last_end.unwrap_or(self.period(block).start), self.event[block].session);
                let activity = &mut self.event[key];
                (activity.start, activity.parent, activity.session) = (Some(start), Some(block), session);
                assert_eq!(self.event.day(self.period(key).end), self.event.day(self.period(block).start));
                self.extend_parent(key);
            }
            Step::MoveOut { key, .. } => (self.event[key].parent, self.event[key].session) = (None, None),
            Step::RemovePlaceholder(key) => {
                assert_eq!(self.event[key].title, "(block being resized)");
                self.unschedule(key);
                self.absent.insert(key);
            }
            Step::Remove(key) => {
                for gone in self.children(key).into_iter().chain([key]) {
                    self.unschedule(gone);
                    if !self.event.is_conference || !self.event[gone].is_contribution() {
                        self.absent.insert(gone);
                    }
                }
            }
            Step::WriteSubcontribution { contribution, .. } => {
                self.event[contribution].subcontributions = self.plan.after[contribution].subcontributions.clone()
            }
        }
    }

    fn schedule(&mut self, key: Key, start: Timestamp, parent: Option<Key>) {
        self.last_id += 1;
        let session = parent.and_then(|block| self.event[block].session);
        let activity = &mut self.event[key];
        assert!(activity.start.replace(start).is_none(), "it is already scheduled");
        (activity.parent, activity.entry_id) = (parent, Some(EntryId(self.last_id)));
        if !activity.is_block() {
            activity.session = session;
        }
    }

    fn unschedule(&mut self, key: Key) {
        let activity = &mut self.event[key];
        (activity.start, activity.parent, activity.entry_id) = (None, None, None);
    }

    fn move_by(&mut self, key: Key, by: SignedDuration) {
        for moved in self.children(key).into_iter().chain([key]) {
            self.event[moved].start = self.period(moved).start.checked_add(by).ok();
        }
    }

    fn extend_parent(&mut self, key: Key) {
        let period = self.period(key);
        if let Some(block) = self.event[key].parent.filter(|_| self.event.ends_on_its_day(period)) {
            let extended = self.period(block).hull(period);
            self.event[block].set_period(extended);
        }
    }

    fn check_rules(&self, step: &Step) {
        let sessions: Vec<_> = self.event.sessions().take(self.sessions).map(|(key, _)| key).collect();
        for (_, activity, period) in self.event.scheduled() {
            assert!(self.event.period.contains(period), "{step:?} leaves {activity:?} outside the event");
            assert!(activity.session.is_none_or(|session| sessions.contains(&session)), "{step:?} needs a session");
            match activity.parent {
                Some(block) => {
                    assert!(self.period(block).contains(period), "{step:?} leaves {activity:?} outside its block");
                    assert_eq!(activity.session, self.event[block].session, "{step:?}");
                }
                None => assert_eq!(activity.session.is_some(), activity.is_block(), "{step:?}"),
            }
        }
    }

    fn read(self) -> Programme {
        let mut read = Programme::new(self.event.zone.clone(), self.event.period);
        (read.is_conference, read.manages_event) = (self.event.is_conference, self.event.manages_event);
        for ((_, session), id) in self.event.sessions().take(self.sessions).zip(1..) {
            read.add_session(indico_agenda::Session { id: Some(SessionId(id)), ..session.clone() });
        }
        let present = self.event.activities().filter(|(key, _)| !self.absent.contains(key));
        let keys: BTreeMap<_, _> = present.map(|(key, activity)| (key, read.add(activity.clone()))).collect();
        for key in keys.values() {
            read[*key].parent = read[*key].parent.map(|block| keys[&block]);
        }
        read
    }
}
