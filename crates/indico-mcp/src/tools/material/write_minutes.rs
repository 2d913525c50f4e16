use indico::minutes::{self, NewRevision, NoteEdit};
use indico_model::RevisionId;
use indico_model::text::TextEdit;

use crate::tools::common::owner::Within;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Append to, edit or replace the minutes of an event or of one of its sessions, talks or \
        subcontributions. append and edit leave all other text and formatting untouched.";
    Tool::write("write_minutes", Effects { repeatable: false, ..Effects::EDITS }, description, prepare)
        .routes(&[minutes::WRITE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[serde(flatten)]
    within: Within,
    /// Markdown; for edit, the plain text that replaces find.
    text: String,
    #[serde(default)]
    mode: Mode,
    /// For edit: words that occur once.
    find: Option<String>,
    /// From read_minutes; needed to replace existing minutes.
    revision_id: Option<RevisionId>,
    /// Replace even if colours and the like are lost.
    #[serde(default)]
    drop_formatting: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Append,
    Edit,
    Replace,
}

#[derive(Serialize)]
struct Written {
    event_id: EventId,
    #[serde(flatten)]
    within: Within,
    mode: Mode,
    /// The new one, once there is one.
    revision_id: Option<RevisionId>,
    url: String,
}

struct Writing {
    result: Written,
    revision: NewRevision,
}

async fn prepare(call: Call, given: Parameters) -> Result<Writing> {
    let Parameters { event_id, within, text, mode, find, revision_id: based_on, drop_formatting } = given;
    let (client, owner) = (call.client(), within.owner(event_id)?);
    let edit = match (mode, find) {
        (Mode::Edit, Some(find)) => NoteEdit::ChangeWords { edit: TextEdit { find, text }, based_on },
        (Mode::Edit, None) => return Err(Error::invalid_input("mode \"edit\" needs find: the words to replace.")),
        (_, Some(_)) => return Err(Error::invalid_input("find goes only with mode \"edit\".")),
        _ if text.trim().is_empty() => return Err(Error::invalid_input("text must not be empty.")),
        (Mode::Append, None) => NoteEdit::Append { text },
        (Mode::Replace, None) => NoteEdit::Replace { text, drop_formatting, based_on },
    };
    let result = Written { event_id, within, mode, revision_id: None, url: indico::events::url(client, event_id) };
    Ok(Writing { result, revision: edit.prepare(client, owner).await? })
}

impl Change for Writing {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(&self.result, self.revision.changes()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let (revision_id, changes) = self.revision.save(writer).await?;
        Ok(Receipt::changed(Written { revision_id: Some(revision_id), ..self.result }, changes))
    }
}
