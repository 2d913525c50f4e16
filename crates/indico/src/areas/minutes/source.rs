//! Minutes as they were typed, for those who may edit them.

use indico_model::text::{Format, guarding_indent};
use indico_model::time::Timestamp;
use indico_model::{Result, RevisionId};
use serde::{Deserialize, Serialize};

use super::Note;
use crate::Owner;
use crate::http::{Client, Route};

pub const READ_SOURCE: Route = Route::get("event/{event}{/owner}/api/note");

pub async fn read_source(client: &Client, owner: Owner) -> Result<Option<Note>> {
    let current = Revision::current(client, owner).await?;
    Ok(current.map(|current| Note { text: current.text(), revision: current.id, modified: Some(current.created_dt) }))
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum RenderMode {
    Html,
    Markdown,
}

impl RenderMode {
    fn format(self) -> Format {
        match self {
            Self::Html => Format::MinutesHtml,
            Self::Markdown => Format::MinutesMarkdown,
        }
    }
}

/// A text as Indico stores it when it is sent, which is stripped. It is a part of stored records.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct StoredText {
    pub source: String,
    pub render_mode: RenderMode,
}

impl StoredText {
    pub fn new(source: &str, format: Format) -> Self {
        match format.is_markdown() {
            true => Self { source: guarding_indent(source), render_mode: RenderMode::Markdown },
            false => Self { source: source.trim().to_owned(), render_mode: RenderMode::Html },
        }
    }

    /// As Markdown.
    pub fn text(&self) -> String {
        self.render_mode.format().read(&self.source)
    }
}

#[derive(Deserialize)]
pub(super) struct Revision {
    pub id: RevisionId,
    created_dt: Timestamp,
    pub source: String,
    render_mode: RenderMode,
}

impl Revision {
    pub async fn current(client: &Client, owner: Owner) -> Result<Option<Self>> {
        let request = client.read(READ_SOURCE.at(&[&owner.event(), &owner.in_event()]));
        let is_none = |body: &[u8]| matches!(body.trim_ascii(), b"{}" | b"null");
        request.parse(|reply| if is_none(&reply.body) { Ok(None) } else { reply.json().map(Some) }).await
    }

    pub fn is(&self, revision: RevisionId) -> bool {
        revision == self.id || revision.0 == self.created_dt.as_microsecond()
    }

    pub fn format(&self) -> Format {
        self.render_mode.format()
    }

    pub fn stored(&self) -> StoredText {
        StoredText::new(&self.source, self.format())
    }

    /// As Markdown.
    pub fn text(&self) -> String {
        self.format().read(&self.source)
    }
}
