//! The affiliations that a site has predefined.

use indico_model::Result;
use serde::Deserialize;

use crate::http::{Client, Route};

pub const SEARCH: Route = Route::get("api/affiliations/");

#[derive(Debug, Clone, Deserialize)]
pub struct Affiliation {
    pub id: u64,
    pub name: String,
}

/// Those whose name resembles `name`. Indico's search minds accents.
pub async fn search(client: &Client, name: &str) -> Result<Vec<Affiliation>> {
    client.read(SEARCH.at(&[]).query("q", name)).json().await
}
