//! Minutes as any reader gets them: the HTML in Indico's exports.

use indico_model::text::Format;
use indico_model::time::Timestamp;
use indico_model::{Result, RevisionId, if_found};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use super::Note;
use crate::http::{Client, Route};
use crate::{Owner, export};

pub const READ: Route = Route::get("export/note/{owner}.json").also(&[export::ATTACHMENTS]);

/// Reads an export's `note`, which is `{}` where there is none.
pub(crate) fn exported_note<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Note>, D::Error> {
    #[derive(Deserialize)]
    struct Wire {
        html: Option<String>,
        modified_dt: Option<Timestamp>,
    }

    let Wire { html, modified_dt } = Wire::deserialize(deserializer)?;
    let note = |(html, saved): (String, Timestamp)| Note {
        text: Format::MinutesHtml.read(&html),
        revision: RevisionId(saved.as_microsecond()),
        modified: Some(saved),
    };
    Ok(html.zip(modified_dt).map(note))
}

pub async fn read(client: &Client, owner: Owner) -> Result<Option<Note>> {
    let note = read_of_existing(client, owner).await?;
    if note.is_none() {
        // The export answers 404 both for missing minutes and for a missing owner. This one does only for the owner.
        export::fetch::<IgnoredAny>(client, export::ATTACHMENTS.at(&[&owner.in_exports()])).await?;
    }
    Ok(note)
}

/// Like [`read`], for an owner that is known to exist.
pub(crate) async fn read_of_existing(client: &Client, owner: Owner) -> Result<Option<Note>> {
    #[derive(Deserialize)]
    struct Export(#[serde(deserialize_with = "exported_note")] Option<Note>);

    Ok(if_found(export::fetch::<Export>(client, READ.at(&[&owner.in_exports()])).await)?.and_then(|export| export.0))
}
