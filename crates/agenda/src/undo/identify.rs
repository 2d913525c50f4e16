//! Finds what a past plan named and made in the present programme.

use std::collections::{BTreeMap, BTreeSet};

use indico_model::ids::SessionId;
use indico_model::text::fold;
use indico_model::{EntryKind, Error, Result};
use serde::{Deserialize, Serialize};

use super::Past;
use super::trail::{Passage, SessionName, Slot, Who};
use crate::{Key, Plan, Programme, SessionKey};

/// A request for a new activity. It is part of stored records.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Creation {
    number: usize,
    kind: EntryKind,
    title: String,
    room: Option<String>,
    /// Whether it is a contribution that gets its slot by a second request.
    is_unscheduled: bool,
    /// `None` until Indico has answered.
    id: Option<Who>,
}

impl Creation {
    pub fn without_slot(self) -> Self {
        Self { is_unscheduled: true, ..self }
    }

    pub fn answered(self, id: Who) -> Self {
        Self { id: Some(id), ..self }
    }
}

impl Plan {
    /// `None` for a placeholder, which its title gives away.
    pub fn creation(&self, key: Key) -> Option<Creation> {
        let activity =
            Some(&self.after[key]).filter(|activity| activity.start.is_some() || activity.is_contribution())?;
        let (kind, title, room) = (activity.kind, activity.title.clone(), activity.room.clone());
        Some(Creation { number: key.number(), kind, title, room, is_unscheduled: false, id: None })
    }
}

pub(super) struct PastKeys<'a> {
    programme: &'a Programme,
    past: &'a Past,
    keys: BTreeMap<Who, Key>,
    passages: BTreeMap<Who, Vec<&'a Passage>>,
}

impl<'a> PastKeys<'a> {
    pub fn new(programme: &'a Programme, past: &'a Past) -> Result<Self> {
        let mut keys: BTreeMap<_, _> = programme.activities().map(|(key, _)| (Who::of(programme, key), key)).collect();
        for creation in &past.creations {
            let key = creation.id.and_then(|id| keys.get(&id).copied());
            keys.extend(key.map(|key| (Who::New(creation.number), key)));
        }
        let mut passages = BTreeMap::<_, Vec<_>>::new();
        for passage in past.trails.iter().flat_map(|trail| &trail.passages) {
            passages.entry(passage.who).or_default().push(passage);
        }
        let mut names = Self { programme, past, keys, passages };
        names.find_unanswered()?;
        Ok(names)
    }

    /// The requests that were under way when the call died.
    fn find_unanswered(&mut self) -> Result<()> {
        let unanswered = || self.past.creations.iter().filter(|creation| creation.id.is_none());
        let mut taken: BTreeSet<_> = self.made().into_iter().flatten().collect();
        for creation in unanswered() {
            let found = self.lookalike(creation, &taken);
            self.keys.extend(found.map(|key| (Who::New(creation.number), key)));
            taken.extend(found);
        }
        let contributions = self.past.contributions.iter().filter_map(|id| self.key(Who::Contribution(*id)));
        let twins = unanswered().filter_map(|creation| self.lookalike(creation, &taken));
        match twins.chain(contributions).find(|key| !taken.contains(key)) {
            Some(doubtful) => Err(Error::conflict(format!(
                "Whether this change made the {} cannot be told, as its call ended before Indico answered.",
                self.programme.describe(doubtful)
            ))),
            None => Ok(()),
        }
    }

    fn lookalike(&self, creation: &Creation, taken: &BTreeSet<Key>) -> Option<Key> {
        let (programme, title) = (self.programme, fold(&creation.title));
        let newest = self.past.trails.first()?.newest_entry;
        let planned = self.slots(Who::New(creation.number)).concat();
        let found = programme.activities().find(|(key, activity)| {
            activity.kind == creation.kind
                && fold(&activity.title) == title
                && !taken.contains(key)
                && creation.room.as_ref().is_none_or(|room| programme.is_in_room(*key, room))
                && activity.contribution_id.is_none_or(|id| self.past.contributions.contains(&id))
                && (creation.is_unscheduled || activity.entry_id > newest)
                && planned.contains(&Slot::of(programme, *key))
        });
        found.map(|(key, _)| key)
    }

    pub fn key(&self, who: Who) -> Option<Key> {
        self.keys.get(&who).copied()
    }

    /// For each creation, what is there of it.
    pub fn made(&self) -> Vec<Option<Key>> {
        self.past.creations.iter().map(|creation| self.key(Who::New(creation.number))).collect()
    }

    /// Each activity that a trail has, with its first passage.
    pub fn passing(&self) -> impl Iterator<Item = &'a Passage> {
        self.passages.values().filter_map(|passages| passages.first().copied())
    }

    /// An activity's slots in each trail, with the ids that are known by now.
    pub fn slots(&self, who: Who) -> Vec<Vec<Slot>> {
        let with_ids = |slot: &Slot| Slot {
            block: slot.block.map(|block| self.key(block).map_or(block, |key| Who::of(self.programme, key))),
            session: slot.session.as_ref().map(|session| self.with_id(session)),
            ..*slot
        };
        self.passages
            .get(&who)
            .into_iter()
            .flatten()
            .map(|passage| passage.slots.iter().map(with_ids).collect())
            .collect()
    }

    fn with_id(&self, session: &SessionName) -> SessionName {
        let SessionName::New(title) = session else { return session.clone() };
        let has_title = |id: &&SessionId| {
            self.programme.session(**id).is_ok_and(|it| fold(&self.programme[it].title) == fold(title))
        };
        self.past.sessions.iter().find(has_title).map_or_else(|| session.clone(), |id| SessionName::Id(*id))
    }

    pub fn session(&self, session: &SessionName) -> Option<SessionKey> {
        match session {
            SessionName::Id(id) => self.programme.session(*id).ok(),
            SessionName::New(_) => None,
        }
    }
}
