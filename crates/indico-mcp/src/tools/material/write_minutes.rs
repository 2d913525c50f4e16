use indico::minutes::{self, RevisionId};

use crate::shapes::owner::Within;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Append to, or replace, the minutes of an event or of one of its sessions, talks or \
        subcontributions. Appending leaves the old text untouched.";
    Tool::new("write_minutes", Effect::Act, description, run).routes(&[minutes::WRITE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[serde(flatten)]
    within: Within,
    /// Markdown.
    text: String,
    #[serde(default)]
    mode: Mode,
    /// From read_minutes; needed to replace existing minutes.
    revision_id: Option<RevisionId>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Append,
    Replace,
}

#[derive(Serialize)]
struct Written {
    event_id: EventId,
    #[serde(flatten)]
    within: Within,
    mode: Mode,
    revision_id: RevisionId,
    url: String,
}

async fn run(call: Call, Parameters { event_id, within, text, mode, revision_id }: Parameters) -> Result<Written> {
    let (client, owner, text) = (call.client(), within.owner(event_id)?, text.trim_start_matches(['\r', '\n']));
    if text.trim().is_empty() {
        return Err(Error::invalid_input("text must not be empty."));
    }
    let revision_id = match mode {
        Mode::Append => minutes::append(client, owner, text).await?,
        Mode::Replace => minutes::replace(client, owner, text, revision_id).await?,
    };
    Ok(Written { event_id, within, mode, revision_id, url: indico::events::url(client, event_id) })
}
