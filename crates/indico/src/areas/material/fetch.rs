//! Finding one piece of material, and downloading it.

use indico_model::ids::{AttachmentId, EventId, FolderId};
use indico_model::{Code, Error, Result, if_allowed};
use percent_encoding::percent_decode_str;
use url::Url;

use super::{Attachment, Folder, LIST_ALL, add_unlisted, folders_of};
use crate::Owner;
use crate::contents::Contents;
use crate::http::{Client, Download, Route, Segment, Target};
use crate::owner::old_links::{OLD_ADDRESS, present_path};

pub(super) const LOCATE: Route = Route::get("event/{event}{/owner}/attachments/{folder}/{attachment}/{filename}");
pub const FIND: Route = Route::group(&[LOCATE, LIST_ALL, crate::contents::CONTENTS, OLD_ADDRESS]);
pub const DOWNLOAD: Route = Route::group(&[LOCATE, EXPORTED_FILE, CATEGORY_FILE, PAPER_FILE, ABSTRACT_FILE]);
/// The only way to a file for a token with just the Classic API scope.
const EXPORTED_FILE: Route = Route::get("export/event/{event}/material/{folder}/{attachment}.bin");
const CATEGORY_FILE: Route = Route::get("category/{category}/attachments/{folder}/{attachment}/{filename}");
const PAPER_FILE: Route = Route::get("event/{event}/papers/{contribution}/files/{file}");
const ABSTRACT_FILE: Route = Route::get("event/{event}/abstracts/{abstract}/attachments/{file}/{filename}");

/// What stands for the file name in a link's address.
pub(super) const LINK_NAME: &str = "go";

/// Where an attachment is kept.
pub struct Location {
    pub owner: Owner,
    pub(super) folder: FolderId,
    pub(super) id: AttachmentId,
    name: String,
}

impl Location {
    /// Asked for an attachment in the wrong place, Indico redirects to the right one. That spares reading the event.
    pub async fn of(client: &Client, event: EventId, id: AttachmentId) -> Result<Self> {
        let guess = LOCATE.at(&[&event, &Owner::Event(event).in_event(), &FolderId(0), &id, &LINK_NAME]);
        let path = client.read(guess).expect_redirect().parse(|reply| Ok(reply.redirect.clone())).await;
        let path = path.map_err(|error| error.or_missing(missing(event, id)))?;
        let found = path.and_then(|path| Self::in_path(&path)).filter(|found| found.owner.event() == event);
        found.ok_or_else(|| missing(event, id))
    }

    fn in_path(path: &str) -> Option<Self> {
        let (owner, place) = path.split_once("/attachments/")?;
        let owner = Owner::in_path(owner.strip_prefix("event/")?.split('/').next()?.parse().ok()?, owner);
        let [folder, id, name] = place.split('/').collect::<Vec<_>>()[..] else { return None };
        Some(Self { owner, folder: folder.parse().ok()?, id: id.parse().ok()?, name: decoded(name) })
    }

    /// `None` if the caller may not list it. A hidden folder, as that of the pictures in minutes is, only its
    /// managers may.
    pub(super) async fn listed(&self, client: &Client) -> Result<Option<Attachment>> {
        let Some(mut folders) = if_allowed(folders_of(client, self.owner).await)? else { return Ok(None) };
        if folders.iter().all(|folder| folder.id != self.folder) {
            add_unlisted(client, self.owner, &mut folders).await?;
        }
        Ok(attachment_in(folders, self.id))
    }

    pub(super) fn target(&self) -> Target {
        LOCATE.at(&[&self.owner.event(), &self.owner.in_event(), &self.folder, &self.id, &self.name])
    }
}

fn attachment_in(folders: impl IntoIterator<Item = Folder>, id: AttachmentId) -> Option<Attachment> {
    folders.into_iter().flat_map(|folder| folder.attachments).find(|attachment| attachment.id == id)
}

fn missing(event: EventId, id: AttachmentId) -> Error {
    Error::not_found(format!("Event {event} has no attachment {id}. Take attachment_id from list_material."))
}

fn not_a_file() -> Error {
    Error::invalid_input(
        "url is not the address of a file in Indico. Take it from list_material; read an event with get_event, and \
         minutes with read_minutes.",
    )
}

pub(super) fn decoded(segment: &str) -> String {
    percent_decode_str(segment).decode_utf8_lossy().into_owned()
}

/// A file or a link.
pub struct Material {
    /// Not for the file of a category, paper or abstract.
    pub attachment: Option<(Owner, AttachmentId)>,
    pub title: String,
    pub content: Content,
}

pub enum Content {
    Link(String),
    File(File),
}

pub struct File {
    pub name: String,
    pub size: Option<u64>,
    pub url: String,
    target: Target,
    exported: Option<Target>,
}

impl Material {
    pub async fn find(client: &Client, event: EventId, id: AttachmentId) -> Result<Self> {
        let (location, listed) = match Location::of(client, event, id).await {
            Ok(location) => {
                let listed = location.listed(client).await?;
                (location, listed)
            }
            Err(error) if error.code == Code::Auth => find_in_export(client, event, id).await?,
            Err(error) => return Err(error),
        };
        let content = match listed.as_ref().map(|listed| listed.link_url.clone()) {
            Some(Some(url)) => Content::Link(url),
            // Its address would redirect to any site.
            None if location.name == LINK_NAME => {
                return Err(Error::forbidden(format!(
                    "Attachment {id} is a link that Indico does not list for this user and token."
                )));
            }
            _ => Content::File(File {
                size: listed.as_ref().and_then(|listed| listed.size),
                exported: Some(EXPORTED_FILE.at(&[&event, &location.folder, &id])),
                ..File::new(client, location.name.clone(), location.target())
            }),
        };
        let title = listed.map_or(location.name, |listed| listed.title);
        Ok(Self { attachment: Some((location.owner, id)), title, content })
    }

    /// Only addresses of material are taken: any other page could hold secrets, such as tickets.
    pub async fn at(client: &Client, link: &Url) -> Result<Self> {
        let path = &present_path(client, link).await?;
        if let Some(location) = Location::in_path(path).filter(|_| !path.contains("/abstracts/")) {
            return Self::find(client, location.owner.event(), location.id).await;
        }
        let segments: Vec<_> = path.split('/').map(decoded).collect();
        let fill =
            |route: Route, parts: &[&str]| route.at(&parts.iter().map(|part| part as &dyn Segment).collect::<Vec<_>>());
        let (name, target) = match segments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["category", category, "attachments", folder, id, name] if name != LINK_NAME => {
                (name, fill(CATEGORY_FILE, &[category, folder, id, name]))
            }
            ["export", "event", event, .., "material", _, file] => {
                let id = file.strip_suffix(".bin").and_then(|id| id.parse().ok());
                let (event, id) = event.parse().ok().zip(id).ok_or_else(not_a_file)?;
                return Self::find(client, event, id).await;
            }
            ["event", event, "papers", contribution, "files", file] => {
                (file.split_once('-').map_or(file, |(_, name)| name), fill(PAPER_FILE, &[event, contribution, file]))
            }
            ["event", event, .., "abstracts", id, "attachments", file, name] => {
                (name, fill(ABSTRACT_FILE, &[event, id, file, name]))
            }
            _ => return Err(not_a_file()),
        };
        Ok(Self {
            attachment: None,
            title: name.to_owned(),
            content: Content::File(File::new(client, name.to_owned(), target)),
        })
    }
}

async fn find_in_export(client: &Client, event: EventId, id: AttachmentId) -> Result<(Location, Option<Attachment>)> {
    let folders = Contents::read(client, event).await?.parts.into_iter().flat_map(|part| part.material);
    let listed = attachment_in(folders, id);
    let address = listed.as_ref().and_then(|listed| Url::parse(&listed.download_url).ok());
    let location = address.and_then(|address| Location::in_path(address.path().get(address.path().find("event/")?..)?));
    Ok((location.ok_or_else(|| missing(event, id).and("It may also be protected."))?, listed))
}

impl File {
    fn new(client: &Client, name: String, target: Target) -> Self {
        Self { name, size: None, url: client.link(format_args!("{}", target.path)), target, exported: None }
    }

    /// Refuses a file of more than `limit` bytes.
    pub async fn download(&self, client: &Client, limit: u64) -> Result<Download> {
        match (client.read(self.target.clone()).download(self.size, limit).await, &self.exported) {
            (Err(error), Some(exported)) if error.code == Code::Auth => {
                client.read(exported.clone()).download(self.size, limit).await
            }
            (other, _) => other,
        }
    }
}
