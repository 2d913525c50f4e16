//! Adding a link or a file.

use indico_model::ids::AttachmentId;
use indico_model::{Cause, Changes, Error, LinkUrl, Result, Title};
use serde_json::json;

use super::edit::{AttachmentEdit, EDIT, file_view};
use super::folders::{CREATE_FOLDER, TargetFolder, choose_folder};
use super::management_page::{MANAGEMENT_PAGE, ManagementPage, Row};
use super::undo::{AttachmentAdded, Uploaded};
use crate::Owner;
use crate::form::Form;
use crate::http::{Client, Route, Upload, Writer};

pub const ADD_LINK: Route =
    Route::form("event/{event}/manage{/owner}/attachments/add/link", &["title", "link_url", "folder"])
        .also(&[MANAGEMENT_PAGE, CREATE_FOLDER]);
pub const UPLOAD: Route = Route::form("event/{event}/manage{/owner}/attachments/add/files", &["folder"]).also(&[EDIT]);

/// A filled creation form.
pub struct NewAttachment {
    page: ManagementPage,
    form: Form,
    folder: TargetFolder,
    first_title: String,
    /// Indico titles an upload with its file name, so another title takes an edit.
    later_title: Option<Title>,
    file: Option<Upload>,
}

pub struct CreatedAttachment {
    pub id: AttachmentId,
    pub title: String,
    pub url: Option<String>,
}

impl NewAttachment {
    pub async fn link(
        client: &Client,
        owner: Owner,
        url: &LinkUrl,
        title: &Title,
        folder: Option<&Title>,
    ) -> Result<Self> {
        let mut new = Self::load(client, owner, ADD_LINK, title, folder).await?;
        new.form.set("title", title)?;
        new.form.set("link_url", url)?;
        Ok(new)
    }

    pub async fn file(
        client: &Client,
        owner: Owner,
        file: Upload,
        title: Option<Title>,
        folder: Option<&Title>,
    ) -> Result<Self> {
        let mut new = Self::load(client, owner, UPLOAD, &file.name, folder).await?;
        (new.later_title, new.file) = (title.filter(|title| **title != file.name), Some(file));
        Ok(new)
    }

    async fn load(client: &Client, owner: Owner, route: Route, title: &str, folder: Option<&Title>) -> Result<Self> {
        let form = Form::load(client, route.at(&[&owner.event(), &owner.in_event()]));
        let (page, mut form) = tokio::try_join!(ManagementPage::read(client, owner), form)?;
        let folder = TargetFolder::titled(client, &page, folder).await?;
        choose_folder(&mut form, folder.existing())?;
        if folder.existing().is_some_and(|folder| folder.is_protected) {
            client.warn("The folder is protected, so its own readers see this, whether or not they may see the event.");
        }
        Ok(Self { page, form, folder, first_title: title.to_owned(), later_title: None, file: None })
    }

    pub fn title(&self) -> &str {
        self.later_title.as_deref().unwrap_or(&self.first_title)
    }

    /// Empty for none.
    pub fn folder_title(&self) -> &str {
        self.folder.title()
    }

    pub fn is_hidden(&self) -> bool {
        self.folder.existing().is_some_and(|folder| folder.is_hidden)
    }

    pub fn changes(&self) -> Changes {
        let (title, folder, url) = (self.title(), self.folder_title(), self.form.text("link_url"));
        let file = self.file.as_ref().map(file_view);
        let mut changes = Changes::creating(json!({"title": title, "folder": folder, "url": url, "file": file}));
        changes.merge(self.folder.changes());
        changes
    }

    pub async fn create(self, writer: &Writer) -> Result<CreatedAttachment> {
        let Self { mut page, mut form, folder, first_title, later_title, file } = self;
        let mut uploaded = None;
        if let Some(file) = file {
            uploaded = Uploaded::of(writer, &file).await?;
            form.attach("files", file);
        }
        let folder = folder.create_if_new(writer, &mut page).await?;
        choose_folder(&mut form, folder.as_ref())?;
        let named: Vec<_> = page.folders().map(|folder| folder.folder).collect();
        let is_in_folder =
            |row: &Row| folder.as_ref().map_or(!named.contains(&row.folder), |folder| folder.folder == row.folder);
        let is_ours = |row: &Row| row.attachment.is_some() && is_in_folder(row);
        let mut record = AttachmentAdded {
            owner: page.owner,
            attachment: None,
            newest_before: page.attachments().filter_map(|row| row.attachment).max(),
            folder: folder.as_ref().map(|folder| folder.folder),
            titles: [&*first_title].into_iter().chain(later_title.as_deref()).map(str::to_owned).collect(),
            url: form.values("link_url").first().cloned(),
            file: uploaded,
        };
        let writer = &writer.recording(&record);
        let row = page.add_row(writer, form, format!("adding {first_title:?}"), &first_title, is_ours).await?;
        let id = row.attachment.ok_or_else(|| Error::unsupported("Indico lists the new material without an id."))?;
        record.attachment = Some(id);
        writer.amend(&record);
        let title = match later_title {
            Some(title) => rename(writer, page.owner, id, title).await.map_err(|error| {
                error.and(format_args!("The file is attachment {id}.")).because(Cause::UploadUntitled)
            })?,
            None => row.title,
        };
        writer.amend(&AttachmentAdded { titles: vec![title.clone()], ..record });
        let url = row.href.and_then(|href| writer.site().base().join(&href).ok()).map(String::from);
        Ok(CreatedAttachment { id, title, url })
    }
}

async fn rename(writer: &Writer, owner: Owner, id: AttachmentId, title: Title) -> Result<String> {
    let edit = AttachmentEdit { title: Some(title), ..AttachmentEdit::default() };
    Ok(edit.prepare(writer, owner.event(), id).await?.save(writer).await?.title)
}
