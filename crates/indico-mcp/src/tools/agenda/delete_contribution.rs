use indico::contributions::{self, Contribution};
use indico_model::if_allowed;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Delete a talk with its material and minutes. This cannot be undone.";
    Tool::old_write("delete_contribution", Effects::DELETES, description, run).routes(&[contributions::DELETE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    contribution_id: ContributionId,
}

#[derive(Serialize)]
struct Deleted {
    event_id: EventId,
    contribution_id: ContributionId,
    title: Option<String>,
    deleted: bool,
}

async fn run(call: Call, Parameters { event_id, contribution_id }: Parameters) -> Result<Deleted> {
    // In a draft, one may be allowed to delete a talk and yet not to read it.
    let contribution = if_allowed(Contribution::read(call.client(), event_id, contribution_id).await)?;
    contributions::delete(call.client(), event_id, contribution_id).await?;
    Ok(Deleted { event_id, contribution_id, title: contribution.map(|contribution| contribution.title), deleted: true })
}
