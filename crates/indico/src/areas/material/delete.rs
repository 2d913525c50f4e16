//! Deleting an attachment.

use indico_model::ids::{AttachmentId, EventId};
use indico_model::{Changes, Result};
use serde_json::json;

use super::location::{ATTACHMENT, Location};
use super::management_page::{MANAGEMENT_PAGE, ManagementPage};
use super::{Attachment, EDIT, missing};
use crate::Owner;
use crate::http::{Client, Route, Verb, Writer, confirm, is_gone};

pub const DELETE: Route = Route::new(Verb::Delete, EDIT.path).also(&[ATTACHMENT, MANAGEMENT_PAGE]);

pub struct AttachmentDeletion {
    location: Location,
    attachment: Attachment,
    folder: Option<String>,
}

impl AttachmentDeletion {
    pub async fn prepare(client: &Client, event: EventId, id: AttachmentId) -> Result<Self> {
        let location = Location::of(client, event, id).await?;
        let page = ManagementPage::read(client, location.owner).await?;
        let attachment = page.attachment(id).and_then(|row| page.as_exported(client, row));
        let folder = page.folder(location.folder).map(|folder| folder.title.clone());
        Ok(Self { location, attachment: attachment.ok_or_else(|| missing(event, id))?, folder })
    }

    pub fn owner(&self) -> Owner {
        self.location.owner
    }

    pub fn title(&self) -> &str {
        &self.attachment.title
    }

    pub fn changes(&self) -> Changes {
        let Attachment { title, filename, link_url, .. } = &self.attachment;
        Changes::removing(json!({"title": title, "folder": self.folder, "filename": filename, "url": link_url}))
    }

    pub async fn delete(self, writer: &Writer) -> Result<()> {
        let Location { owner, id, .. } = self.location;
        let sent = writer.write(self.location.managed_at(DELETE), format!("deleting attachment {id}")).done().await;
        confirm(sent, is_gone(Location::of(writer, owner.event(), id))).await
    }
}
