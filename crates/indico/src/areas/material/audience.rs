//! Who sees material depends on its folder, so a move could show it to more people.

use indico_model::{Error, Result, if_allowed};

use super::fetch::Location;
use super::folders_of;
use super::shelf::{Row, Shelf};
use crate::form::Form;
use crate::http::Route;

pub(super) const FOLDER: Route = Route::get("event/{event}/manage{/owner}/attachments/{folder}/");

/// `to` is `None` for no folder or a new one.
pub(super) async fn check_move(shelf: &Shelf<'_>, location: &Location, to: Option<&Row>) -> Result<()> {
    let refuse = |cause: String| {
        Err(Error::conflict(format!(
            "{cause}, so moving it could show it to more people. If you mean to, do it in Indico."
        )))
    };
    let from = shelf.folder(location.folder);
    // Indico's pages name even material that is protected itself.
    let conceals = |folder: &&Row| folder.is_hidden || (folder.is_protected && !folder.is_always_visible);
    if let Some(from) = from.filter(conceals).filter(|_| !to.is_some_and(|to| to.is_hidden)) {
        return refuse(format!("Its folder {:?} hides this material", from.title));
    }
    if shelf.attachment(location.id).is_some_and(|row| row.is_protected) {
        return Ok(());
    }
    // Another protected folder would not do either, as it has its own list of readers.
    if let Some(from) = from.filter(|from| from.is_protected) {
        return refuse(format!("Only its folder {:?} protects this material", from.title));
    }
    if let Some(to) = to.filter(|to| to.is_protected) {
        let (is_public, has_readers) = tokio::try_join!(is_public(shelf), has_readers(shelf, to))?;
        if has_readers && !is_public {
            return refuse(format!("This material is protected, and the folder {:?} has readers of its own", to.title));
        }
    }
    Ok(())
}

async fn is_public(shelf: &Shelf<'_>) -> Result<bool> {
    Ok(if_allowed(folders_of(&shelf.client.anonymous(), shelf.owner).await)?.is_some())
}

/// Where a site keeps the list from speakers, there may be some.
async fn has_readers(shelf: &Shelf<'_>, folder: &Row) -> Result<bool> {
    let form = Form::load(shelf.client, FOLDER.at(&[&shelf.owner.event(), &shelf.owner.in_event(), &folder.folder]));
    Ok(form.await?.text("acl").trim() != "[]")
}
