//! Whether an event's programme is published or a draft.

use indico_model::ids::EventId;
use indico_model::{Changes, Result};
use serde::{Deserialize, Serialize};

use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing};

const PUBLISHED_PATH: &str = "event/{event}/manage/contributions/published";
pub const IS_PUBLISHED: Route = Route::get(PUBLISHED_PATH);
const UNPUBLISH: Route = Route::new(Verb::Delete, PUBLISHED_PATH);
pub const PUBLISH: Route = Route::new(Verb::Put, PUBLISHED_PATH).also(&[IS_PUBLISHED, UNPUBLISH]);

/// For managers only.
pub async fn is_published(client: &Client, event: EventId) -> Result<bool> {
    client.read(IS_PUBLISHED.at(&[&event])).json().await
}

/// For a programme that is the other way.
pub async fn set_published(writer: &Writer, event: EventId, published: bool) -> Result<()> {
    let (route, action) =
        if published { (PUBLISH, "publishing the programme") } else { (UNPUBLISH, "hiding the programme") };
    let sent = writer.recording(&PublicationSet { event, published }).write(route.at(&[&event]), action).done().await;
    confirm(sent, async { Ok((is_published(writer, event).await? == published).then_some(())) }).await
}

#[derive(Serialize, Deserialize)]
pub struct PublicationSet {
    event: EventId,
    published: bool,
}

impl Record for PublicationSet {
    const KIND: &'static str = "publication_set";
    const ROUTES: Route = PUBLISH;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let Self { event, published } = self;
        if is_published(&undoing.client, event).await? != published {
            return Ok(Reversal::default());
        }
        let mut changes = Changes::default();
        changes.note("published", published, !published);
        let changes = vec![(format!("event {event}"), changes)];
        let opening = (!published).then(|| format!("All who may open event {event} see its programme again."));
        Ok(Reversal::new(changes, async move |writer| set_published(&writer, event, !published).await).opening(opening))
    }
}
