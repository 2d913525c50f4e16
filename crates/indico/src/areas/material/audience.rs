//! Who sees material depends on its folder, so a move could show it to more people.

use indico_model::ids::{AttachmentId, FolderId};
use indico_model::{Error, Result, if_allowed};

use super::folders_of;
use super::management_page::{ManagementPage, Row};
use crate::Owner;
use crate::form::Form;
use crate::http::{Client, Route};

pub(super) const FOLDER: Route = Route::get("event/{event}/manage{/owner}/attachments/{folder}/");

/// How a move could show material to more people.
pub(super) struct Exposure {
    reason: String,
    /// The title of the protected folder whose readers gain, if it is not everyone who may see the owner.
    readers_of: Option<String>,
}

impl Exposure {
    /// `to` is `None` for no folder or a new one.
    pub async fn of_move(
        client: &Client,
        page: &ManagementPage,
        id: AttachmentId,
        from: FolderId,
        to: Option<&Row>,
    ) -> Result<Option<Self>> {
        let (from, protected) = (page.folder(from), to.filter(|to| to.is_protected));
        let exposure = |reason, to: Option<&Row>| Ok(Some(Self { reason, readers_of: to.map(|to| to.title.clone()) }));
        // Indico's pages name even material that is protected itself.
        let conceals = |folder: &&Row| folder.is_hidden || (folder.is_protected && !folder.is_always_visible);
        if let Some(from) = from.filter(conceals).filter(|_| !to.is_some_and(|to| to.is_hidden)) {
            return exposure(format!("Its folder {:?} hides this material", from.title), protected.filter(conceals));
        }
        if page.attachment(id).is_some_and(|row| row.is_protected) {
            return Ok(None);
        }
        // Another protected folder would not do either, as it has its own list of readers.
        if let Some(from) = from.filter(|from| from.is_protected) {
            return exposure(format!("Only its folder {:?} protects this material", from.title), protected);
        }
        let Some(to) = protected else { return Ok(None) };
        let (is_public, has_readers) =
            tokio::try_join!(is_public(client, page.owner), has_readers(client, page.owner, to))?;
        if has_readers && !is_public {
            let reason = format!("This material is protected, and the folder {:?} has readers of its own", to.title);
            return exposure(reason, protected);
        }
        Ok(None)
    }

    pub fn refusal(self) -> Error {
        let reason = self.reason;
        Error::conflict(format!(
            "{reason}, so moving it could show it to more people. If you mean to, do it in Indico."
        ))
    }

    pub fn who_gains(self, owner: Owner, what: &str) -> String {
        match self.readers_of {
            Some(folder) => format!("The readers of the folder {folder:?} could see {what}."),
            None => format!("Everyone who may see {owner} could see {what}."),
        }
    }
}

async fn is_public(client: &Client, owner: Owner) -> Result<bool> {
    Ok(if_allowed(folders_of(&client.anonymous(), owner).await)?.is_some())
}

/// Where a site keeps the list from speakers, there may be some.
async fn has_readers(client: &Client, owner: Owner, folder: &Row) -> Result<bool> {
    let form = Form::load(client, FOLDER.at(&[&owner.event(), &owner.in_event(), &folder.folder]));
    Ok(form.await?.text("acl").trim() != "[]")
}
