use indico::material::{self, AttachmentEdit, EditedAttachment, PreparedEdit};
use indico_model::{LinkUrl, Title};

use super::attached::{Attached, folder_title};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Rename or move a file or link, change a link's url, or upload a new version of a file. Its \
        protection is kept. attachment_id comes from list_material.";
    let undo = Undo::Except("An old file that is over 50 MiB or cannot be downloaded; an old url that is no address");
    // Each call with a file adds a version.
    let effects = Effects { repeatable: false, undo, ..Effects::EDITS };
    Tool::write("update_material", effects, description, prepare).routes(&[material::EDIT])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    attachment_id: AttachmentId,
    title: Option<Title>,
    /// A folder's title, created if new; empty for none.
    folder: Option<String>,
    url: Option<LinkUrl>,
    /// A local file.
    file_path: Option<String>,
}

struct Update {
    attachment_id: AttachmentId,
    edit: PreparedEdit,
}

async fn prepare(
    call: Call,
    Parameters { event_id, attachment_id, title, folder, url, file_path }: Parameters,
) -> Result<Update> {
    if title.is_none() && folder.is_none() && url.is_none() && file_path.is_none() {
        return Err(Error::invalid_input("Give title, folder, url or file_path."));
    }
    let folder = folder.as_deref().map(folder_title).transpose()?;
    let file = file_path.map(|path| call.uploads().open(&path)).transpose()?;
    let edit = AttachmentEdit { title, folder, url, file }.prepare(call.client(), event_id, attachment_id).await?;
    Ok(Update { attachment_id, edit })
}

impl Change for Update {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let EditedAttachment { title, changes } = self.edit.preview(client).await?;
        Ok(Preview::new(Attached::new(self.edit.owner(), Some(self.attachment_id), &title), changes))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let owner = self.edit.owner();
        let EditedAttachment { title, changes } = self.edit.save(writer).await?;
        Ok(Receipt::changed(Attached::new(owner, Some(self.attachment_id), &title), changes))
    }
}
