//! Finds the category in a link.

use indico_model::ids::CategoryId;
use indico_model::{Error, Result};
use url::Url;

use crate::http::{Client, Route};

/// Redirects an id from before Indico 2, such as `1l23`.
const FOLLOW_OLD_ID: Route = Route::get("category/{category}/");

/// `None` if the link points to no category. The home page is the root's.
pub async fn in_link(client: &Client, link: &Url) -> Result<Option<CategoryId>> {
    let Some(path) = client.site().path_of(link) else { return Ok(None) };
    let Some(name) = name_in(path, link) else { return Ok(path.is_empty().then_some(CategoryId(0))) };
    if let Ok(category) = name.parse() {
        return Ok(Some(category));
    }
    let unknown = || Error::not_found(format!("No category has the old id {name:?}."));
    let path = client.read(FOLLOW_OLD_ID.at(&[&name])).redirect().await.map_err(|error| error.or_missing(unknown()))?;
    path.and_then(|path| name_in(&path, link)?.parse().ok()).map(Some).ok_or_else(unknown)
}

/// An id or an old id. `path` is below the site's address.
pub(crate) fn name_in(path: &str, link: &Url) -> Option<String> {
    let name = match path.split('/').collect::<Vec<_>>()[..] {
        ["category" | "categ" | "c", name, ..] => name.to_owned(),
        ["export", "categ", file] => file.split('.').next()?.to_owned(),
        ["categoryDisplay.py"] => link.query_pairs().find(|(key, _)| key == "categId")?.1.into_owned(),
        _ => return None,
    };
    name.splitn(2, 'l').all(|number| number.parse::<u32>().is_ok()).then_some(name)
}
