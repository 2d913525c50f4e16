use indico::material;
use indico_model::Title;

use super::{Attached, folder_title};
use crate::tools::common::owner::Within;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Upload a local file to an event, or to one of its sessions, talks or subcontributions. For a \
        new version of a file use update_material.";
    Tool::old_write("upload_file", Effects::ADDS, description, run).needs_local_files().routes(&[material::UPLOAD])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// Inside the upload folder.
    file_path: String,
    #[serde(flatten)]
    within: Within,
    /// Default: the file's name.
    title: Option<Title>,
    /// A folder's title; created if new.
    folder: Option<String>,
}

async fn run(call: Call, Parameters { event_id, file_path, within, title, folder }: Parameters) -> Result<Attached> {
    let (owner, folder) = (within.owner(event_id)?, folder_title(&folder.unwrap_or_default())?);
    let file = call.uploads().open(&file_path)?;
    Ok(Attached::added(
        &call,
        owner,
        material::upload(call.client(), owner, file, title.as_ref(), folder.as_ref()).await?,
    ))
}
