//! Taking a plan back: what is kept of it, and the draft that leads from the present programme to the old slots.

mod identify;
mod take_back;
mod trail;

use indico_model::ids::{ContributionId, SessionId};

pub use identify::Creation;
pub use trail::{Trail, Who};

use self::trail::SessionName;
use crate::{Key, Plan};

/// All that is known of a plan that was carried out, wholly or in part.
#[derive(Debug, Clone, Default)]
pub struct Past {
    /// The plan's own, and then those of undos that were cut short.
    pub trails: Vec<Trail>,
    pub creations: Vec<Creation>,
    /// The contributions that it made and that are still there.
    pub contributions: Vec<ContributionId>,
    /// The same for sessions.
    pub sessions: Vec<SessionId>,
}

impl Past {
    /// The contributions that a programme must have, if they still exist, for the plan to be taken back.
    pub fn needed_contributions(&self) -> impl Iterator<Item = ContributionId> {
        let passing = self.trails.iter().flat_map(|trail| &trail.passages).filter_map(|passage| match passage.who {
            Who::Contribution(id) => Some(id),
            _ => None,
        });
        passing.chain(self.contributions.iter().copied())
    }

    /// The same for sessions.
    pub fn needed_sessions(&self) -> impl Iterator<Item = SessionId> {
        let passages = self.trails.iter().flat_map(|trail| &trail.passages);
        let first = passages.filter_map(|passage| match passage.slots.first()?.session {
            Some(SessionName::Id(id)) => Some(id),
            _ => None,
        });
        first.chain(self.sessions.iter().copied())
    }
}

impl Plan {
    /// The new blocks that no undo can remove: Indico deletes a meeting's session along with its last block.
    pub fn lasting_blocks(&self) -> Vec<Key> {
        let (before, after) = (&self.before, &self.after);
        let bare = before.sessions().filter(|(session, _)| before.blocks_of(*session).next().is_none());
        bare.filter(|_| !before.is_conference).filter_map(|(session, _)| after.blocks_of(session).next()).collect()
    }

    /// Whether it gives a meeting's contribution a slot, which only the event's managers can take away again.
    pub fn schedules_for_good(&self) -> bool {
        let is_scheduled = |(key, old): (Key, &crate::Activity)| old.start.is_none() && self.after[key].start.is_some();
        !self.before.is_conference && !self.before.manages_event && self.before.activities().any(is_scheduled)
    }
}
