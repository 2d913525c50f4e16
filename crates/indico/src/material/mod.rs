//! Files and links attached to an event, session, talk or subcontribution.

mod fetch;
mod shelf;
mod write;

use serde::Deserialize;

pub use fetch::{Content, DOWNLOAD, FIND, File, Material};
pub use write::{ADD_LINK, Added, DELETE, EDIT, LinkUrl, MaterialEdit, UPLOAD, add_link, delete, upload};

use crate::http::{Client, Route};
use crate::ids::{AttachmentId, FolderId};
use crate::{Owner, Result, export};

pub const LIST: Route = export::ATTACHMENTS;

#[derive(Debug, Clone, Deserialize)]
pub struct Folder {
    pub id: FolderId,
    /// `None` for the default folder.
    pub title: Option<String>,
    pub attachments: Vec<Attachment>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Attachment {
    pub id: AttachmentId,
    pub title: String,
    pub download_url: String,
    pub link_url: Option<String>,
    pub filename: Option<String>,
    pub size: Option<u64>,
    pub checksum: Option<String>,
}

/// The folders of one owner, with what the caller may see in them.
pub async fn folders_of(client: &Client, owner: Owner) -> Result<Vec<Folder>> {
    #[derive(Deserialize)]
    struct Listing {
        folders: Vec<Folder>,
    }

    Ok(export::fetch::<Listing>(client, LIST.at(&[&owner.in_exports()])).await?.folders)
}
