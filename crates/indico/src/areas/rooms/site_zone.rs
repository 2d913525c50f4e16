//! The timezone that all bookings are in.

use indico_model::time::Zone;
use indico_model::{Error, Result};

use crate::html::json_after;
use crate::http::{Client, Route};

/// The form for a new event is the one place that names the site's timezone to every user.
pub const SITE_ZONE: Route = Route::get("event/create/meeting");

/// It has only our tables, which do for naming it and for today's date. To convert times, align it with the site.
pub async fn site_zone(client: &Client) -> Result<Zone> {
    client.require_token()?;
    let page = client.read(SITE_ZONE.at(&[])).page().await?;
    json_after::<String>(&page, "serverDefaultTimezone:")
        .map(|name| Zone::named_by_site(&name))
        .ok_or_else(|| Error::unsupported("This Indico does not show its timezone, which room bookings are in."))
}
