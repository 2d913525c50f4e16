use indico_model::time::Zone;

use crate::tools::common::session_rows::{SessionRow, session_rows};
use crate::tools::prelude::*;
use crate::workflows::sessions;

pub fn tool() -> Tool {
    let description = "List an event's sessions with their blocks. A session is a theme; a block is one stretch of it in the timetable.";
    Tool::read("list_sessions", description, run).lists(&["sessions"]).routes(&[sessions::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
}

#[derive(Serialize)]
struct Sessions {
    event_id: EventId,
    timezone: Zone,
    sessions: Vec<SessionRow>,
}

async fn run(call: Call, Parameters { event_id }: Parameters) -> Result<Sessions> {
    let (timezone, sessions) = session_rows(call.client(), event_id).await?;
    Ok(Sessions { event_id, timezone, sessions })
}
