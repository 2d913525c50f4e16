//! Removing a folder that a call made along the way. One that is in use by now stays, and holds up nothing else.

use indico_model::ids::FolderId;
use indico_model::{Changes, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{AttachmentAdded, AttachmentEdited, filled_in, removal};
use crate::Owner;
use crate::form::Form;
use crate::html::is_same_title;
use crate::http::{Route, Verb, Writer, confirm};
use crate::material::audience::FOLDER;
use crate::material::management_page::{MANAGEMENT_PAGE, ManagementPage, Row};
use crate::undo::{Record, Reversal, Undoing};

const DELETE_FOLDER: Route = Route::new(Verb::Delete, FOLDER.path);

#[derive(Serialize, Deserialize)]
pub struct FolderCreated {
    pub(crate) owner: Owner,
    /// Once Indico has told it.
    pub(crate) folder: Option<FolderId>,
    /// Of the owner's folders.
    pub(crate) newest_before: Option<FolderId>,
    pub(crate) title: String,
}

impl Record for FolderCreated {
    const KIND: &'static str = "folder_created";
    const ROUTES: Route = Route::group(&[MANAGEMENT_PAGE, FOLDER, DELETE_FOLDER]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        removal(&format!("the folder {:?}", self.title), self.prepare_removal(undoing).await)
    }
}

impl FolderCreated {
    async fn prepare_removal(&self, undoing: &Undoing) -> Result<Reversal> {
        let (client, owner) = (&undoing.client, self.owner);
        let page = ManagementPage::read(client, owner).await?;
        let Some(folder) = page.folders().find(|row| self.may_be(row)) else { return Ok(Reversal::default()) };
        let (id, thing) = (folder.folder, format!("{folder} {:?}", folder.title));
        let form = Form::load(client, FOLDER.at(&[&owner.event(), &owner.in_event(), &id])).await?;
        let (added, edited) = (undoing.records::<AttachmentAdded>()?, undoing.records::<AttachmentEdited>()?);
        let leaves = |row: &Row| added.iter().any(|it| it.may_be(row)) || edited.iter().any(|it| it.is_of(row));
        let is_as_made =
            is_same_title(&folder.title, &self.title) && folder.is_always_visible && filled_in(&form).is_none();
        if !is_as_made || !page.inside(id).all(leaves) {
            client.warn(stays(&thing));
            return Ok(Reversal::default());
        }
        let changes = vec![(thing.clone(), Changes::removing(json!({"title": folder.title})))];
        // It is prepared again once our own material has left. Indico would delete whatever is in it.
        let is_empty = page.inside(id).next().is_none();
        Ok(Reversal::new(changes, async move |writer| {
            if is_empty {
                return delete(&writer, owner, id).await;
            }
            writer.warn(stays(&thing));
            Ok(())
        }))
    }

    fn may_be(&self, row: &Row) -> bool {
        let is_like_ours = Some(row.folder) > self.newest_before && is_same_title(&row.title, &self.title);
        self.folder.map_or(is_like_ours, |id| row.folder == id)
    }
}

fn stays(thing: &str) -> String {
    format!("The new {thing} stays, as it has since been changed or given other material.")
}

async fn delete(writer: &Writer, owner: Owner, id: FolderId) -> Result<()> {
    let target = DELETE_FOLDER.at(&[&owner.event(), &owner.in_event(), &id]);
    let sent = writer.write(target, format!("deleting folder {id}")).done().await;
    confirm(sent, async { Ok(ManagementPage::read(writer, owner).await?.folder(id).is_none().then_some(())) }).await
}
