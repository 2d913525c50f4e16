//! Short stand-ins for values that only have to be compared. They are stored in records, so they must not change.

use indico_model::Result;
use indico_model::ids::EventId;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::events::Event;
use crate::http::Client;

const PARTS: &[&str] = &["note", "folders", "contributions", "sessions"];
/// What the export has within those that is the same in every copy, for every reader and after every save.
const CONTENT: &str = "address affiliation allowed attachments board_number checksum coauthors code color conveners \
    description duration email filename first_name groups html is_protected keywords last_name link_url location \
    primaryauthors references room session size slotTitle speakers subContributions title track type users value";

/// It ignores the order of lists and keys, line endings, and space around a text.
pub fn digest(value: &Value) -> String {
    let mut parts: Vec<_> = match value {
        Value::Array(items) => items.iter().map(digest).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| format!("{key}:{}", digest(value))).collect(),
        Value::String(text) => vec![text.trim().replace("\r\n", "\n")],
        other => vec![other.to_string()],
    };
    parts.sort();
    Sha256::digest(parts.join(",")).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}

/// Of the sessions, contributions, minutes and material, without their times.
pub async fn programme_digest(client: &Client, event: EventId) -> Result<String> {
    let mut export: Value = Event::read_as(client, event, "sessions").await?;
    export.as_object_mut().into_iter().for_each(|fields| fields.retain(|key, _| PARTS.contains(&key.as_str())));
    keep_content(&mut export);
    Ok(digest(&export))
}

fn keep_content(value: &mut Value) {
    match value {
        Value::Array(items) => {
            // Indico keeps the nameless default folder when its last file goes.
            let is_empty = |files: &Value| files.as_array().is_some_and(Vec::is_empty);
            items.retain(|it| {
                !(it.get("title").is_some_and(Value::is_null) && it.get("attachments").is_some_and(is_empty))
            });
            items.iter_mut().for_each(keep_content);
        }
        Value::Object(fields) => {
            fields.retain(|key, _| PARTS.iter().copied().chain(CONTENT.split(' ')).any(|known| known == key));
            fields.values_mut().for_each(keep_content);
        }
        _ => {}
    }
}
