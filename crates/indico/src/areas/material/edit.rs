//! Renaming or moving an attachment, and replacing its file or address.

use indico_model::ids::{AttachmentId, EventId};
use indico_model::text::fold;
use indico_model::{Cause, Changes, Error, LinkUrl, Result, Title};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::Attachment;
use super::audience::{FOLDER, check_move};
use super::folders::{CREATE_FOLDER, TargetFolder, choose_folder};
use super::list::{LIST_ALL, attachment_at};
use super::location::{ATTACHMENT, Location};
use super::management_page::ManagementPage;
use crate::Owner;
use crate::form::Form;
use crate::http::{Client, Route, Upload, Writer, confirm};

pub const EDIT: Route =
    Route::form("event/{event}/manage{/owner}/attachments/{folder}/{attachment}/", &["title", "folder", "protected"])
        .also(&[ATTACHMENT, LIST_ALL, FOLDER, CREATE_FOLDER]);

/// `None` leaves a thing as it is.
#[derive(Default)]
pub struct AttachmentEdit {
    pub title: Option<Title>,
    /// `Some(None)` takes it out of its folder.
    pub folder: Option<Option<Title>>,
    pub url: Option<LinkUrl>,
    pub file: Option<Upload>,
}

/// A checked edit. Saving a form undoes what others have changed since it was loaded, so it is loaded only after a
/// new folder is made.
pub struct PreparedEdit {
    wanted: AttachmentEdit,
    location: Location,
    destination: Option<(ManagementPage, TargetFolder)>,
    /// Only if the file is replaced, and the caller may list it.
    old_file: Option<Value>,
}

pub struct EditedAttachment {
    pub title: String,
    pub changes: Changes,
}

impl AttachmentEdit {
    pub async fn prepare(self, client: &Client, event: EventId, id: AttachmentId) -> Result<PreparedEdit> {
        let location = Location::of(client, event, id).await?;
        let (mut destination, mut old_file) = (None, None);
        if let Some(title) = &self.folder {
            let page = ManagementPage::read(client, location.owner).await?;
            self.check_kind(id, page.attachment(id).is_some_and(|row| row.is_link))?;
            if page.folder(location.folder).map(|folder| fold(&folder.title)) != title.as_deref().map(fold) {
                let folder = TargetFolder::titled(client, &page, title.as_ref()).await?;
                check_move(client, &page, &location, folder.existing()).await?;
                destination = Some((page, folder));
            }
        }
        if self.file.is_some() {
            old_file = attachment_at(client, &location).await?.as_ref().map(stored_file_view);
        }
        Ok(PreparedEdit { wanted: self, location, destination, old_file })
    }

    fn check_kind(&self, id: AttachmentId, is_link: bool) -> Result<()> {
        let refuse = |kind, cause| Err(Error::invalid_input(format!("Attachment {id} is a {kind}.")).because(cause));
        match (is_link, &self.url, &self.file) {
            (true, _, Some(_)) => refuse("link", Cause::MaterialIsLink),
            (false, Some(_), _) => refuse("file", Cause::MaterialIsFile),
            _ => Ok(()),
        }
    }
}

impl PreparedEdit {
    pub fn owner(&self) -> Owner {
        self.location.owner
    }

    /// What saving would do.
    pub async fn preview(&self, client: &Client) -> Result<EditedAttachment> {
        let (before, form) = self.filled_form(client).await?;
        let mut changes = Changes::between(&before, &view(&form));
        if let Some((_, folder)) = &self.destination {
            changes.note("folder", form.selected_label("folder"), folder.title());
            changes.merge(folder.changes());
        }
        changes.note("file", self.old_file.clone(), self.wanted.file.as_ref().map(file_view));
        Ok(EditedAttachment { title: form.text("title").to_owned(), changes })
    }

    pub async fn save(mut self, writer: &Writer) -> Result<EditedAttachment> {
        let (mut moved_to, mut folder_changes) = (None, Changes::default());
        if let Some((mut page, folder)) = self.destination.take() {
            folder_changes = folder.changes();
            moved_to = Some(folder.create_if_new(writer, &mut page).await?);
        }
        let (before, mut form) = self.filled_form(writer).await?;
        if let Some(folder) = moved_to {
            choose_folder(&mut form, folder.as_ref())?;
        }
        let new_size = self.wanted.file.as_ref().map(|file| file.size);
        if let Some(file) = self.wanted.file {
            form.attach("file", file);
        } else if !form.has_changes() {
            return Ok(EditedAttachment { title: form.text("title").to_owned(), changes: Changes::default() });
        }
        let Location { owner, id, .. } = self.location;
        let sent = form.submit::<IgnoredAny>(writer, format!("editing attachment {id}")).await;
        let was_answered = sent.is_ok();
        let look = async {
            // Its address changes with its folder.
            let location = Location::of(writer, owner.event(), id).await?;
            let stored = Form::load(writer, location.managed_at(EDIT)).await?;
            let mut changes = Changes::between(&before, &view(&stored));
            changes.merge(folder_changes);
            let mut is_saved = ["title", "folder", "link_url"].iter().all(|name| stored.text(name) == form.text(name));
            if new_size.is_some() {
                let new_file = attachment_at(writer, &location).await?;
                let mut to = new_file.as_ref().map(stored_file_view);
                let listed_size = new_file.and_then(|file| file.size);
                is_saved &= (listed_size.is_none() || listed_size == new_size) && (was_answered || self.old_file != to);
                // Indico lists no size in a hidden folder.
                if listed_size.is_none() {
                    to.get_or_insert_default()["bytes"] = json!(new_size);
                }
                changes.note("file", self.old_file, to);
            }
            Ok(is_saved.then(|| EditedAttachment { title: stored.text("title").to_owned(), changes }))
        };
        confirm(sent, look).await
    }

    /// With the values that it had.
    async fn filled_form(&self, client: &Client) -> Result<(Value, Form)> {
        let mut form = Form::load(client, self.location.managed_at(EDIT)).await?;
        let before = view(&form);
        self.wanted.check_kind(self.location.id, form.has("link_url"))?;
        form.set_given("title", self.wanted.title.as_deref())?;
        form.set_given("link_url", self.wanted.url.as_deref())?;
        Ok((before, form))
    }
}

fn view(form: &Form) -> Value {
    json!({"title": form.text("title"), "folder": form.selected_label("folder"), "url": form.text("link_url")})
}

pub(super) fn file_view(file: &Upload) -> Value {
    json!({"filename": file.name, "bytes": file.size})
}

fn stored_file_view(file: &Attachment) -> Value {
    json!({"filename": file.filename, "bytes": file.size, "md5": file.checksum})
}
