//! Giving an attachment back its title, folder, address or file.

use indico_model::ids::{AttachmentId, EventId, FolderId};
use indico_model::{Changes, Code, Error, Result};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use super::versions::{OldFile, Uploaded, Version, exported};
use crate::form::FieldEdits;
use crate::http::{Client, KeptFile, Route, Writer, confirm};
use crate::material::attachment_form::AttachmentForm;
use crate::material::audience::Exposure;
use crate::material::edit::{has_stored, view};
use crate::material::management_page::{ManagementPage, Row};
use crate::material::{Attachment, EDIT};
use crate::undo::{LARGEST_KEPT_FILE, Record, Reversal, Undoing, changed_since};

#[derive(Serialize, Deserialize)]
pub struct AttachmentEdited {
    event: EventId,
    attachment: AttachmentId,
    pub(crate) fields: FieldEdits,
    /// Only if the old file could be kept.
    file: Option<Replacement>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::areas::material) struct Replacement {
    before: Version,
    kept: KeptFile,
    written: Uploaded,
    /// These three say who could see the old file: it may have been replaced so that more people can have the new.
    folder: FolderId,
    was_public: bool,
    had_own_protection: bool,
}

impl Replacement {
    /// `listed` is the attachment in its owner's listing.
    pub fn keeping(
        writer: &Writer,
        old: OldFile,
        written: Uploaded,
        attachment: &AttachmentForm,
        listed: Option<&Attachment>,
    ) -> Result<Option<Self>> {
        let (folder, had_own_protection) = (attachment.location.folder, attachment.form.is_ticked("protected"));
        let (was_public, kept) = (listed.is_some_and(Attachment::is_public), old.keep(writer, attachment)?);
        Ok(kept.map(|(before, kept)| Self { before, kept, written, folder, was_public, had_own_protection }))
    }
}

/// Says what of an edit cannot be undone, and gives the fields that can. `unkept` is why the old file is not kept.
pub(in crate::areas::material) fn say_what_stays(
    client: &Client,
    attachment: &AttachmentForm,
    is_moved: bool,
    unkept: Option<&Error>,
) -> FieldEdits {
    let mut fields = FieldEdits::intended(&attachment.form);
    let reason = match unkept.map(|error| error.code) {
        Some(Code::TooLarge) => format!("The old file is over {} MiB, too large to keep.", LARGEST_KEPT_FILE >> 20),
        Some(_) => "The old file cannot be downloaded, and so is not kept.".to_owned(),
        None if fields.clone().take("link_url").is_some_and(|url| !url.before.iter().all(|url| is_taken(url))) => {
            fields.take("link_url");
            "The old url is no whole web address, which Indico may refuse to take back.".to_owned()
        }
        None => return fields,
    };
    match is_moved || fields.has("title") {
        true => client.cannot_undo_part(reason + " Only the title and the folder can go back."),
        false => client.cannot_undo(reason),
    }
    fields
}

/// Older releases stored any text as a link. Newer ones want a host with a top-level domain.
fn is_taken(url: &str) -> bool {
    let has_domain =
        |url: Url| url.host().is_some_and(|host| !matches!(host, Host::Domain(name) if !name.contains('.')));
    url.contains("://") && Url::parse(url).is_ok_and(has_domain)
}

impl Record for AttachmentEdited {
    const KIND: &'static str = "attachment_edited";
    const ROUTES: Route = EDIT;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let client = &undoing.client;
        let mut attachment = AttachmentForm::find(client, self.event, self.attachment).await?;
        let (thing, present) = (attachment.to_string(), view(&attachment.form));
        self.fields.restore(&mut attachment.form, &thing, |form| Ok(view(form)))?;
        if attachment.chosen_folder().is_some() && attachment.form.selected_label("folder").is_empty() {
            return Err(Error::conflict(format!("The folder that {thing} was in has been deleted since.")));
        }
        let mut changes = Changes::between(&present, &view(&attachment.form));
        let mut returning = None;
        if let Some(file) = self.file {
            let now = Version::present(client, &attachment, &[file.before.bytes, file.written.bytes]).await?;
            if now != file.before {
                if !file.written.is(&now) {
                    return Err(changed_since(&thing, "file", now.view()));
                }
                changes.note("file", now.view(), file.before.view());
                returning = Some(file);
            }
        }
        if returning.is_none() && !attachment.form.has_changes() {
            return Ok(Reversal::default());
        }
        let opening = opening(client, &attachment, &thing, returning.as_ref()).await?;
        let undoing = undoing.clone();
        let apply = async move |writer| restore(&writer, &undoing, attachment, returning).await;
        Ok(Reversal::new(vec![(thing, changes)], apply).opening(opening))
    }
}

impl AttachmentEdited {
    pub(in crate::areas::material) fn new(
        attachment: &AttachmentForm,
        fields: FieldEdits,
        file: Option<Replacement>,
    ) -> Self {
        Self { event: attachment.location.owner.event(), attachment: attachment.location.id, fields, file }
    }

    pub(super) fn is_of(&self, row: &Row) -> bool {
        row.attachment == Some(self.attachment)
    }
}

/// Who gains by the move back, or by an old file's return to an attachment that has been opened since.
async fn opening(
    client: &Client,
    attachment: &AttachmentForm,
    thing: &str,
    returning: Option<&Replacement>,
) -> Result<Option<String>> {
    let (location, moves) = (&attachment.location, attachment.form.is_changed("folder"));
    let left = match moves {
        true => Some(location.folder),
        false => returning.map(|file| file.folder).filter(|then| *then != location.folder),
    };
    let old_file = format!("the old file of {thing}");
    if let Some(left) = left {
        let page = ManagementPage::read(client, location.owner).await?;
        let to = attachment.chosen_folder().and_then(|folder| page.folder(folder));
        if let Some(exposure) = Exposure::of_move(client, &page, location.id, left, to).await? {
            return Ok(Some(exposure.who_gains(location.owner, if moves { thing } else { &old_file })));
        }
    }
    let Some(file) = returning else { return Ok(None) };
    if file.had_own_protection && !attachment.form.is_ticked("protected") {
        return Ok(Some(format!("Everyone who may see its folder would get {old_file}, which was protected.")));
    }
    let has_become_public =
        !file.was_public && !moves && exported(client, location).await?.as_ref().is_some_and(Attachment::is_public);
    Ok(has_become_public.then(|| format!("Everyone would get {old_file}, which was not public.")))
}

async fn restore(
    writer: &Writer,
    undoing: &Undoing,
    mut attachment: AttachmentForm,
    file: Option<Replacement>,
) -> Result<()> {
    let (event, id) = (attachment.location.owner.event(), attachment.location.id);
    if let Some(file) = &file {
        attachment.form.attach("file", file.before.upload(undoing, file.kept)?);
    }
    let sent = attachment.form.submit::<IgnoredAny>(writer, format!("restoring attachment {id}")).await;
    let look = async {
        let stored = AttachmentForm::find(writer, event, id).await?;
        let has_file = match &file {
            Some(file) => Version::present(writer, &stored, &[file.before.bytes]).await?.has_content_of(&file.before),
            None => true,
        };
        Ok((has_file && has_stored(&stored.form, &attachment.form)).then_some(()))
    };
    confirm(sent, look).await
}
