//! Rows of files and links.

use indico::material::{Attachment, Folder};
use indico_model::ids::AttachmentId;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct MaterialRow {
    attachment_id: AttachmentId,
    title: String,
    folder: Option<String>,
    /// Only when true: Indico's pages do not show its folder.
    hidden: Option<bool>,
    filename: Option<String>,
    bytes: Option<u64>,
    /// A file's address in Indico, or where a link leads.
    url: String,
}

impl MaterialRow {
    pub fn new(folder: &Folder, attachment: &Attachment) -> Self {
        Self {
            attachment_id: attachment.id,
            title: attachment.title.clone(),
            folder: folder.title.clone(),
            hidden: folder.is_hidden.then_some(true),
            filename: attachment.filename.clone().filter(|name| *name != attachment.title),
            bytes: attachment.size,
            url: attachment.link_url.as_ref().unwrap_or(&attachment.download_url).clone(),
        }
    }

    pub fn all(folders: Vec<Folder>) -> Vec<Self> {
        folders.iter().flat_map(|folder| folder.attachments.iter().map(|it| Self::new(folder, it))).collect()
    }
}
