//! Publishing an event's programme, and deleting the event.

use indico_model::Result;
use indico_model::ids::EventId;
use serde::de::IgnoredAny;

use super::{Event, READ};
use crate::http::{Client, Route, Verb, confirm, is_gone};

const PUBLISHED_PATH: &str = "event/{event}/manage/contributions/published";
const IS_PUBLISHED: Route = Route::get(PUBLISHED_PATH);
const UNPUBLISH: Route = Route::new(Verb::Delete, PUBLISHED_PATH);
pub const PUBLISH: Route = Route::new(Verb::Put, PUBLISHED_PATH).also(&[IS_PUBLISHED, UNPUBLISH]);
pub const DELETE: Route = Route::new(Verb::Post, "event/{event}/manage/delete").also(&[READ]);

/// For managers only.
pub async fn is_published(client: &Client, event: EventId) -> Result<bool> {
    client.read(IS_PUBLISHED.at(&[&event])).json().await
}

pub async fn set_published(client: &Client, event: EventId, published: bool) -> Result<()> {
    let (route, action) =
        if published { (PUBLISH, "publishing the programme") } else { (UNPUBLISH, "hiding the programme") };
    let sent = client.old_writer().write(route.at(&[&event]), action).done().await;
    confirm(sent, async { Ok((is_published(client, event).await? == published).then_some(())) }).await
}

pub async fn delete(client: &Client, event: EventId) -> Result<()> {
    let sent =
        client.old_writer().write(DELETE.at(&[&event]), format!("deleting event {event}")).json::<IgnoredAny>().await;
    confirm(sent, is_gone(Event::read(client, event))).await
}
