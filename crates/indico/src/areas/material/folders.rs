//! The folder that an attachment goes into, which is created if there is none of its title.

use indico_model::text::{fold, pick};
use indico_model::{Changes, Result, Title};

use super::management_page::{ManagementPage, Row};
use super::undo::FolderCreated;
use crate::form::Form;
use crate::http::{Client, Route, Writer};

pub(super) const CREATE_FOLDER: Route =
    Route::form("event/{event}/manage{/owner}/attachments/create-folder", &["title"]);

pub(super) enum TargetFolder {
    /// Indico's nameless one, which people see as no folder.
    Default,
    Existing(Row),
    /// Its filled creation form.
    New(Box<Form>),
}

impl TargetFolder {
    pub async fn titled(client: &Client, page: &ManagementPage, title: Option<&Title>) -> Result<Self> {
        let Some(title) = title else { return Ok(Self::Default) };
        if page.folders().any(|folder| fold(&folder.title) == fold(title)) {
            let folder = pick(page.folders(), title, |folder| vec![&folder.title]);
            return Ok(Self::Existing(folder.map_err(|error| error.about("folder"))?.clone()));
        }
        let mut form = Form::load(client, CREATE_FOLDER.at(&[&page.owner.event(), &page.owner.in_event()])).await?;
        form.set("title", title)?;
        Ok(Self::New(Box::new(form)))
    }

    pub fn existing(&self) -> Option<&Row> {
        if let Self::Existing(folder) = self { Some(folder) } else { None }
    }

    /// Empty for the default folder.
    pub fn title(&self) -> &str {
        match self {
            Self::Default => "",
            Self::Existing(folder) => &folder.title,
            Self::New(form) => form.text("title"),
        }
    }

    pub fn changes(&self) -> Changes {
        let mut changes = Changes::default();
        changes.note("new_folder", None, matches!(self, Self::New(_)).then(|| self.title()));
        changes
    }

    /// Gives `None` for the default folder.
    pub async fn create_if_new(self, writer: &Writer, page: &mut ManagementPage) -> Result<Option<Row>> {
        let title = self.title().to_owned();
        match self {
            Self::Default => Ok(None),
            Self::Existing(folder) => Ok(Some(folder)),
            Self::New(form) => {
                let action = format!("creating the folder {title:?}");
                let newest_before = page.folders().map(|row| row.folder).max();
                let record = FolderCreated { owner: page.owner, folder: None, newest_before, title };
                let writer = writer.recording(&record);
                let row = page.add_row(&writer, *form, action, &record.title, |row| row.attachment.is_none()).await?;
                writer.amend(&FolderCreated { folder: Some(row.folder), ..record });
                Ok(Some(row))
            }
        }
    }
}

/// Chooses a folder in an attachment's form, even one that is newer than the form.
pub(super) fn choose_folder(form: &mut Form, folder: Option<&Row>) -> Result<()> {
    let value = folder.map_or_else(|| form.choice("folder", ""), |folder| Ok(folder.folder.to_string()))?;
    form.set("folder", &value)
}
