//! One file or link, and fetching the file.

use indico_model::ids::{AttachmentId, EventId};
use indico_model::{Code, Error, Result};

use super::Attachment;
use super::list::{LIST_ALL, attachment_at};
use super::location::{ATTACHMENT, LINK_NAME, Location};
use crate::Owner;
use crate::http::{Client, Download, Route, Target};

pub const FIND: Route = Route::group(&[ATTACHMENT, LIST_ALL]);
pub const DOWNLOAD: Route = Route::group(&[ATTACHMENT, EXPORTED_FILE]);
/// The only way to a file for a token with just the Classic API scope.
const EXPORTED_FILE: Route = Route::get("export/event/{event}/material/{folder}/{attachment}.bin");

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
    /// A token with just the Classic API scope cannot ask this; see [`Material::exported`].
    pub async fn find(client: &Client, event: EventId, id: AttachmentId) -> Result<Self> {
        let location = Location::of(client, event, id).await?;
        let attachment = attachment_at(client, &location).await?;
        Self::at(client, location, attachment)
    }

    /// From a row of any export.
    pub fn exported(client: &Client, attachment: Attachment) -> Result<Self> {
        let location = Location::in_address(&attachment.download_url);
        let unknown = || Error::unsupported("This Indico's addresses of material have a layout that we do not know.");
        Self::at(client, location.ok_or_else(unknown)?, Some(attachment))
    }

    pub(super) fn at(client: &Client, location: Location, attachment: Option<Attachment>) -> Result<Self> {
        let Location { owner, folder, id, .. } = location;
        let content = match attachment.as_ref().map(|attachment| attachment.link_url.clone()) {
            Some(Some(url)) => Content::Link(url),
            // Its address would redirect to any site.
            None if location.name == LINK_NAME => {
                return Err(Error::forbidden(format!(
                    "Attachment {id} is a link that Indico does not list for this user and token."
                )));
            }
            _ => Content::File(File {
                size: attachment.as_ref().and_then(|attachment| attachment.size),
                exported: Some(EXPORTED_FILE.at(&[&owner.event(), &folder, &id])),
                ..File::new(client, &location.name, location.target())
            }),
        };
        let title = attachment.map_or(location.name, |attachment| attachment.title);
        Ok(Self { attachment: Some((owner, id)), title, content })
    }
}

impl File {
    pub(super) fn new(client: &Client, name: &str, target: Target) -> Self {
        let url = client.link(format_args!("{}", target.path));
        Self { name: name.to_owned(), size: None, url, target, exported: None }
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
