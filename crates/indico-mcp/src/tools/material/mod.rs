//! Files, links and minutes.

mod add_link;
mod delete_material;
mod list_material;
mod read_material;
mod read_minutes;
mod update_material;
mod upload_file;
mod write_minutes;

use indico::Owner;
use indico::material::Added;
use indico_model::Title;

use super::prelude::*;
use crate::tools::common::owner::Within;

super::toolset![
    list_material,
    read_material,
    add_link,
    upload_file,
    update_material,
    read_minutes,
    write_minutes,
    delete_material
];

/// What a write did its work on.
#[derive(Serialize)]
struct Attached {
    event_id: EventId,
    #[serde(flatten)]
    within: Within,
    attachment_id: AttachmentId,
    title: Option<String>,
    folder: Option<String>,
    /// Only when true: Indico's pages do not show its folder.
    hidden: Option<bool>,
    url: Option<String>,
}

impl Attached {
    fn new(owner: Owner, attachment_id: AttachmentId, title: Option<String>) -> Self {
        let (folder, hidden, url) = Default::default();
        Self { event_id: owner.event(), within: owner.into(), attachment_id, title, folder, hidden, url }
    }

    fn added(call: &Call, owner: Owner, added: Added) -> Self {
        if added.is_in_protected_folder {
            call.warn("The folder is protected, so its own readers see this, whether or not they may see the event.");
        }
        Self {
            folder: added.folder,
            hidden: added.is_hidden.then_some(true),
            url: added.url,
            ..Self::new(owner, added.id, Some(added.title))
        }
    }
}

/// An empty title means no folder.
fn folder_title(folder: &str) -> Result<Option<Title>> {
    (!folder.trim().is_empty()).then(|| folder.parse().map_err(|error: Error| error.about("folder"))).transpose()
}
