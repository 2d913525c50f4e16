//! Whether Indico would take a change of an event.

use indico_model::{Error, Result};
use serde::de::IgnoredAny;

use super::Event;
use crate::http::{Client, Route, Verb};

/// No export or form shows that an event is locked, but Indico then refuses a POST. This small one stores nothing.
pub const ASK_EDITABLE: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/api/persons/email/metadata");

pub async fn require_editable(client: &Client, event: &Event) -> Result<()> {
    if !event.can_manage {
        return Err(Error::forbidden("The token's user does not manage it. Ask a manager for the right."));
    }
    client.read(ASK_EDITABLE.at(&[&event.id])).json::<IgnoredAny>().await.map(drop)
}
