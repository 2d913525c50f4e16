use indico::contributions::{self, Contribution};
use indico::{Owner, material, minutes};
use indico_model::if_allowed;

use super::attachments::attachment_titles;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Delete a talk or subcontribution with its material and minutes. This cannot be undone.";
    Tool::write("delete_contribution", Effects::DELETES, description, prepare).routes(&[
        contributions::DELETE,
        contributions::DELETE_SUBCONTRIBUTION,
        material::LIST_ALL,
        minutes::READ_SOURCE,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    contribution_id: ContributionId,
    subcontribution_id: Option<SubcontributionId>,
}

#[derive(Serialize)]
struct Deletion {
    event_id: EventId,
    contribution_id: ContributionId,
    subcontribution_id: Option<SubcontributionId>,
    title: Option<String>,
    deleted: bool,
}

async fn prepare(call: Call, given: Parameters) -> Result<Deletion> {
    let (client, Parameters { event_id, contribution_id, subcontribution_id }) = (call.client(), given);
    let title = match subcontribution_id {
        Some(id) => {
            let title = contributions::subcontribution_title(client, event_id, contribution_id, id).await;
            Some(title.map_err(|it| Right::ManageTalk.in_place_of_lesser(it))?)
        }
        // In a draft, one may be allowed to delete a contribution and yet not to read it.
        None => if_allowed(Contribution::read(client, event_id, contribution_id).await)?.map(|it| it.title),
    };
    Ok(Deletion { event_id, contribution_id, subcontribution_id, title, deleted: false })
}

impl Change for Deletion {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let (event, contribution) = (self.event_id, self.contribution_id);
        contributions::require_right_to_delete(client, event, contribution).await?;
        let gone = match self.subcontribution_id {
            Some(id) => {
                let owner = Owner::Subcontribution(event, contribution, id);
                let (material, note) =
                    tokio::try_join!(attachment_titles(client, owner), minutes::read_source(client, owner))?;
                let minutes = note.map(|note| note.text);
                json!({"subcontribution_id": id, "title": self.title, "material": material, "minutes": minutes})
            }
            None => {
                let material = attachment_titles(client, Owner::Contribution(event, contribution)).await?;
                client.warn(
                    "Any slot, minutes, subcontributions and paper go with it. An accepted abstract stays, with no talk.",
                );
                json!({"contribution_id": contribution, "title": self.title, "material": material})
            }
        };
        Ok(Preview::new(self, Changes::removing(gone)))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        match self.subcontribution_id {
            Some(id) => contributions::delete_subcontribution(writer, self.event_id, self.contribution_id, id).await?,
            None => contributions::delete(writer, self.event_id, self.contribution_id).await?,
        }
        Ok(Receipt::new(Self { deleted: true, ..self }))
    }
}
