use indico::material::{self, AttachmentDeletion};

use super::attached::Attached;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Delete a file or link. This cannot be undone. attachment_id comes from list_material.";
    Tool::write("delete_material", Effects::DELETES, description, prepare).routes(&[material::DELETE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    attachment_id: AttachmentId,
}

#[derive(Serialize)]
struct Deleted {
    #[serde(flatten)]
    attached: Attached,
    deleted: bool,
}

struct Deletion {
    attached: Attached,
    deletion: AttachmentDeletion,
}

async fn prepare(call: Call, Parameters { event_id, attachment_id }: Parameters) -> Result<Deletion> {
    let deletion = AttachmentDeletion::prepare(call.client(), event_id, attachment_id).await?;
    Ok(Deletion { attached: Attached::new(deletion.owner(), Some(attachment_id), deletion.title()), deletion })
}

impl Change for Deletion {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(&self.attached, self.deletion.changes()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        self.deletion.delete(writer).await?;
        Ok(Receipt::new(Deleted { attached: self.attached, deleted: true }))
    }
}
