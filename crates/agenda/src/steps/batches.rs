//! Which steps Indico can take at the same time.
//!
//! Two requests collide if both stretch the same block or the event, or both bring the same new person into the
//! event. Creations that do neither are independent.

use std::collections::{HashMap, HashSet};

use indico_model::EntryKind;
use indico_model::text::fold;

use super::State;
use crate::{Activity, Key, Plan, Step};

/// Steps of one class need nothing of each other.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Session,
    Block { has_room: bool },
    Content,
    Unscheduled,
    Track,
}

impl Plan {
    /// The steps in batches. A batch needs those before it, and its own steps may run side by side.
    pub fn batches(&self) -> Vec<Vec<&Step>> {
        let mut state = self.start();
        let is_break = |key: &Key| self.after[*key].kind == EntryKind::Break;
        let last_break = self.steps.iter().filter_map(Step::key).rfind(is_break);
        // Indico does not tell a new unscheduled contribution's id, which is then found by its title.
        let mut titles = HashSet::new();
        let classify = |step| {
            let class = match step {
                &Step::CreateUnscheduled(key) => titles.insert(&self.after[key].title).then_some(Class::Unscheduled),
                _ => self.class(step, &state, last_break),
            };
            state.take(step);
            (class, step)
        };
        let steps: Vec<_> = self.steps.iter().map(classify).collect();
        // The first batch that may name each person.
        let known = self.before.activities().flat_map(|(_, activity)| identities(activity));
        let mut usable: HashMap<String, usize> = known.map(|person| (person, 0)).collect();
        let mut batches: Vec<Vec<&Step>> = Vec::new();
        for run in steps.chunk_by(|(one, _), (other, _)| one.is_some() && one == other) {
            let first = batches.len();
            for (class, step) in run {
                let named =
                    || step.key().filter(|_| class.is_some()).into_iter().flat_map(|key| identities(&self.after[key]));
                let batch = named().filter_map(|person| usable.get(&person).copied()).fold(first, usize::max);
                named().for_each(|person| _ = usable.entry(person).or_insert(batch + 1));
                match batches.get_mut(batch) {
                    Some(steps) => steps.push(step),
                    None => batches.push(vec![step]),
                }
            }
        }
        batches
    }

    /// Breaks go one after another, as each takes its colour from those before it. The last can go with the
    /// contributions.
    fn class(&self, step: &Step, state: &State, last_break: Option<Key>) -> Option<Class> {
        match *step {
            Step::CreateSession(_) => Some(Class::Session),
            Step::SetTrack(_) => Some(Class::Track),
            Step::Create { key, period, parent } if state.has_room(parent, period) => match &self.after[key] {
                block if block.is_block() => Some(Class::Block { has_room: block.room.is_some() }),
                activity => (activity.is_contribution() || Some(key) == last_break).then_some(Class::Content),
            },
            _ => None,
        }
    }
}

/// An email or, for someone without one, a name.
fn identities(activity: &Activity) -> impl Iterator<Item = String> {
    activity.people.iter().map(|person| person.known_email().map_or_else(|| fold(&person.name()), str::to_owned))
}
