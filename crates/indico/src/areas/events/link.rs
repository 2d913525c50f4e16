//! Finds the event in any link that Indico has ever handed out.

use indico_model::ids::EventId;
use indico_model::{Error, Result};
use url::Url;

use crate::http::{Client, Route, decoded};

/// Redirects a shortcut, an old id or an id to the event's page.
pub const FOLLOW_LINK: Route = Route::get("e/{shortcut}");
/// The exports whose address goes on with an event's id.
pub(crate) const EXPORT_KINDS: [&str; 4] = ["event", "timetable", "note", "attachments"];

/// The event that a link on this site points to; `None` if it points to none.
pub async fn in_link(client: &Client, link: &Url) -> Result<Option<EventId>> {
    let Some(name) = client.site().path_of(link).and_then(|path| name_in(path, link)) else { return Ok(None) };
    if let Some(event) = as_id(&name) {
        return Ok(Some(event));
    }
    let followed = client.read(FOLLOW_LINK.at(&[&name])).redirect().await;
    let unknown = || Error::not_found(format!("No event has the shortcut or old id {name:?}."));
    let path = followed.map_err(|error| error.or_missing(unknown()))?;
    path.and_then(|path| as_id(path.strip_prefix("event/")?.split('/').next()?)).map(Some).ok_or_else(unknown)
}

/// An id, an old id or a shortcut.
pub(crate) fn name_in(path: &str, link: &Url) -> Option<String> {
    let name = match path.split_once('/') {
        Some(("e", shortcut)) => shortcut.trim_end_matches('/'),
        Some(("event", rest)) => rest.split('/').next()?,
        Some(("export", rest)) => in_export(rest)?,
        _ => "",
    };
    let from_query = || link.query_pairs().find(|(key, _)| key == "confId").map(|(_, id)| id.into_owned());
    if name.is_empty() { from_query() } else { Some(decoded(name)) }
}

/// The id in `event/7.json` or `note/7/session/2.json`.
fn in_export(path: &str) -> Option<&str> {
    let (kind, rest) = path.split_once('/')?;
    let id = rest.split(['/', '.']).next()?;
    (EXPORT_KINDS.contains(&kind) && as_id(id).is_some()).then_some(id)
}

/// Digits with a leading zero are an old id, which Indico maps to another number.
fn as_id(name: &str) -> Option<EventId> {
    name.parse::<i32>().ok().and_then(|id| u32::try_from(id).ok()).filter(|id| id.to_string() == name).map(EventId)
}
