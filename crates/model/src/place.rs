//! Where something takes place.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// As input, a part that is left out stays as it is, and an empty one is cleared.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    pub venue_name: Option<String>,
    pub room_name: Option<String>,
    pub address: Option<String>,
}

impl Place {
    pub fn is_given(&self) -> bool {
        *self != Self::default()
    }
}
