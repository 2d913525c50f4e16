//! Categories: the folders that events are listed in.

mod browse;

use serde::Deserialize;

pub use browse::{FIND, Family, Listed, find};

use crate::http::{Client, Route};
use indico_model::ids::CategoryId;
use indico_model::{Code, Error, Result};

pub const READ: Route = Route::get("category/{category}/info");

#[derive(Debug, Clone, Deserialize)]
pub struct Category {
    pub id: CategoryId,
    pub title: String,
    /// By its own setting or a parent's.
    pub is_protected: bool,
    pub can_create_events: bool,
}

impl Category {
    pub async fn read(client: &Client, category: CategoryId) -> Result<Self> {
        Ok(Family::read(client, category).await?.category.category)
    }

    pub fn require_creation_right(&self) -> Result<()> {
        if self.can_create_events {
            return Ok(());
        }
        Err(Error::forbidden(format!(
            "The token's user may not create events in category {} ({:?}). list_categories shows where they may.",
            self.id, self.title
        )))
    }
}

fn explain(error: Error, category: CategoryId) -> Error {
    match error.code {
        Code::NotFound => {
            Error::not_found(format!("There is no category {category}. Find its id with list_categories."))
        }
        _ => error.about(format_args!("Category {category}")),
    }
}
