//! What a draft comes to: the programme before and after, whichever routes lead there.

use std::collections::{BTreeMap, BTreeSet};

use indico_model::people::StoredPerson;
use indico_model::time::Timestamp;
use indico_model::{Changes, Warning};
use serde_json::json;

use crate::{Activity, Details, Key, Programme, Step, Subcontribution, checks};

#[derive(Debug, Clone)]
pub struct Plan {
    pub before: Programme,
    pub after: Programme,
    /// What ceases to exist. It has no slot in `after`.
    pub deleted: BTreeSet<Key>,
    pub steps: Vec<Step>,
    pub(crate) details: BTreeMap<Key, Details>,
    /// What planning found worth saying. [`Self::warnings`] has them too.
    pub remarks: Vec<String>,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// What is written besides times: all that is known of a new activity, or what changes in an old one.
    pub fn details(&self, key: Key) -> Details {
        self.details.get(&key).cloned().unwrap_or_default()
    }

    /// What the plan does besides what was asked, and the overlaps that it brings about.
    /// `after` is the plan's own, or the same with the ids that Indico gave.
    pub fn warnings(&self, after: &Programme) -> Vec<Warning> {
        let before = &self.before;
        let mut warnings = self.remarks.clone();
        if before.period != after.period {
            warnings.push(format!("The event is extended: it runs from {}.", after.times(after.period)));
        }
        for (key, old) in before.activities() {
            if let Some(session) = old.session.filter(|_| old.session != self.after[key].session) {
                warnings.push(format!("The {} leaves session {:?}.", after.name(key), before[session].title));
            }
        }
        warnings.into_iter().map(Warning::from).chain(checks::new_overlaps(before, after)).collect()
    }

    /// Whether the event and all other activities keep their times.
    pub fn moves_only(&self, key: Key) -> bool {
        let mut others = self.before.scheduled().filter(|(other, ..)| *other != key);
        self.before.period == self.after.period
            && others.all(|(other, _, period)| self.after[other].period() == Some(period))
    }

    /// Of the activities other than `key`: the new starts of those that move on their own account, in order, and the
    /// blocks that grow.
    pub fn others_moved(&self, key: Key) -> (Vec<(Timestamp, Key)>, Vec<Key>) {
        let (before, after, mut moved, mut grown) = (&self.before, &self.after, Vec::new(), Vec::new());
        let has_grown = |block: Key| after[block].length != before[block].length && block != key;
        for (other, old, period) in before.scheduled().filter(|(other, ..)| *other != key) {
            let Some(now) = after[other].period().filter(|now| *now != period) else { continue };
            let is_carried =
                old.parent.is_some_and(|block| after[block].start != before[block].start && !has_grown(block));
            if has_grown(other) {
                grown.push(other);
            } else if !is_carried {
                moved.push((now.start, other));
            }
        }
        moved.sort();
        (moved, grown)
    }

    /// The old and new time, length and place in the timetable. `after` is as for [`Self::warnings`].
    pub fn slot_changes(&self, key: Key, after: &Programme) -> Changes {
        let old = self.before.known(key);
        let knows_length = old.is_none_or(|old| !old.has_unknown_length());
        let slot = |programme: &Programme| {
            let activity = &programme[key];
            json!({
                "start": activity.start.map(|start| after.zone.local(start)),
                "duration_minutes": knows_length.then(|| activity.length.as_mins()),
                "session_id": activity.session.and_then(|session| programme[session].id),
                "session_block_id": activity.parent.and_then(|block| programme[block].block_id),
                "entry_id": activity.entry_id,
            })
        };
        match old {
            Some(_) => Changes::between(&slot(&self.before), &slot(after)),
            None => Changes::creating(slot(after)),
        }
    }

    /// The old and new names of an activity's session, room, track and type, and its board.
    pub fn label_changes(&self, key: Key) -> Changes {
        let labels = |programme: &Programme| {
            programme.known(key).map_or(json!({}), |Activity { session, labels, .. }| {
                let session = session.map_or("", |session| &programme[session].title);
                json!({"session": session, "room_name": programme.room_of(key), "track": labels.track, "type": labels.kind, "board_number": labels.board_number})
            })
        };
        Changes::between(&labels(&self.before), &labels(&self.after))
    }

    /// The old and new values of the subcontribution at this place in a contribution's list.
    pub fn subcontribution_changes(&self, contribution: Key, position: usize) -> Changes {
        let values = |programme: &Programme| {
            let found = programme.known(contribution).and_then(|it| it.subcontributions.get(position));
            found.map_or(json!({}), |Subcontribution { title, length, people, description, .. }| {
                let persons: Vec<_> = people.iter().map(StoredPerson::name).collect();
                json!({"title": title, "duration_minutes": length.as_mins(), "description": description, "persons": persons})
            })
        };
        Changes::between(&values(&self.before), &values(&self.after))
    }
}
