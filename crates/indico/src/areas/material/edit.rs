//! Renaming or moving an attachment, and replacing its file or address.

use indico_model::ids::{AttachmentId, EventId};
use indico_model::text::fold;
use indico_model::{Cause, Changes, Error, LinkUrl, Result, Title};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::Attachment;
use super::attachment_form::AttachmentForm;
use super::audience::{Exposure, FOLDER};
use super::download::{Content, DOWNLOAD, File, Material};
use super::folders::{CREATE_FOLDER, TargetFolder, choose_folder};
use super::list::{LIST_ALL, attachment_at};
use super::location::{ATTACHMENT, Location};
use super::management_page::ManagementPage;
use super::undo::{AttachmentEdited, OldFile, Replacement, Uploaded, say_what_stays};
use crate::Owner;
use crate::form::Fields;
use crate::http::{Client, Route, Upload, Writer, confirm};
use crate::undo::LARGEST_KEPT_FILE;

pub const EDIT: Route =
    Route::form("event/{event}/manage{/owner}/attachments/{folder}/{attachment}/", &["title", "folder", "protected"])
        .also(&[ATTACHMENT, LIST_ALL, FOLDER, CREATE_FOLDER, DOWNLOAD]);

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
    listed: Option<Attachment>,
}

pub struct EditedAttachment {
    pub title: String,
    pub changes: Changes,
}

impl AttachmentEdit {
    pub async fn prepare(self, client: &Client, event: EventId, id: AttachmentId) -> Result<PreparedEdit> {
        let location = Location::of(client, event, id).await?;
        let (mut destination, mut listed) = (None, None);
        if let Some(title) = &self.folder {
            let page = ManagementPage::read(client, location.owner).await?;
            self.check_kind(id, page.attachment(id).is_some_and(|row| row.is_link))?;
            if page.folder(location.folder).map(|folder| fold(&folder.title)) != title.as_deref().map(fold) {
                let folder = TargetFolder::titled(client, &page, title.as_ref()).await?;
                if let Some(exposure) = Exposure::of_move(client, &page, id, location.folder, folder.existing()).await?
                {
                    return Err(exposure.refusal());
                }
                destination = Some((page, folder));
            }
        }
        if self.file.is_some() {
            listed = attachment_at(client, &location).await?;
        }
        Ok(PreparedEdit { wanted: self, location, destination, listed })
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
        let (before, attachment) = self.filled_form(client).await?;
        let form = &attachment.form;
        let mut changes = Changes::between(&before, &view(form));
        if let Some((_, folder)) = &self.destination {
            changes.note("folder", form.selected_label("folder"), folder.title());
            changes.merge(folder.changes());
        }
        changes.note("file", self.listed.as_ref().map(stored_file_view), self.wanted.file.as_ref().map(file_view));
        let mut unkept = None;
        if self.wanted.file.is_some() {
            let beginning = async {
                let mut file = self.old_file(client)?;
                file.size = attachment.file.as_ref().map(|shown| shown.size);
                file.download(client, LARGEST_KEPT_FILE).await
            };
            unkept = beginning.await.err();
        }
        say_what_stays(client, &attachment, self.destination.is_some(), unkept.as_ref());
        Ok(EditedAttachment { title: form.text("title").to_owned(), changes })
    }

    pub async fn save(mut self, writer: &Writer) -> Result<EditedAttachment> {
        let versions = self.read_versions(writer).await?;
        let (mut moved_to, mut folder_changes) = (None, Changes::default());
        if let Some((mut page, folder)) = self.destination.take() {
            folder_changes = folder.changes();
            moved_to = Some(folder.create_if_new(writer, &mut page).await?);
        }
        let (before, mut attachment) = self.filled_form(writer).await?;
        if let Some(folder) = &moved_to {
            choose_folder(&mut attachment.form, folder.as_ref())?;
        }
        let new_size = self.wanted.file.as_ref().map(|file| file.size);
        if let Some(file) = self.wanted.file {
            attachment.form.attach("file", file);
        } else if !attachment.form.has_changes() {
            return Ok(EditedAttachment {
                title: attachment.form.text("title").to_owned(),
                changes: Changes::default(),
            });
        }
        let unkept = versions.as_ref().and_then(|(old, _)| old.as_ref().err());
        let fields = say_what_stays(writer, &attachment, moved_to.is_some(), unkept);
        let replacement = match versions {
            Some((Ok(old), new)) => Replacement::keeping(writer, old, new, &attachment, self.listed.as_ref())?,
            _ => None,
        };
        let mut record = AttachmentEdited::new(&attachment, fields, replacement);
        let writer = &writer.recording(&record);
        let Location { owner, id, .. } = self.location;
        let sent = attachment.form.submit::<IgnoredAny>(writer, format!("editing attachment {id}")).await;
        let was_answered = sent.is_ok();
        let look = async {
            // Its address changes with its folder.
            let stored = AttachmentForm::find(writer, owner.event(), id).await?;
            let mut changes = Changes::between(&before, &view(&stored.form));
            changes.merge(folder_changes);
            let mut is_saved = has_stored(&stored.form, &attachment.form);
            if new_size.is_some() {
                let new_file = attachment_at(writer, &stored.location).await?;
                let [from, mut to] = [&self.listed, &new_file].map(|file| file.as_ref().map(stored_file_view));
                let listed_size = new_file.and_then(|file| file.size);
                is_saved &= (listed_size.is_none() || listed_size == new_size) && (was_answered || from != to);
                // Indico lists no size in a hidden folder.
                if listed_size.is_none() {
                    to.get_or_insert_default()["bytes"] = json!(new_size);
                }
                changes.note("file", from, to);
            }
            Ok(is_saved.then_some((stored.form, changes)))
        };
        let (stored, changes) = confirm(sent, look).await?;
        record.fields = record.fields.confirmed(&stored);
        writer.amend(&record);
        Ok(EditedAttachment { title: stored.text("title").to_owned(), changes })
    }

    fn old_file(&self, client: &Client) -> Result<File> {
        match Material::at(client, self.location.clone(), self.listed.clone())?.content {
            Content::File(file) => Ok(file),
            Content::Link(_) => Err(Error::invalid_input("A link has no file.")),
        }
    }

    /// The old and the new, if a record will need them. An old file that is broken can still be replaced.
    async fn read_versions(&self, writer: &Writer) -> Result<Option<(Result<OldFile>, Uploaded)>> {
        let Some(new) = &self.wanted.file else { return Ok(None) };
        let Some(new) = Uploaded::of(writer, new).await? else { return Ok(None) };
        let old = async { OldFile::fetch(writer, &self.old_file(writer)?).await };
        Ok(Some((old.await, new)))
    }

    /// With the values that it had.
    async fn filled_form(&self, client: &Client) -> Result<(Value, AttachmentForm)> {
        let mut attachment = AttachmentForm::load(client, self.location.clone()).await?;
        let form = &mut attachment.form;
        let before = view(form);
        self.wanted.check_kind(self.location.id, form.has("link_url"))?;
        form.set_given("title", self.wanted.title.as_deref())?;
        form.set_given("link_url", self.wanted.url.as_deref())?;
        Ok((before, attachment))
    }
}

pub(super) fn has_stored(stored: &Fields, sent: &Fields) -> bool {
    ["title", "folder", "link_url"].iter().all(|name| stored.text(name) == sent.text(name))
}

pub(super) fn view(form: &Fields) -> Value {
    json!({"title": form.text("title"), "folder": form.selected_label("folder"), "url": form.text("link_url")})
}

pub(super) fn file_view(file: &Upload) -> Value {
    json!({"filename": file.name, "bytes": file.size})
}

fn stored_file_view(file: &Attachment) -> Value {
    json!({"filename": file.filename, "bytes": file.size, "md5": file.checksum})
}
