//! Which file an address names. No other address is taken, as a page could hold secrets, such as tickets.

use indico_model::ids::{AttachmentId, EventId};
use indico_model::{Cause, Error, Result};
use url::Url;

use super::location::{LINK_NAME, Location};
use super::{Content, File, Material};
use crate::http::{Client, Route, Segment, decoded};
use crate::owner::old_links::{OLD_ADDRESS, present_path};

pub const FOLLOW_ADDRESS: Route = Route::group(&[OLD_ADDRESS, CATEGORY_FILE, PAPER_FILE, ABSTRACT_FILE]);
const CATEGORY_FILE: Route = Route::get("category/{category}/attachments/{folder}/{attachment}/{filename}");
const PAPER_FILE: Route = Route::get("event/{event}/papers/{contribution}/files/{file}");
const ABSTRACT_FILE: Route = Route::get("event/{event}/abstracts/{abstract}/attachments/{file}/{filename}");

pub enum Addressed {
    Attachment(EventId, AttachmentId),
    /// The file of a category, paper or abstract, of which only the address is known.
    OtherFile(Box<Material>),
}

impl Addressed {
    pub async fn by(client: &Client, link: &Url) -> Result<Self> {
        Self::at(client, &present_path(client, link).await?)
    }

    pub(crate) fn at(client: &Client, path: &str) -> Result<Self> {
        if let Some(location) = Location::in_path(path).filter(|_| !path.contains("/abstracts/")) {
            return Ok(Self::Attachment(location.owner.event(), location.id));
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
                return Ok(Self::Attachment(event, id));
            }
            ["event", event, "papers", contribution, "files", file] => {
                (file.split_once('-').map_or(file, |(_, name)| name), fill(PAPER_FILE, &[event, contribution, file]))
            }
            ["event", event, .., "abstracts", id, "attachments", file, name] => {
                (name, fill(ABSTRACT_FILE, &[event, id, file, name]))
            }
            _ => return Err(not_a_file()),
        };
        let content = Content::File(File::new(client, name, target));
        Ok(Self::OtherFile(Box::new(Material { attachment: None, title: name.to_owned(), content })))
    }
}

fn not_a_file() -> Error {
    Error::invalid_input("url is not the address of a file in Indico.").because(Cause::NotAFileAddress)
}
