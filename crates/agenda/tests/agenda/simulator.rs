//! Indico's timetable routes and database rules, modelled on its source and apart from the planner's own model.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use indico_agenda::{Activity, Key, Period, Plan, Programme, SessionKey, Step};
use indico_model::ids::{ContributionId, EntryId, SessionBlockId, SessionId, SubcontributionId};
use indico_model::time::{SignedDuration, Timestamp};

thread_local!(static LAST_ID: Cell<u32> = const { Cell::new(0) });

struct Indico<'a> {
    plan: &'a Plan,
    event: Programme,
    /// Activities that the plan knows and Indico does not, yet or any more.
    absent: BTreeSet<Key>,
    sessions: BTreeSet<SessionKey>,
    last_id: u32,
}

/// The programme as it reads after these steps.
pub fn run<'a>(plan: &'a Plan, steps: impl IntoIterator<Item = &'a Step>) -> Programme {
    serve_all(plan, steps).read()
}

/// The same, after the programme with the plan's own keys and the ids that were given.
pub fn outcome<'a>(plan: &'a Plan, steps: impl IntoIterator<Item = &'a Step>) -> (Programme, Programme) {
    let indico = serve_all(plan, steps);
    (indico.event.clone(), indico.read())
}

fn serve_all<'a>(plan: &'a Plan, steps: impl IntoIterator<Item = &'a Step>) -> Indico<'a> {
    let mut event = plan.before.clone();
    let sessions: BTreeSet<_> = event.sessions().map(|(key, _)| key).collect();
    for (_, session) in plan.after.sessions().skip(sessions.len()) {
        event.add_session(session.clone());
    }
    let new = plan.after.activities().skip(plan.before.activities().count());
    let new = new.map(|(_, activity)| event.add(Activity { start: None, parent: None, ..activity.clone() }));
    let deleted_beforehand = plan.deleted.iter().copied().filter(|key| plan.before[*key].start.is_none());
    let absent = new.chain(deleted_beforehand).collect();
    let ids = event
        .activities()
        .flat_map(|(_, activity)| [activity.entry_id.map(|id| id.0), activity.contribution_id.map(|id| id.0)]);
    // Indico never gives an id twice, not even that of something deleted.
    let last_id = ids.flatten().max().unwrap_or(0).max(LAST_ID.get());
    let mut indico = Indico { plan, event, absent, sessions, last_id };
    for step in steps {
        indico.serve(step);
        indico.check_rules(step);
    }
    LAST_ID.set(indico.last_id);
    indico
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
            Step::CreateSession(session) => {
                self.last_id += 1;
                self.event[session].id = Some(SessionId(self.last_id));
                self.sessions.insert(session);
            }
            Step::DeleteSession(session) => self.delete_session(session),
            Step::Create { key, period, parent } => {
                assert!(self.absent.remove(&key));
                self.event[key].length = period.length();
                self.schedule(key, period.start, parent);
                let (id, activity) = (self.last_id, &mut self.event[key]);
                activity.contribution_id = activity.is_contribution().then_some(ContributionId(id));
                activity.block_id = activity.is_block().then_some(SessionBlockId(id));
                self.extend_parent(key);
            }
            Step::CreateUnscheduled(key) => {
                assert!(
                    self.absent.remove(&key) && self.event[key].session.is_none_or(|it| self.sessions.contains(&it))
                );
                self.last_id += 1;
                self.event[key].contribution_id = Some(ContributionId(self.last_id));
            }
            Step::SetTrack(key) => {
                assert!(!self.absent.contains(&key));
                self.event[key].labels.track.clone_from(&self.plan.after[key].labels.track);
            }
            Step::Edit(key) => {
                let (details, activity) = (self.plan.details(key), &mut self.event[key]);
                activity.labels.kind = details.kind.unwrap_or(activity.labels.kind.clone());
                activity.labels.board_number = details.board_number.unwrap_or(activity.labels.board_number.clone());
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
                let emptied = self.event.session_ending_with(key);
                self.remove(key);
                emptied.into_iter().for_each(|session| self.delete_session(session));
            }
            Step::WriteSubcontribution { contribution, .. } => {
                self.event[contribution].subcontributions = self.plan.after[contribution].subcontributions.clone();
                for part in &mut self.event[contribution].subcontributions {
                    self.last_id += 1;
                    part.id.get_or_insert(SubcontributionId(self.last_id));
                }
            }
        }
    }

    fn remove(&mut self, key: Key) {
        for gone in self.children(key).into_iter().chain([key]) {
            self.unschedule(gone);
            if !self.event.is_conference || !self.event[gone].is_contribution() {
                self.absent.insert(gone);
            }
        }
    }

    fn delete_session(&mut self, session: SessionKey) {
        assert!(self.sessions.remove(&session));
        let members = self.event.activities().filter(|(_, activity)| activity.session == Some(session));
        for key in members.map(|(key, _)| key).collect::<Vec<_>>() {
            if self.event[key].is_block() {
                self.remove(key);
            }
            self.event[key].session = None;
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
        let sessions = &self.sessions;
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
        read.event_id = self.event.event_id;
        (read.is_conference, read.manages_event) = (self.event.is_conference, self.event.manages_event);
        let sessions: BTreeMap<_, _> =
            self.sessions.iter().map(|key| (*key, read.add_session(self.event[*key].clone()))).collect();
        let present = self.event.activities().filter(|(key, _)| !self.absent.contains(key));
        let keys: BTreeMap<_, _> = present.map(|(key, activity)| (key, read.add(activity.clone()))).collect();
        for key in keys.values() {
            read[*key].parent = read[*key].parent.map(|block| keys[&block]);
            read[*key].session = read[*key].session.map(|session| sessions[&session]);
        }
        read
    }
}
