//! Categories: the folders that events are listed in.

mod create;
mod info;
mod link;
mod title_search;

use indico_model::ids::CategoryId;
use serde::{Deserialize, Deserializer};

pub use create::{CREATE, DELETE, NewCategory, child_titled, delete};
pub use info::{CategoryInfo, READ, require_creation_right};
pub use link::in_link;
pub(crate) use link::name_in;
pub use title_search::{FIND, find};

use crate::http::Client;

#[derive(Debug, Clone, Deserialize)]
pub struct Category {
    pub id: CategoryId,
    pub title: String,
    /// By its own setting or a parent's.
    pub is_protected: bool,
    pub can_access: bool,
    #[serde(deserialize_with = "null_as_false")]
    pub can_create_events: bool,
    #[serde(deserialize_with = "null_as_false")]
    pub can_manage: bool,
    pub deep_event_count: u64,
    pub deep_category_count: u64,
    /// From the root down to this category.
    pub path: Vec<PathStep>,
}

/// A visitor's right is null where any user has it.
fn null_as_false<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(false))
}

#[derive(Debug, Clone, Deserialize)]
pub struct PathStep {
    pub id: CategoryId,
    pub title: String,
}

impl Category {
    /// `None` for the root.
    pub fn parent(&self) -> Option<CategoryId> {
        self.path.iter().nth_back(1).map(|step| step.id)
    }
}

/// The address of a category's page.
pub fn url(client: &Client, category: CategoryId) -> String {
    client.link(format_args!("category/{category}/"))
}
