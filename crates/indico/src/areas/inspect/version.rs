//! Which release of Indico a site runs.

use indico_model::Result;

use crate::http::{Client, Route};

/// Any page would do, as all have the version in their footer; this one is light.
pub const VERSION: Route = Route::get("search/");

/// Such as `3.3.14`, unless the site's theme hides it.
pub async fn version(client: &Client) -> Result<Option<String>> {
    let page = client.as_visitor().read(VERSION.at(&[])).page().await?;
    let version = page.split_once("<span class=\"version\">").and_then(|(_, rest)| rest.split('<').next());
    Ok(version.map(|version| version.trim().trim_start_matches('v').to_owned()))
}
