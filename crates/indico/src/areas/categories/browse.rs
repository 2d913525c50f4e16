//! Finding categories, by title or by parent.

use indico_model::Result;
use indico_model::ids::CategoryId;
use serde::Deserialize;

use super::{Category, READ};
use crate::http::{Client, Route};
use crate::search::indexed_words;

pub const FIND: Route = Route::get("category/search");

#[derive(Deserialize)]
pub struct Listed {
    #[serde(flatten)]
    pub category: Category,
    pub can_access: bool,
    pub deep_event_count: u64,
    pub deep_category_count: u64,
    path: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    title: String,
}

impl Listed {
    /// The titles from the root down to this category.
    pub fn path(&self) -> impl Iterator<Item = &str> {
        self.path.iter().map(|step| step.title.as_str())
    }

    pub fn url(&self, client: &Client) -> String {
        client.link(format_args!("category/{}/", self.category.id))
    }
}

/// A category and its direct children.
#[derive(Deserialize)]
pub struct Family {
    pub category: Listed,
    pub subcategories: Vec<Listed>,
}

impl Family {
    pub async fn read(client: &Client, parent: CategoryId) -> Result<Self> {
        client.read(READ.at(&[&parent])).json().await.map_err(|error| super::explain(error, parent))
    }
}

/// Indico gives the best ten, and counts the rest.
#[derive(Deserialize)]
pub struct Found {
    pub categories: Vec<Listed>,
    pub total_count: usize,
}

pub async fn find(client: &Client, query: &str) -> Result<Found> {
    client.read(FIND.at(&[]).query("q", indexed_words(query)?.join(" "))).json().await
}
