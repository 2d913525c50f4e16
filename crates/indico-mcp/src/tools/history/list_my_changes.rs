use indico::users;
use jiff::tz::TimeZone;

use super::wording::{cannot_undo, did};
use crate::store::{ChangeRow, State};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "List what this user changed through these tools in the last 30 days, newest first.";
    Tool::read("list_my_changes", description, run)
        .lists(&["changes"])
        .default_limit(20)
        .uses_history()
        .routes(&[users::WHO])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: Option<EventId>,
}

#[derive(Serialize)]
struct ChangeList {
    changes: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    change_id: String,
    time: String,
    tool: String,
    event_id: Option<EventId>,
    did: String,
    undone: bool,
    /// Only if the call, or its undo, did not succeed.
    state: Option<&'static str>,
    cannot_undo: Option<String>,
}

async fn run(call: Call, given: Parameters) -> Result<ChangeList> {
    let wanted = call.items_wanted();
    let changes = call.history().await?.newest(given.event_id, wanted + 1)?;
    if changes.len() > wanted {
        call.mark_incomplete();
    }
    let zone = TimeZone::system();
    let row = |change: ChangeRow| Row {
        time: change.time.to_zoned_datetime(zone.clone()).strftime("%FT%T%:z").to_string(),
        event_id: change.events.first().copied(),
        did: did(&change),
        undone: change.is_undone,
        state: match change.is_undo_begun && !change.is_undone {
            true => Some("partly_undone"),
            false => (change.state != State::Done).then(|| change.state.name()),
        },
        cannot_undo: cannot_undo(&change),
        change_id: change.id,
        tool: change.tool,
    };
    Ok(ChangeList { changes: changes.into_iter().map(row).collect() })
}
