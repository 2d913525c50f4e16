//! The managers' list of sessions.

use indico_model::ids::EventId;
use indico_model::{Error, ProtectionMode, Result};
use scraper::ElementRef;

use super::Session;
use crate::html::{first, has, select, text_of};
use crate::http::{Client, Route};

pub const LIST: Route = Route::get("event/{event}/manage/sessions/");

/// Every session, also those without a block. For managers only.
pub async fn list(client: &Client, event: EventId) -> Result<Vec<Session>> {
    let page = client.read(LIST.at(&[&event])).document().await?;
    let sessions = select(page.root_element(), "tr.session-row").into_iter().map(in_row).collect::<Option<_>>();
    sessions.ok_or_else(|| Error::unsupported("This Indico's list of sessions has a layout that we do not know."))
}

fn in_row(row: ElementRef) -> Option<Session> {
    let protection = match (has(row, ".icon-protection-self"), has(row, ".icon-protection-public")) {
        (true, _) => ProtectionMode::Protected,
        (_, true) => ProtectionMode::Public,
        _ => ProtectionMode::Inheriting,
    };
    let id = first(row, "input[name=session_id]")?.attr("value")?.parse().ok()?;
    let mut cells = select(row, "td[data-searchable]").into_iter().map(text_of);
    let type_id = first(row, "[data-selected-item-id]").and_then(|it| it.attr("data-selected-item-id"));
    let type_id = type_id.and_then(|id| id.parse().ok());
    Some(Session { id, type_id, title: cells.next()?, code: cells.next().unwrap_or_default(), protection })
}
