//! Who sees material depends on its folder, so a move could show it to more people.

use indico_model::{Error, Result, if_allowed};

use super::folders_of;
use super::location::Location;
use super::management_page::{ManagementPage, Row};
use crate::Owner;
use crate::form::Form;
use crate::http::{Client, Route};

pub(super) const FOLDER: Route = Route::get("event/{event}/manage{/owner}/attachments/{folder}/");

/// `to` is `None` for no folder or a new one.
pub(super) async fn check_move(
    client: &Client,
    page: &ManagementPage,
    location: &Location,
    to: Option<&Row>,
) -> Result<()> {
    let refuse = |reason: String| {
        Err(Error::conflict(format!(
            "{reason}, so moving it could show it to more people. If you mean to, do it in Indico."
        )))
    };
    let from = page.folder(location.folder);
    // Indico's pages name even material that is protected itself.
    let conceals = |folder: &&Row| folder.is_hidden || (folder.is_protected && !folder.is_always_visible);
    if let Some(from) = from.filter(conceals).filter(|_| !to.is_some_and(|to| to.is_hidden)) {
        return refuse(format!("Its folder {:?} hides this material", from.title));
    }
    if page.attachment(location.id).is_some_and(|row| row.is_protected) {
        return Ok(());
    }
    // Another protected folder would not do either, as it has its own list of readers.
    if let Some(from) = from.filter(|from| from.is_protected) {
        return refuse(format!("Only its folder {:?} protects this material", from.title));
    }
    if let Some(to) = to.filter(|to| to.is_protected) {
        let (is_public, has_readers) =
            tokio::try_join!(is_public(client, page.owner), has_readers(client, page.owner, to))?;
        if has_readers && !is_public {
            return refuse(format!("This material is protected, and the folder {:?} has readers of its own", to.title));
        }
    }
    Ok(())
}

async fn is_public(client: &Client, owner: Owner) -> Result<bool> {
    Ok(if_allowed(folders_of(&client.anonymous(), owner).await)?.is_some())
}

/// Where a site keeps the list from speakers, there may be some.
async fn has_readers(client: &Client, owner: Owner, folder: &Row) -> Result<bool> {
    let form = Form::load(client, FOLDER.at(&[&owner.event(), &owner.in_event(), &folder.folder]));
    Ok(form.await?.text("acl").trim() != "[]")
}
