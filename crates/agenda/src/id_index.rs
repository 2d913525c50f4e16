//! What each id names, for the many items of an agenda.

use std::collections::HashMap;

use indico_model::ids::{ContributionId, EntryId, SubcontributionId};

use crate::{Item, Key, Programme};

pub struct IdIndex {
    pub contributions: HashMap<ContributionId, Key>,
    pub entries: HashMap<EntryId, Key>,
    pub parts: HashMap<SubcontributionId, (Key, usize)>,
}

impl IdIndex {
    pub fn of(programme: &Programme) -> Self {
        Self {
            contributions: programme.activities().filter_map(|(key, it)| Some((it.contribution_id?, key))).collect(),
            entries: programme.activities().filter_map(|(key, it)| Some((it.entry_id?, key))).collect(),
            parts: programme.parts().filter_map(|(at, part)| Some((part.id?, at))).collect(),
        }
    }

    /// The activity that an item names, and the place of its subcontribution.
    pub fn find(&self, item: &Item) -> Option<(Key, Option<usize>)> {
        match (item.subcontribution_id, item.contribution_id, item.entry_id) {
            (Some(id), ..) => self.parts.get(&id).map(|(key, position)| (*key, Some(*position))),
            (_, Some(id), _) => self.contributions.get(&id).map(|key| (*key, None)),
            (.., id) => self.entries.get(&id?).map(|key| (*key, None)),
        }
    }
}
