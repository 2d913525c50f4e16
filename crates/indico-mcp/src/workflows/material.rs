//! Finding one file or link, with any token that may read.

use indico::contents::{self, Contents};
use indico::material::{self, Addressed, Material};
use indico::{Client, Route};
use indico_model::ids::{AttachmentId, EventId};
use indico_model::{Code, Result};
use url::Url;

pub const FIND: Route = Route::group(&[material::FIND, material::FOLLOW_ADDRESS, contents::READ]);

pub async fn by_id(client: &Client, event: EventId, id: AttachmentId) -> Result<Material> {
    match Material::find(client, event, id).await {
        Err(error) if error.code == Code::Auth => in_export(client, event, id).await,
        found => found,
    }
}

pub async fn by_address(client: &Client, link: &Url) -> Result<Material> {
    match Addressed::by(client, link).await? {
        Addressed::Attachment(event, id) => by_id(client, event, id).await,
        Addressed::OtherFile(material) => Ok(*material),
    }
}

/// Reading the whole event is all that a token with just the Classic API scope may do.
async fn in_export(client: &Client, event: EventId, id: AttachmentId) -> Result<Material> {
    let folders = Contents::read(client, event).await?.parts.into_iter().flat_map(|part| part.material);
    let attachment = folders.flat_map(|folder| folder.attachments).find(|attachment| attachment.id == id);
    Material::exported(client, attachment.ok_or_else(|| material::missing(event, id).and("It may also be protected."))?)
}
