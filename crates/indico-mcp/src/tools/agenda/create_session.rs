use indico::sessions::{self, SessionEdit};
use indico::text::TextChange;
use indico::{Minutes, Place, Title};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Create a session. It appears in the timetable once create_session_block gives it a block.";
    Tool::new("create_session", Effect::Create, description, run).routes(&[sessions::CREATE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    title: Title,
    description: Option<String>,
    /// Conferences only.
    code: Option<String>,
    default_contribution_minutes: Option<Minutes>,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Created {
    event_id: EventId,
    session_id: SessionId,
    title: Title,
    url: String,
}

async fn run(call: Call, given: Parameters) -> Result<Created> {
    let Parameters { event_id, title, description, code, default_contribution_minutes: talk_length, place } = given;
    let description = description.map(|text| TextChange::whole(text, false));
    let new = SessionEdit { title: Some(title.clone()), description, code, talk_length, place };
    let session_id = new.create(call.client(), event_id).await?;
    Ok(Created { event_id, session_id, title, url: sessions::url(call.client(), event_id, session_id) })
}
