//! What the event's log tells of the contribution that an abstract became, for those who manage the event.

use indico_model::Result;
use indico_model::ids::{ContributionId, EventId};
use indico_model::time::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::events::log::Log;
use crate::http::Client;

/// Newest first.
pub struct TalkHistory {
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    time: Timestamp,
    payload: Value,
}

impl TalkHistory {
    pub async fn read(client: &Client, event: EventId, talk: ContributionId) -> Result<Self> {
        Ok(Self { entries: Log::of_contribution(client, event, talk).newest(|_: &Entry| true).await? })
    }

    /// An acceptance makes no contribution if the abstract has one from an earlier acceptance.
    pub fn begins_after(&self, judged: Timestamp) -> bool {
        self.entries.last().is_some_and(|first| first.time >= judged)
    }

    /// A field that edits have not left as it began, under the log's name for it, and with its value now.
    pub fn lasting_edit(&self) -> Option<(&str, &Value)> {
        // Each is a field with its old and its new value.
        let edits = || {
            let fields = self.entries.iter().filter_map(|entry| entry.payload.get("Changes")?.as_object()).flatten();
            fields.filter_map(|(field, edit)| Some((field.as_str(), edit.get(0)?, edit.get(1)?)))
        };
        edits().find_map(|(field, ..)| {
            let of_field = || edits().filter(|(other, ..)| *other == field);
            let ((_, _, now), (_, first, _)) = (of_field().next()?, of_field().next_back()?);
            (plain(now) != plain(first)).then_some((field, now))
        })
    }
}

/// A form's first save turns an unset field into an empty one, and browsers send either line ending.
fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join("\n"),
        Value::String(text) => text.trim().replace("\r\n", "\n"),
        other => other.to_string(),
    }
}
