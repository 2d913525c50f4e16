//! Whether events are locked. No export or form shows it, but Indico then refuses a POST.

use futures::{StreamExt, TryStreamExt};
use indico_model::Result;
use indico_model::ids::EventId;
use serde::de::IgnoredAny;

use crate::http::{Client, REQUESTS_PER_TOKEN, Route, Verb};

/// A small one that stores nothing.
pub const ASK_UNLOCKED: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/api/persons/email/metadata");

/// It leaves one of the token's turns free, so that reads beside it do not queue behind all of these.
pub async fn require_unlocked(client: &Client, events: &[EventId]) -> Result<()> {
    let mut asks = Vec::new();
    for event in events {
        asks.push(async move {
            let answer = client.read(ASK_UNLOCKED.at(&[event])).json::<IgnoredAny>().await;
            answer.map(drop).map_err(|error| error.about(format_args!("Event {event}")))
        });
    }
    futures::stream::iter(asks).buffer_unordered(REQUESTS_PER_TOKEN - 1).try_collect().await
}
