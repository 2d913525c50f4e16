use indico::sessions::{self, SessionEdit, SessionUpdate};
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
    poster: Option<bool>,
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

struct Update {
    result: Updated,
    update: SessionUpdate,
}

async fn prepare(call: Call, given: Parameters) -> Result<Update> {
    let Parameters { event_id, session_id, title, code, place, poster, .. } = given;
    let description = description_change(given.description, given.description_edit, given.drop_formatting)?;
    let contribution_length = given.default_contribution_minutes;
    let edit = SessionEdit { title, description, code, contribution_length, place, poster };
    let update = edit.prepare(call.client(), event_id, session_id).await?;
    match update.poster() {
        Some(true) => {
            call.warn("Indico shows any talks in its blocks at their block's time. Their own slots are kept.")
        }
        Some(false) => call.warn(
            "Indico shows any talks in its blocks at their own times again. check_timetable finds those that overlap.",
        ),
        None => {}
    }
    let url = sessions::url(call.client(), event_id, session_id);
    Ok(Update { result: Updated { event_id, session_id, title: update.title(), url }, update })
}

impl Change for Update {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(&self.result, self.update.changes()?))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        Ok(Receipt::changed(self.result, self.update.save(writer).await?))
    }
}
