use indico::material::{self, NewAttachment};
use indico_model::{LinkUrl, Title};

use super::attached::{Addition, folder_title};
use crate::tools::common::owner::Within;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Attach a link to an event, or to one of its sessions, talks or subcontributions.";
    Tool::write("add_link", Effects::ADDS, description, prepare).routes(&[material::ADD_LINK])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    url: LinkUrl,
    title: Title,
    #[serde(flatten)]
    within: Within,
    /// A folder's title; created if new.
    folder: Option<String>,
}

async fn prepare(call: Call, Parameters { event_id, url, title, within, folder }: Parameters) -> Result<Addition> {
    let (owner, folder) = (within.owner(event_id)?, folder_title(&folder.unwrap_or_default())?);
    Ok(Addition { owner, new: NewAttachment::link(call.client(), owner, &url, &title, folder.as_ref()).await? })
}
