use indico::events;
use indico::papers::{self, Assigned, Assignment};
use indico::reviewing::access_gained;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Give papers reviewers and judges, adding them to the event's teams if need be. Other \
                       assignments stay. Indico mails them if the event is set up to.";
    Tool::old_write("assign_paper_reviewers", Effects::EDITS, description, run).routes(&[papers::ASSIGN, events::READ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[serde(flatten)]
    assignment: Assignment,
}

async fn run(call: Call, Parameters { event_id, assignment }: Parameters) -> Result<Assigned> {
    let assigned = assignment.save(call.client(), event_id).await?;
    if let Some(gain) = access_gained(call.client(), event_id, &assigned.new_on_team()).await {
        call.warn(gain);
    }
    Ok(assigned)
}
