//! Removing a file or link that we added.

use futures::future::try_join_all;
use indico_model::ids::{AttachmentId, FolderId};
use indico_model::text::comma_list;
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::versions::{Uploaded, Version};
use super::{AttachmentEdited, filled_in, removal};
use crate::Owner;
use crate::html::is_same_title;
use crate::http::{Client, Route};
use crate::material::attachment_form::AttachmentForm;
use crate::material::management_page::{ManagementPage, Row};
use crate::material::{AttachmentDeletion, DELETE, EDIT};
use crate::undo::{Record, Reversal, Undoing, changed_since};

#[derive(Serialize, Deserialize)]
pub struct AttachmentAdded {
    pub(crate) owner: Owner,
    /// Once Indico has told it.
    pub(crate) attachment: Option<AttachmentId>,
    /// Of the owner's attachments.
    pub(crate) newest_before: Option<AttachmentId>,
    /// `None` for the default folder.
    pub(crate) folder: Option<FolderId>,
    /// Two while an upload has yet to get its own.
    pub(crate) titles: Vec<String>,
    pub(crate) url: Option<String>,
    pub(in crate::areas::material) file: Option<Uploaded>,
}

/// An attachment that may be ours, as it is now.
struct Candidate {
    attachment: AttachmentForm,
    version: Option<Version>,
}

impl Record for AttachmentAdded {
    const KIND: &'static str = "attachment_added";
    const ROUTES: Route = Route::group(&[EDIT, DELETE]);
    /// The title that an upload got goes with it.
    const INCLUDES: &'static [&'static str] = &[AttachmentEdited::KIND];

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let title = self.titles.last().map_or("", String::as_str);
        removal(&format!("the material {title:?}"), self.prepare_removal(&undoing.client).await)
    }
}

impl AttachmentAdded {
    pub(super) fn may_be(&self, row: &Row) -> bool {
        self.attachment.map_or(row.attachment > self.newest_before, |id| row.attachment == Some(id))
    }

    async fn prepare_removal(&self, client: &Client) -> Result<Reversal> {
        let Some(found) = self.find(client).await? else { return Ok(Reversal::default()) };
        self.require_untouched(&found)?;
        let (thing, id) = (found.attachment.to_string(), found.attachment.location.id);
        let deletion = AttachmentDeletion::prepare(client, self.owner.event(), id).await?;
        Ok(Reversal::new(vec![(thing, deletion.changes())], async |writer| deletion.delete(&writer).await))
    }

    /// Without an id, ours is the newer one that still has our title or our content.
    async fn find(&self, client: &Client) -> Result<Option<Candidate>> {
        if let Some(id) = self.attachment {
            return self.read(client, id).await.map(Some);
        }
        let page = ManagementPage::read(client, self.owner).await?;
        let newer: Vec<_> =
            page.attachments().filter(|row| self.may_be(row)).filter_map(|row| row.attachment).collect();
        let mut found = try_join_all(newer.into_iter().map(|id| self.read(client, id))).await?;
        found.retain(|found| self.has_title(found) || self.has_content(found));
        if found.len() > 1 {
            let found = comma_list(found.iter().map(|found| &found.attachment), 10);
            return Err(Error::conflict(format!("Which of these the call added cannot be told: {found}.")));
        }
        Ok(found.pop())
    }

    async fn read(&self, client: &Client, id: AttachmentId) -> Result<Candidate> {
        let attachment = AttachmentForm::find(client, self.owner.event(), id).await?;
        let version = match self.file.as_ref().filter(|_| !attachment.form.has("link_url")) {
            Some(file) => Some(Version::present(client, &attachment, &[file.bytes]).await?),
            None => None,
        };
        Ok(Candidate { attachment, version })
    }

    fn has_title(&self, found: &Candidate) -> bool {
        self.titles.iter().any(|title| is_same_title(title, found.attachment.form.text("title")))
    }

    fn has_content(&self, Candidate { attachment, version }: &Candidate) -> bool {
        match self.file.as_ref().zip(version.as_ref()) {
            Some((file, version)) => file.is(version),
            None => self.url.as_deref() == Some(attachment.form.text("link_url")),
        }
    }

    fn require_untouched(&self, found: &Candidate) -> Result<()> {
        let Candidate { attachment, version } = found;
        let form = &attachment.form;
        let content = match version {
            Some(version) => ("file", version.view()),
            None => ("url", form.text("link_url").into()),
        };
        let differences = [
            (!self.has_title(found)).then(|| ("title", form.text("title").into())),
            (attachment.chosen_folder() != self.folder).then(|| ("folder", form.selected_label("folder").into())),
            (!self.has_content(found)).then_some(content),
            filled_in(form),
        ];
        differences
            .into_iter()
            .flatten()
            .next()
            .map_or(Ok(()), |(field, now)| Err(changed_since(attachment, field, now)))
    }
}
