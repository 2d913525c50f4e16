//! An attachment's form, which says more of it than any listing does, and does so in hidden folders too.

use indico_model::ids::{AttachmentId, EventId, FolderId};
use indico_model::{Error, Result};
use serde::Deserialize;

use super::EDIT;
use super::location::Location;
use crate::form::{Fields, Form};
use crate::html::select;
use crate::http::Client;

pub(super) struct AttachmentForm {
    pub location: Location,
    pub form: Form,
    /// `None` for a link.
    pub file: Option<ShownFile>,
}

#[derive(Deserialize)]
pub(super) struct ShownFile {
    pub filename: String,
    pub content_type: String,
    pub size: u64,
}

impl AttachmentForm {
    pub async fn find(client: &Client, event: EventId, id: AttachmentId) -> Result<Self> {
        Self::load(client, Location::of(client, event, id).await?).await
    }

    pub async fn load(client: &Client, location: Location) -> Result<Self> {
        let target = location.managed_at(EDIT);
        let (fields, page) = Fields::read_with_page(&client.read(target.clone()).page().await?);
        let shown = select(page.root_element(), "#dz-file").pop().and_then(|zone| zone.attr("data-value"));
        let file = shown.and_then(|json| serde_json::from_str(json).ok());
        Ok(Self { location, form: Form::with_fields(target, fields), file })
    }

    pub fn shown_file(&self) -> Result<&ShownFile> {
        self.file.as_ref().ok_or_else(|| Error::unsupported(format!("Indico's form shows no file of {self}.")))
    }

    /// `None` for the default folder.
    pub fn chosen_folder(&self) -> Option<FolderId> {
        self.form.text("folder").parse().ok()
    }
}

impl std::fmt::Display for AttachmentForm {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "attachment {} {:?}", self.location.id, self.form.text("title"))
    }
}
