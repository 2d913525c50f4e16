use indico::sessions::{self, NewSession, SessionEdit};
use indico_model::text::TextChange;
use indico_model::{Minutes, Place, Title};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Create a session. It appears in the timetable once create_session_block gives it a block.";
    Tool::write("create_session", Effects::ADDS, description, prepare).routes(&[sessions::CREATE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    title: Title,
    description: Option<String>,
    /// Conferences only.
    code: Option<String>,
    default_contribution_minutes: Option<Minutes>,
    poster: Option<bool>,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Created {
    event_id: EventId,
    session_id: SessionId,
    title: Title,
    poster: Option<bool>,
    url: String,
}

struct Creation {
    event_id: EventId,
    title: Title,
    poster: Option<bool>,
    session: NewSession,
}

async fn prepare(call: Call, given: Parameters) -> Result<Creation> {
    let Parameters { event_id, title, description, code, place, poster, .. } = given;
    let contribution_length = given.default_contribution_minutes;
    let description = description.map(|text| TextChange::whole(text, false));
    let new = SessionEdit { title: Some(title.clone()), description, code, contribution_length, place, poster };
    Ok(Creation { event_id, title, poster, session: new.prepare_new(call.client(), event_id).await? })
}

impl Change for Creation {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(json!({"event_id": self.event_id, "title": self.title}), self.session.changes()?))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let Self { event_id, title, poster, session } = self;
        let session_id = session.create(writer).await?;
        let url = sessions::url(writer, event_id, session_id);
        Ok(Receipt::new(Created { event_id, session_id, title, poster, url }))
    }
}
