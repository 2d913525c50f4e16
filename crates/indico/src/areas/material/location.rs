//! Where an attachment is kept, which its id alone does not tell.

use indico_model::ids::{AttachmentId, EventId, FolderId};
use indico_model::{Cause, Error, IdKind, Result};
use percent_encoding::percent_decode_str;

use crate::Owner;
use crate::http::{Client, Route, Target};

pub(super) const ATTACHMENT: Route = Route::get("event/{event}{/owner}/attachments/{folder}/{attachment}/{filename}");

/// What stands for the file name in a link's address.
pub(super) const LINK_NAME: &str = "go";

#[derive(Clone)]
pub(super) struct Location {
    pub owner: Owner,
    pub folder: FolderId,
    pub id: AttachmentId,
    pub name: String,
}

impl Location {
    /// Asked for an attachment in the wrong place, Indico redirects to the right one. That spares reading the event.
    pub async fn of(client: &Client, event: EventId, id: AttachmentId) -> Result<Self> {
        let guess = Self { owner: Owner::Event(event), folder: FolderId(0), id, name: LINK_NAME.to_owned() };
        let path = client.read(guess.target()).expect_redirect().parse(|reply| Ok(reply.redirect.clone())).await;
        let path = path.map_err(|error| error.or_missing(missing(event, id)))?;
        let found = path.and_then(|path| Self::in_path(&path)).filter(|found| found.owner.event() == event);
        found.ok_or_else(|| missing(event, id))
    }

    pub fn in_path(path: &str) -> Option<Self> {
        let (owner, place) = path.split_once("/attachments/")?;
        let owner = Owner::in_path(owner.strip_prefix("event/")?.split('/').next()?.parse().ok()?, owner);
        let [folder, id, name] = place.split('/').collect::<Vec<_>>()[..] else { return None };
        Some(Self { owner, folder: folder.parse().ok()?, id: id.parse().ok()?, name: decoded(name) })
    }

    pub fn target(&self) -> Target {
        ATTACHMENT.at(&[&self.owner.event(), &self.owner.in_event(), &self.folder, &self.id, &self.name])
    }

    /// For the routes that manage an attachment.
    pub fn managed_at(&self, route: Route) -> Target {
        route.at(&[&self.owner.event(), &self.owner.in_event(), &self.folder, &self.id])
    }
}

pub async fn owner_of(client: &Client, event: EventId, id: AttachmentId) -> Result<Owner> {
    Ok(Location::of(client, event, id).await?.owner)
}

pub fn missing(event: EventId, id: AttachmentId) -> Error {
    Error::not_found(format!("Event {event} has no attachment {id}.")).because(Cause::Unknown(IdKind::Attachment))
}

pub(super) fn decoded(segment: &str) -> String {
    percent_decode_str(segment).decode_utf8_lossy().into_owned()
}
