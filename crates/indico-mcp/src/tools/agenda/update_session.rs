use indico::sessions::{self, SessionEdit};
use indico::text::{TextChange, TextEdit};
use indico::{Changes, Minutes, Place, Title};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Change a session; what is not given stays.";
    Tool::new("update_session", Effect::Update, description, run).routes(&[sessions::EDIT])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    session_id: SessionId,
    title: Option<Title>,
    description: Option<String>,
    description_edit: Option<TextEdit>,
    #[serde(default)]
    drop_formatting: bool,
    code: Option<String>,
    default_contribution_minutes: Option<Minutes>,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Updated {
    event_id: EventId,
    session_id: SessionId,
    title: String,
    url: String,
    changed: Changes,
}

async fn run(call: Call, given: Parameters) -> Result<Updated> {
    let Parameters { event_id, session_id, title, code, default_contribution_minutes: talk_length, place, .. } = given;
    let description = TextChange::of_description(given.description, given.description_edit, given.drop_formatting)?;
    let edit = SessionEdit { title, description, code, talk_length, place }
        .prepare(call.client(), event_id, session_id)
        .await?;
    let (title, changed) = (edit.title(), call.save(edit).await?);
    Ok(Updated { event_id, session_id, title, url: sessions::url(call.client(), event_id, session_id), changed })
}
