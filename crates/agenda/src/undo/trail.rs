//! The slots that a plan takes its activities through. These types are part of stored records.

use std::collections::BTreeMap;

use indico_model::ids::{ContributionId, EntryId, SessionId};
use indico_model::time::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Activity, Key, Plan, Programme, SPARE_SESSION, Step};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Trail {
    /// Each start and end that the event has, in turn.
    pub(super) event: Vec<[Timestamp; 2]>,
    pub(super) passages: Vec<Passage>,
    /// Any later entry has a higher id.
    pub(super) newest_entry: Option<EntryId>,
}

/// An activity, by an id that outlives its moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Who {
    Contribution(ContributionId),
    Entry(EntryId),
    /// By the number of its [`Creation`](super::Creation).
    New(usize),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SessionName {
    Id(SessionId),
    /// By its title.
    New(String),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Passage {
    pub who: Who,
    /// For when it is gone.
    pub name: String,
    /// The one that it had at first.
    pub entry: Option<EntryId>,
    /// In turn.
    pub slots: Vec<Slot>,
}

/// With a block and no start, it stands for any time in that block.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Slot {
    pub start: Option<Timestamp>,
    pub seconds: i64,
    pub block: Option<Who>,
    pub session: Option<SessionName>,
}

impl Trail {
    /// Those that end at another time or in another block than they began.
    pub fn moved(&self) -> Vec<Who> {
        let has_moved = |passage: &&Passage| {
            let [first, last] =
                [passage.slots.first(), passage.slots.last()].map(|it| it.map(|it| (it.start, it.block)));
            first != last
        };
        self.passages.iter().filter(has_moved).map(|passage| passage.who).collect()
    }
}

impl Who {
    pub fn of(programme: &Programme, key: Key) -> Self {
        match (programme[key].contribution_id, programme[key].entry_id) {
            (Some(id), _) => Self::Contribution(id),
            (_, Some(id)) => Self::Entry(id),
            _ => Self::New(key.number()),
        }
    }
}

impl Slot {
    pub fn of(programme: &Programme, key: Key) -> Self {
        let activity = &programme[key];
        let session = activity.session.map(|session| &programme[session]).filter(|it| it.title != SPARE_SESSION);
        Self {
            start: activity.start,
            seconds: activity.length.as_secs(),
            block: activity.parent.map(|block| Who::of(programme, block)),
            session: session.map(|it| it.id.map_or_else(|| SessionName::New(it.title.clone()), SessionName::Id)),
        }
    }
}

impl Plan {
    /// Every slot that any step leads to, so that a run which stops anywhere can be told from later work.
    pub fn trail(&self) -> Trail {
        let (first, mut state) = (self.start().programme, self.start());
        let (mut event, mut slots) = (vec![bounds(&first)], BTreeMap::<Key, Vec<Slot>>::new());
        for step in &self.steps {
            state.take(step);
            let programme = &state.programme;
            event.push(bounds(programme));
            let Some(key) = step.key() else { continue };
            let contents = state.contents(key).map(|(child, _)| child);
            for touched in contents.chain([key]).chain(programme[key].parent) {
                let (slots, slot) = (
                    slots.entry(touched).or_insert_with(|| vec![Slot::of(&first, touched)]),
                    Slot::of(programme, touched),
                );
                // Indico picks the first time of a contribution that a coordinator schedules.
                if touched == key && matches!(step, Step::Schedule { .. }) && !programme.manages_event {
                    slots.push(Slot { start: None, ..slot.clone() });
                }
                // It gets its session by a second request.
                if matches!(step, Step::CreateUnscheduled(_)) {
                    slots.push(Slot { session: None, ..slot.clone() });
                }
                if !slots.contains(&slot) {
                    slots.push(slot);
                }
            }
        }
        event.dedup();
        self.trail_through(event, slots.into_iter().filter(|(_, slots)| slots.len() > 1))
    }

    /// Only where everything was and is, once the plan is carried out and `outcome` has the ids that Indico gave.
    pub fn trail_to(&self, outcome: &Programme) -> Trail {
        let ends = |(key, _)| {
            let last = Slot::of(outcome, key);
            let Some(old) = self.before.known(key) else { return Some((key, vec![last])) };
            let mut first = Slot::of(&self.before, key);
            if old.has_unknown_length() {
                first.seconds = last.seconds;
            }
            (first != last).then(|| (key, vec![first, last]))
        };
        self.trail_through(vec![bounds(&self.before), bounds(outcome)], outcome.activities().filter_map(ends))
    }

    fn trail_through(&self, event: Vec<[Timestamp; 2]>, slots: impl Iterator<Item = (Key, Vec<Slot>)>) -> Trail {
        let is_placeholder =
            |key: Key| self.before.known(key).map_or(self.creation(key).is_none(), Activity::is_placeholder);
        let passage = |(key, slots)| Passage {
            who: Who::of(&self.after, key),
            name: self.after.name(key),
            entry: self.after[key].entry_id,
            slots,
        };
        Trail {
            event,
            passages: slots
                .filter(|(key, _)| !is_placeholder(*key) && !self.deleted.contains(key))
                .map(passage)
                .collect(),
            newest_entry: self.before.activities().filter_map(|(_, activity)| activity.entry_id).max(),
        }
    }
}

fn bounds(programme: &Programme) -> [Timestamp; 2] {
    [programme.period.start, programme.period.end]
}
