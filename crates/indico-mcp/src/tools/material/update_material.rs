use indico::material::{self, LinkUrl, MaterialEdit};
use indico_model::{Changes, Title};

use super::{Attached, folder_title};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Rename or move a file or link, change a link's url, or upload a new version of a file. Its \
        protection is kept. attachment_id comes from list_material.";
    Tool::old_write("update_material", Effects::EDITS, description, run).routes(&[material::EDIT])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    attachment_id: AttachmentId,
    title: Option<Title>,
    /// A folder's title, created if new; empty for none.
    folder: Option<String>,
    url: Option<LinkUrl>,
    /// Inside the upload folder.
    file_path: Option<String>,
}

#[derive(Serialize)]
struct Updated {
    #[serde(flatten)]
    attached: Attached,
    changed: Changes,
}

async fn run(
    call: Call,
    Parameters { event_id, attachment_id, title, folder, url, file_path }: Parameters,
) -> Result<Updated> {
    if title.is_none() && folder.is_none() && url.is_none() && file_path.is_none() {
        return Err(Error::invalid_input("Give title, folder, url or file_path."));
    }
    let folder = folder.as_deref().map(folder_title).transpose()?;
    let file = file_path.map(|path| call.uploads().open(&path)).transpose()?;
    let edited = MaterialEdit { title, folder, url, file }.save(call.client(), event_id, attachment_id).await?;
    Ok(Updated { attached: Attached::new(edited.owner, attachment_id, Some(edited.title)), changed: edited.changes })
}
