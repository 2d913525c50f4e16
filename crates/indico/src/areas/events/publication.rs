//! Whether an event's programme is published or a draft.

use indico_model::Result;
use indico_model::ids::EventId;

use crate::http::{Client, Route, Verb, Writer, confirm};

const PUBLISHED_PATH: &str = "event/{event}/manage/contributions/published";
const IS_PUBLISHED: Route = Route::get(PUBLISHED_PATH);
const UNPUBLISH: Route = Route::new(Verb::Delete, PUBLISHED_PATH);
pub const PUBLISH: Route = Route::new(Verb::Put, PUBLISHED_PATH).also(&[IS_PUBLISHED, UNPUBLISH]);

/// For managers only.
pub async fn is_published(client: &Client, event: EventId) -> Result<bool> {
    client.read(IS_PUBLISHED.at(&[&event])).json().await
}

pub async fn set_published(writer: &Writer, event: EventId, published: bool) -> Result<()> {
    let (route, action) =
        if published { (PUBLISH, "publishing the programme") } else { (UNPUBLISH, "hiding the programme") };
    let sent = writer.write(route.at(&[&event]), action).done().await;
    confirm(sent, async { Ok((is_published(writer, event).await? == published).then_some(())) }).await
}
