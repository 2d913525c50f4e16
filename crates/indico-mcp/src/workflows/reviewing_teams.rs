//! Any role in an event lets its holder read it, and so does a place on a reviewing team.

use std::fmt::Display;

use indico::events::{self, Event};
use indico::{Client, Route};
use indico_model::ids::EventId;
use indico_model::text::comma_list;

pub const ROUTES: Route = events::READ;

/// Says so of those who are `joining`, unless the event is public.
pub async fn warn_of_access(client: &Client, event: EventId, joining: &[impl Display]) {
    if !joining.is_empty() && Event::read(client, event).await.ok().is_none_or(|header| header.is_protected) {
        client.warn(format!("Being on a reviewing team lets {} read this protected event.", comma_list(joining, 20)));
    }
}
