//! Finding categories by title.

use indico_model::Result;
use serde::Deserialize;

use super::Category;
use crate::http::{Client, Route};
use crate::search::indexed_words;

pub const FIND: Route = Route::get("category/search");

/// Indico gives the best ten, and counts the rest.
#[derive(Deserialize)]
pub struct Matches {
    pub categories: Vec<Category>,
    pub total_count: usize,
}

pub async fn find(client: &Client, query: &str) -> Result<Matches> {
    client.read(FIND.at(&[]).query("q", indexed_words(query)?.join(" "))).json().await
}
