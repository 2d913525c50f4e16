//! The material of one owner.

use indico_model::{Result, if_allowed};
use serde::Deserialize;

use super::location::Location;
use super::management_page::{MANAGEMENT_PAGE, ManagementPage};
use super::{Attachment, Folder};
use crate::http::{Client, Route};
use crate::{Owner, export};

pub const LIST: Route = export::ATTACHMENTS;
pub const LIST_ALL: Route = Route::group(&[LIST, MANAGEMENT_PAGE]);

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
    let (mut folders, page) =
        tokio::try_join!(folders_of(client, owner), client.if_entitled(ManagementPage::read(client, owner)))?;
    page.inspect(|page| page.complete(client, &mut folders));
    Ok(folders)
}

/// Whether an owner has a file or link. `None` if it may have one that the caller cannot see.
pub async fn has_any(client: &Client, owner: Owner) -> Result<Option<bool>> {
    match if_allowed(folders_of(client, owner).await)? {
        Some(exported) => has_any_beside(client, owner, &exported).await,
        None => Ok(None),
    }
}

pub(crate) async fn has_any_beside(client: &Client, owner: Owner, exported: &[Folder]) -> Result<Option<bool>> {
    if exported.iter().any(|folder| !folder.attachments.is_empty()) {
        return Ok(Some(true));
    }
    Ok(match client.if_entitled(ManagementPage::read(client, owner)).await? {
        Some(page) => Some(page.attachments().next().is_some()),
        // A folder exports as empty whether its files were deleted or are protected.
        None => exported.is_empty().then_some(false),
    })
}

/// Adds those folders to what an export gave.
pub(crate) async fn add_unlisted(client: &Client, owner: Owner, folders: &mut Vec<Folder>) -> Result<()> {
    client.if_entitled(ManagementPage::read(client, owner)).await?.inspect(|page| page.complete(client, folders));
    Ok(())
}

/// `None` if the caller may not list it. A hidden folder, as that of the pictures in minutes is, only its managers may.
pub(super) async fn attachment_at(client: &Client, location: &Location) -> Result<Option<Attachment>> {
    let Some(mut folders) = if_allowed(folders_of(client, location.owner).await)? else { return Ok(None) };
    if folders.iter().all(|folder| folder.id != location.folder) {
        add_unlisted(client, location.owner, &mut folders).await?;
    }
    Ok(folders.into_iter().flat_map(|folder| folder.attachments).find(|attachment| attachment.id == location.id))
}
