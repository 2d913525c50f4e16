use indico::access::Protectable;
use indico_model::ids::{CategoryId, EventId};
use indico_model::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::common::owner::Within;

// The ids of something that has an access list. Tools flatten it into parameters and results.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct ProtectableIds {
    /// Alone, or with session_id or contribution_id.
    event_id: Option<EventId>,
    #[serde(flatten)]
    within: Within,
    /// In place of event_id.
    category_id: Option<CategoryId>,
}

impl ProtectableIds {
    /// `None` if no id is given.
    pub fn if_any(self) -> Result<Option<Protectable>> {
        match (self.event_id, self.category_id) {
            (Some(_), Some(_)) => Err(Error::invalid_input("Give event_id or category_id, not both.")),
            (Some(event), None) => Ok(Some(Protectable::InEvent(self.within.owner(event)?))),
            (None, _) if self.within.is_given() => {
                Err(Error::invalid_input("session_id and contribution_id need their event_id."))
            }
            (None, category) => Ok(category.map(Protectable::Category)),
        }
    }

    pub fn required(self) -> Result<Protectable> {
        self.if_any()?.ok_or_else(|| Error::invalid_input("Give event_id or category_id."))
    }
}
