use indico::{Owner, material};

use super::attachments::attachment_titles;
use crate::tools::prelude::*;
use crate::workflows::session_members::{self, SessionDeletion};

pub fn tool() -> Tool {
    let description = "Delete a session with its blocks and breaks. In a conference its talks stay, unscheduled. In a \
        meeting Indico deletes them too, which needs delete_contents.";
    Tool::write("delete_session", Effects::DELETES, description, prepare)
        .may_delete_contents()
        .routes(&[session_members::DELETE, material::LIST_ALL])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    session_id: SessionId,
}

#[derive(Serialize)]
struct Deleted {
    event_id: EventId,
    session_id: SessionId,
    title: String,
    deleted: bool,
    deleted_contribution_ids: Vec<ContributionId>,
    kept_contribution_ids: Vec<ContributionId>,
}

async fn prepare(call: Call, Parameters { event_id, session_id }: Parameters) -> Result<SessionDeletion> {
    SessionDeletion::prepare(call.client(), event_id, session_id).await
}

impl Change for SessionDeletion {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        self.precaution.announce(client);
        client.warn("Its blocks, breaks and minutes go with it.");
        let material = attachment_titles(client, Owner::Session(self.event, self.session.id)).await?;
        let gone =
            json!({"title": self.session.title, "material": material, "contributions": self.losses().contributions});
        Ok(Preview::new(report(self, false), Changes::removing(gone)))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        self.delete(writer).await?;
        Ok(Receipt::new(report(&self, true)))
    }

    fn losses(&self) -> Losses {
        Losses {
            contributions: self.lost.iter().map(|lost| lost.title.clone()).collect(),
            are_movable: true,
            others: Vec::new(),
        }
    }
}

fn report(deletion: &SessionDeletion, deleted: bool) -> Deleted {
    Deleted {
        event_id: deletion.event,
        session_id: deletion.session.id,
        title: deletion.session.title.clone(),
        deleted,
        deleted_contribution_ids: deletion.lost.iter().map(|lost| lost.id).collect(),
        kept_contribution_ids: deletion.kept.iter().map(|kept| kept.id).collect(),
    }
}
