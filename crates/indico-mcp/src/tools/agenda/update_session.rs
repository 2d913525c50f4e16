use indico::sessions::{self, SessionEdit};
use indico_model::text::TextEdit;
use indico_model::{Minutes, Place, Title};

use crate::tools::common::description::description_change;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Change a session; what is not given stays.";
    Tool::write("update_session", Effects::EDITS, description, prepare).routes(&[sessions::EDIT])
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
}

async fn prepare(call: Call, given: Parameters) -> Result<impl Change> {
    let Parameters {
        event_id, session_id, title, code, default_contribution_minutes: contribution_length, place, ..
    } = given;
    let description = description_change(given.description, given.description_edit, given.drop_formatting)?;
    let edit = SessionEdit { title, description, code, contribution_length, place }
        .prepare(call.client(), event_id, session_id)
        .await?;
    let url = sessions::url(call.client(), event_id, session_id);
    Ok(FormChange { result: Updated { event_id, session_id, title: edit.title(), url }, edit })
}
