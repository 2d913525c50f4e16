use indico::access::Guarded;
use indico_model::ids::{CategoryId, EventId};
use indico_model::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::owner::Within;

// The ids of something that has an access list. Tools flatten it into parameters and results.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct GuardedIds {
    /// Alone, or with session_id or contribution_id.
    event_id: Option<EventId>,
    #[serde(flatten)]
    within: Within,
    /// In place of event_id.
    category_id: Option<CategoryId>,
}

impl GuardedIds {
    /// `None` if no id is given.
    pub fn if_any(self) -> Result<Option<Guarded>> {
        match (self.event_id, self.category_id) {
            (Some(_), Some(_)) => Err(Error::invalid_input("Give event_id or category_id, not both.")),
            (Some(event), None) => Ok(Some(Guarded::InEvent(self.within.owner(event)?))),
            (None, _) if self.within.is_given() => {
                Err(Error::invalid_input("session_id and contribution_id need their event_id."))
            }
            (None, category) => Ok(category.map(Guarded::Category)),
        }
    }

    pub fn required(self) -> Result<Guarded> {
        self.if_any()?.ok_or_else(|| Error::invalid_input("Give event_id or category_id."))
    }
}
