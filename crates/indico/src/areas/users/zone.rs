//! The timezone that Indico takes the caller to be in.

use indico_model::Result;
use indico_model::time::Zone;
use scraper::Html;

use crate::html::{first, text_of};
use crate::http::{Client, Route};

/// A light page that every site shows to everyone. Its timezone selector names the profile's zone and the site's.
pub const USUAL_ZONE: Route = Route::get("search/");

/// The profile's, else the site's. `None` if the page names no zone that we know.
pub async fn usual_zone(client: &Client) -> Result<Option<Zone>> {
    let page = match client.if_entitled(client.as_browser().read(USUAL_ZONE.at(&[])).page()).await? {
        Some(page) => page,
        None => client.as_visitor().read(USUAL_ZONE.at(&[])).page().await?,
    };
    let page = Html::parse_document(&page);
    let root = page.root_element();
    let profiles = first(root, "[data-user-tz]").and_then(|choice| choice.attr("data-user-tz")?.parse().ok());
    Ok(profiles.or_else(|| text_of(first(root, "#tz-selector-link")?).parse().ok()))
}
