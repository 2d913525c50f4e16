use indico::material;

use super::Attached;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Delete a file or link. This cannot be undone. attachment_id comes from list_material.";
    Tool::old_write("delete_material", Effects::DELETES, description, run).routes(&[material::DELETE])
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

async fn run(call: Call, Parameters { event_id, attachment_id }: Parameters) -> Result<Deleted> {
    let (owner, title) = material::delete(call.client(), event_id, attachment_id).await?;
    Ok(Deleted { attached: Attached::new(owner, attachment_id, title), deleted: true })
}
