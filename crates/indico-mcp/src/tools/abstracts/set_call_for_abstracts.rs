use indico::abstracts;
use indico::abstracts::notifications::{self, Templates};
use indico::abstracts::teams::{self, TeamsEdit, TeamsUpdate};
use indico::reviewing::{CallFor, CallUpdate};
use indico_model::reviewing::TrackMember;

use crate::tools::common::calls::{self, CallForParameters, CallForResult};
use crate::tools::prelude::*;
use crate::workflows::review_questions::QuestionAdded;
use crate::workflows::reviewing_teams::{self, warn_of_access};

pub fn tool() -> Tool {
    let description = "Open, schedule or close a conference's call for abstracts, and set up its reviewing. Turns the \
                       feature on. What is not given stays.";
    Tool::write("set_call_for_abstracts", Effects::EDITS, description, prepare).routes(&[
        CallFor::ABSTRACTS.edit,
        teams::EDIT,
        reviewing_teams::ROUTES,
        notifications::READ_RULES,
        abstracts::ADD_STANDARD_MAILS,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[serde(flatten)]
    call: CallForParameters,
    add_reviewers: Option<Vec<TrackMember>>,
    remove_reviewers: Option<Vec<TrackMember>>,
    /// Add Indico's standard mails to authors on submission and judgment. A new event has none.
    set_up_mail: Option<bool>,
}

struct Setup {
    event_id: EventId,
    call: CallUpdate,
    teams: Teams,
    set_up_mail: bool,
}

enum Teams {
    /// Their form exists only once the feature is on.
    Unchecked(TeamsEdit),
    Prepared(TeamsUpdate),
}

async fn prepare(call: Call, given: Parameters) -> Result<Setup> {
    let (client, event_id) = (call.client(), given.event_id);
    let call = given.call.prepare(client, &CallFor::ABSTRACTS, event_id).await?;
    let edit =
        TeamsEdit { add: given.add_reviewers.unwrap_or_default(), remove: given.remove_reviewers.unwrap_or_default() };
    let teams = match call.is_feature_off() {
        true => Teams::Unchecked(edit),
        false => Teams::Prepared(prepare_teams(client, event_id, &edit).await?),
    };
    Ok(Setup { event_id, call, teams, set_up_mail: given.set_up_mail == Some(true) })
}

async fn prepare_teams(client: &Client, event: EventId, edit: &TeamsEdit) -> Result<TeamsUpdate> {
    let teams = edit.prepare(client, event).await?;
    warn_of_access(client, event, &teams.joining()).await;
    Ok(teams)
}

impl Change for Setup {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let event = self.event_id;
        let mut changes = match &self.teams {
            Teams::Prepared(teams) => teams.changes()?,
            Teams::Unchecked(TeamsEdit { add, remove }) => {
                warn_of_access(client, event, &add.iter().map(|member| &member.email).collect::<Vec<_>>()).await;
                let [remove, add] = [remove, add].map(|all| all.iter().map(ToString::to_string).collect::<Vec<_>>());
                let mut changes = Changes::default();
                changes.note("reviewers", remove, add);
                changes
            }
        };
        if self.set_up_mail && (self.call.is_feature_off() || lacks_a_mail(client, event).await?) {
            changes.note("set_up_mail", false, true);
        }
        calls::preview(client, event, &self.call, changes)
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let (event, zone) = (self.event_id, self.call.zone().clone());
        let call = self.call.enable_feature(writer).await?;
        let teams = match self.teams {
            Teams::Prepared(teams) => teams,
            Teams::Unchecked(edit) => prepare_teams(writer, event, &edit).await?,
        };
        let (call, mut changed) = call.save::<QuestionAdded>(writer).await?;
        changed.merge(teams.save(writer).await?);
        if self.set_up_mail && abstracts::add_standard_mails(writer, event).await? {
            changed.note("set_up_mail", false, true);
        }
        Ok(Receipt::changed(CallForResult::new(event, call, zone), changed))
    }
}

async fn lacks_a_mail(client: &Client, event: EventId) -> Result<bool> {
    Ok(Templates::read(client, event).await?.rules(client, event).await?.lack_a_standard_mail())
}
