//! Where an attachment is kept, which its id alone does not tell.

use indico_model::ids::{AttachmentId, EventId, FolderId};
use indico_model::{Cause, Error, IdKind, Result};
use url::Url;

use crate::Owner;
use crate::http::{Client, Route, Target, decoded};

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
        let path = client.read(guess.target()).redirect().await;
        let path = path.map_err(|error| error.or_missing(missing(event, id)))?;
        let found = path.and_then(|path| Self::in_path(&path)).filter(|found| found.owner.event() == event);
        found.ok_or_else(|| missing(event, id))
    }

    /// For an address in an export. It starts with the site's own name for itself, which need not be ours for it.
    pub fn in_address(address: &str) -> Option<Self> {
        let url = Url::parse(address).ok()?;
        url.path().match_indices("event/").find_map(|(start, _)| Self::in_path(url.path().get(start..)?))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_under_any_prefix() {
        for prefix in ["", "/indico", "/event", "/myevent"] {
            let address = format!("https://example.org{prefix}/event/7/attachments/3/9/a%20b.pdf");
            let Location { owner, id, name, .. } = Location::in_address(&address).unwrap();
            assert_eq!((owner, id, &*name), (Owner::Event(EventId(7)), AttachmentId(9), "a b.pdf"), "{prefix}");
        }
    }
}
