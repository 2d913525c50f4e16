use indico::contributions::{self, Contribution};
use indico::{Owner, material};
use indico_model::if_allowed;

use super::attachments::attachment_titles;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Delete a talk with its material and minutes. This cannot be undone.";
    Tool::write("delete_contribution", Effects::DELETES, description, prepare)
        .routes(&[contributions::DELETE, material::LIST_ALL])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    contribution_id: ContributionId,
}

#[derive(Serialize)]
struct Deletion {
    event_id: EventId,
    contribution_id: ContributionId,
    title: Option<String>,
    deleted: bool,
}

async fn prepare(call: Call, Parameters { event_id, contribution_id }: Parameters) -> Result<Deletion> {
    // In a draft, one may be allowed to delete a contribution and yet not to read it.
    let contribution = if_allowed(Contribution::read(call.client(), event_id, contribution_id).await)?;
    Ok(Deletion { event_id, contribution_id, title: contribution.map(|it| it.title), deleted: false })
}

impl Change for Deletion {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        contributions::require_right_to_delete(client, self.event_id, self.contribution_id).await?;
        let material = attachment_titles(client, Owner::Contribution(self.event_id, self.contribution_id)).await?;
        client.warn(
            "Any slot, minutes, subcontributions and paper go with it. An accepted abstract stays, with no talk.",
        );
        let gone = json!({"contribution_id": self.contribution_id, "title": self.title, "material": material});
        Ok(Preview::new(self, Changes::removing(gone)))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        contributions::delete(writer, self.event_id, self.contribution_id).await?;
        Ok(Receipt::new(Self { deleted: true, ..self }))
    }
}
