//! The blocks that rooms are booked for.

use indico_model::Result;
use indico_model::ids::{EventId, SessionId};

use super::attached::booked_for;
use crate::html::numbers_after;
use crate::http::Client;

/// Indico names them only by their session and title.
pub struct BookedBlocks(Vec<(String, String)>);

impl BookedBlocks {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        booked_for(client, event).await.map(Self)
    }

    pub fn may_have(&self, (session, session_title): (SessionId, &str), title: &str) -> bool {
        let full_title = if title.is_empty() { session_title.to_owned() } else { format!("{session_title}: {title}") };
        self.0
            .iter()
            .any(|(url, title)| *title == full_title && numbers_after(url, "/sessions/").next() == Some(session))
    }
}
