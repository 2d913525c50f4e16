use indico::material::{self, NewAttachment};
use indico_model::Title;

use super::attached::{Addition, folder_title};
use crate::tools::common::owner::Within;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Upload a local file to an event, or to one of its sessions, talks or subcontributions. For a \
        new version of a file use update_material.";
    Tool::write("upload_file", Effects::ADDS, description, prepare).needs_local_files().routes(&[material::UPLOAD])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// A local file.
    file_path: String,
    #[serde(flatten)]
    within: Within,
    /// Default: the file's name.
    title: Option<Title>,
    /// A folder's title; created if new.
    folder: Option<String>,
}

async fn prepare(
    call: Call,
    Parameters { event_id, file_path, within, title, folder }: Parameters,
) -> Result<Addition> {
    let (owner, folder) = (within.owner(event_id)?, folder_title(&folder.unwrap_or_default())?);
    let file = call.uploads().open(&file_path)?;
    Ok(Addition { owner, new: NewAttachment::file(call.client(), owner, file, title, folder.as_ref()).await? })
}
