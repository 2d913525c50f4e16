use indico::papers;
use indico::reviewing::{CallEdit, CallFor, CallState};
use indico_model::Changes;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Open, schedule or close a conference's call for papers, and set up its reviewing. Turns the \
                       feature on. What is not given stays.";
    let routes = &[CallFor::FOR_ANY, CallFor::FOR_PAPERS, papers::LAYOUT_REVIEWING];
    Tool::old_write("set_call_for_papers", Effects::EDITS, description, run).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[serde(flatten)]
    edit: CallEdit,
    /// Review layout as well as content.
    layout_reviewing: Option<bool>,
}

#[derive(Serialize)]
struct Set {
    event_id: EventId,
    #[serde(flatten)]
    state: CallState,
    changed: Changes,
}

async fn run(call: Call, Parameters { event_id, edit, layout_reviewing }: Parameters) -> Result<Set> {
    let prepared = CallFor::PAPERS.prepare(call.client(), event_id, &edit).await?;
    let (state, mut changed) = CallFor::PAPERS.apply(call.client(), event_id, prepared, &edit).await?;
    if let Some(on) = layout_reviewing {
        changed.note("layout_reviewing", papers::set_layout_reviewing(call.client(), event_id, on).await?, on);
    }
    Ok(Set { event_id, state, changed })
}
