use indico::abstracts;
use indico::abstracts::teams::{self, Member, TeamsEdit};
use indico::reviewing::{CallEdit, CallFor, CallState, access_gained};
use indico_model::Changes;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Open, schedule or close a conference's call for abstracts, and set up its reviewing. Turns the \
                       feature on. What is not given stays.";
    let routes = &[CallFor::FOR_ANY, CallFor::FOR_ABSTRACTS, teams::EDIT, abstracts::SET_UP_MAIL];
    Tool::old_write("set_call_for_abstracts", Effects::EDITS, description, run).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[serde(flatten)]
    edit: CallEdit,
    add_reviewers: Option<Vec<Member>>,
    remove_reviewers: Option<Vec<Member>>,
    /// Add Indico's standard mails to authors on submission and judgment. A new event has none.
    set_up_mail: Option<bool>,
}

#[derive(Serialize)]
struct Set {
    event_id: EventId,
    #[serde(flatten)]
    state: CallState,
    changed: Changes,
}

async fn run(call: Call, given: Parameters) -> Result<Set> {
    let (client, event_id) = (call.client(), given.event_id);
    let prepared = CallFor::ABSTRACTS.prepare(client, event_id, &given.edit).await?;
    let (add, remove) = (given.add_reviewers.unwrap_or_default(), given.remove_reviewers.unwrap_or_default());
    let teams = TeamsEdit::prepare(client, event_id, &add, &remove).await?;
    let (state, mut changed) = CallFor::ABSTRACTS.apply(client, event_id, prepared, &given.edit).await?;
    let joining = teams.joining();
    changed.merge(teams.save(client, event_id).await?);
    if changed.has("reviewers")
        && let Some(gain) = access_gained(client, event_id, &joining).await
    {
        call.warn(gain);
    }
    if given.set_up_mail == Some(true) && abstracts::set_up_mail(client, event_id).await? {
        changed.note("set_up_mail", false, true);
    }
    Ok(Set { event_id, state, changed })
}
