//! Files and links attached to an event, session, contribution or subcontribution.

mod audience;
mod fetch;
mod shelf;
mod write;

use serde::Deserialize;

pub use fetch::{Content, DOWNLOAD, FIND, File, Material};
pub use write::{ADD_LINK, Added, DELETE, EDIT, LinkUrl, MaterialEdit, UPLOAD, add_link, delete, upload};

use self::shelf::{SHELF, Shelf};
use crate::http::{Client, Route};
use crate::{Owner, export};
use indico_model::Result;
use indico_model::ids::{AttachmentId, FolderId};

pub const LIST: Route = export::ATTACHMENTS;
pub const LIST_ALL: Route = Route::group(&[LIST, SHELF]);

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
}

/// The folders of one owner, with what the caller may see in them.
pub async fn folders_of(client: &Client, owner: Owner) -> Result<Vec<Folder>> {
    #[derive(Deserialize)]
    struct Listing {
        folders: Vec<Folder>,
    }

    Ok(export::fetch::<Listing>(client, LIST.at(&[&owner.in_exports()])).await?.folders)
}

/// The same and, for those who manage the material, the folders that no export has.
pub async fn all_folders_of(client: &Client, owner: Owner) -> Result<Vec<Folder>> {
    let (mut folders, shelf) =
        tokio::try_join!(folders_of(client, owner), client.if_entitled(Shelf::read(client, owner)))?;
    shelf.inspect(|shelf| shelf.complete(&mut folders));
    Ok(folders)
}

/// Adds those folders to what an export gave.
pub(crate) async fn add_unlisted(client: &Client, owner: Owner, folders: &mut Vec<Folder>) -> Result<()> {
    client.if_entitled(Shelf::read(client, owner)).await?.inspect(|shelf| shelf.complete(folders));
    Ok(())
}
