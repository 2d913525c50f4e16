use indico::minutes::{self, RevisionId};
use indico_model::Changes;
use indico_model::text::TextEdit;

use crate::tools::common::owner::Within;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Append to, edit or replace the minutes of an event or of one of its sessions, talks or \
        subcontributions. append and edit leave all other text and formatting untouched.";
    Tool::old_write("write_minutes", Effects { repeatable: false, ..Effects::EDITS }, description, run)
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
    revision_id: RevisionId,
    changed: Changes,
    url: String,
}

async fn run(call: Call, given: Parameters) -> Result<Written> {
    let Parameters { event_id, within, text, mode, find, revision_id, drop_formatting } = given;
    let (client, owner) = (call.client(), within.owner(event_id)?);
    let saved = match (mode, find) {
        (Mode::Edit, Some(find)) => minutes::edit(client, owner, TextEdit { find, text }, revision_id).await?,
        (Mode::Edit, None) => return Err(Error::invalid_input("mode \"edit\" needs find: the words to replace.")),
        (_, Some(_)) => return Err(Error::invalid_input("find goes only with mode \"edit\".")),
        _ if text.trim().is_empty() => return Err(Error::invalid_input("text must not be empty.")),
        (Mode::Append, None) => minutes::append(client, owner, &text).await?,
        (Mode::Replace, None) => minutes::replace(client, owner, &text, revision_id, drop_formatting).await?,
    };
    let url = indico::events::url(client, event_id);
    Ok(Written { event_id, within, mode, revision_id: saved.revision, changed: saved.changes, url })
}
