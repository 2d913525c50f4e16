//! Files and links attached to an event, session, contribution or subcontribution.

mod address;
mod attachment_form;
mod audience;
mod create;
mod delete;
mod download;
mod edit;
mod folders;
mod list;
mod location;
mod management_page;
mod undo;

use indico_model::ids::{AttachmentId, FolderId};
use indico_model::time::Timestamp;
use serde::Deserialize;

pub use address::{Addressed, FOLLOW_ADDRESS};
pub use create::{ADD_LINK, CreatedAttachment, NewAttachment, UPLOAD};
pub use delete::{AttachmentDeletion, DELETE};
pub use download::{Content, DOWNLOAD, FIND, File, Material};
pub use edit::{AttachmentEdit, EDIT, EditedAttachment, PreparedEdit};
pub use list::{LIST, LIST_ALL, all_folders_of, folders_of, has_any};
pub(crate) use list::{add_unlisted, has_any_beside};
pub use location::{missing, owner_of};
pub use undo::{AttachmentAdded, AttachmentEdited, FolderCreated};

#[derive(Debug, Clone, Deserialize)]
pub struct Folder {
    pub id: FolderId,
    /// `None` for the default folder.
    pub title: Option<String>,
    pub attachments: Vec<Attachment>,
    /// From Indico's pages and exports, but not from someone who has a file's address.
    #[serde(skip)]
    pub is_hidden: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Attachment {
    pub id: AttachmentId,
    pub title: String,
    pub download_url: String,
    pub link_url: Option<String>,
    pub filename: Option<String>,
    /// Only the export has it, as with the checksum.
    pub size: Option<u64>,
    pub checksum: Option<String>,
    /// When it was added or copied, or last had its file, title, description, folder or protection mode changed.
    /// Only the export has it.
    #[serde(rename = "modified_dt")]
    pub modified: Option<Timestamp>,
    /// By its own setting or any above it. Of what no export lists, only its own and its folder's are known.
    pub is_protected: Option<bool>,
}

impl Attachment {
    /// What no export lists is not.
    fn is_public(&self) -> bool {
        self.is_protected == Some(false)
    }
}
