//! Adding, changing and deleting material.

use std::str::FromStr;

use serde::de::IgnoredAny;
use serde_json::{Value, json};
use url::Url;

use super::LIST;
use super::fetch::{LOCATE, Location};
use super::shelf::{CREATE_FOLDER, Row, SHELF, Shelf};
use crate::form::{Changes, Form};
use crate::http::{Client, Route, Target, Upload, Verb, confirm, is_gone};
use crate::ids::{AttachmentId, EventId};
use crate::text::fold;
use crate::{Error, Owner, Result, Title};

pub const ADD_LINK: Route =
    Route::form("event/{event}/manage{/owner}/attachments/add/link", &["title", "link_url", "folder"])
        .also(&[SHELF, CREATE_FOLDER]);
pub const UPLOAD: Route = Route::form("event/{event}/manage{/owner}/attachments/add/files", &["folder"]).also(&[EDIT]);
pub const EDIT: Route =
    Route::form("event/{event}/manage{/owner}/attachments/{folder}/{attachment}/", &["title", "folder", "protected"])
        .also(&[LOCATE, LIST, SHELF, CREATE_FOLDER]);
pub const DELETE: Route = Route::new(Verb::Delete, EDIT.path).also(&[LOCATE, SHELF]);

/// Where a link leads: an address with a host, which no browser would run as a script.
#[derive(Debug, Clone)]
pub struct LinkUrl(String);

crate::as_json_string!(LinkUrl);

impl FromStr for LinkUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Url::parse(text.trim()) {
            Ok(url) if url.has_host() && !["javascript", "vbscript", "data"].contains(&url.scheme()) => {
                Ok(Self(text.trim().to_owned()))
            }
            _ => Err(Error::invalid_input(format!("{text:?} is not an address like https://example.org/page."))),
        }
    }
}

impl std::fmt::Display for LinkUrl {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

pub struct Added {
    pub id: AttachmentId,
    pub title: String,
    pub folder: Option<String>,
    pub url: Option<String>,
}

pub async fn add_link(
    client: &Client,
    owner: Owner,
    url: &LinkUrl,
    title: &Title,
    folder: Option<&Title>,
) -> Result<Added> {
    let fill = |form: &mut Form| form.set("title", title).and_then(|()| form.set("link_url", &url.0));
    add(client, owner, ADD_LINK, title, folder, fill).await
}

/// Indico titles an upload with its file name, so another title takes an edit.
pub async fn upload(
    client: &Client,
    owner: Owner,
    file: Upload,
    title: Option<&Title>,
    folder: Option<&Title>,
) -> Result<Added> {
    let name = file.name.clone();
    let attach = |form: &mut Form| {
        form.attach("files", file);
        Ok(())
    };
    let mut added = add(client, owner, UPLOAD, &name, folder, attach).await?;
    if let Some(title) = title.filter(|title| ***title != name) {
        let edit = MaterialEdit { title: Some(title.clone()), ..MaterialEdit::default() };
        let unnamed = |error: Error| {
            error.and(format_args!("The file is attachment {}; set its title with update_material.", added.id))
        };
        added.title = edit.save(client, owner.event(), added.id).await.map_err(unnamed)?.title;
    }
    Ok(added)
}

async fn add(
    client: &Client,
    owner: Owner,
    route: Route,
    title: &str,
    folder: Option<&Title>,
    fill: impl FnOnce(&mut Form) -> Result<()>,
) -> Result<Added> {
    let mut shelf = Shelf::read(client, owner).await?;
    let mut form = Form::blank(client, shelf.target(route));
    fill(&mut form)?;
    let folder = match folder {
        Some(title) => Some(shelf.ensure_folder(title).await?),
        None => None,
    };
    put_in(&mut form, folder.as_ref())?;
    let named: Vec<_> = shelf.folders().map(|folder| folder.folder).collect();
    let is_in_folder =
        |row: &Row| folder.as_ref().map_or(!named.contains(&row.folder), |folder| folder.folder == row.folder);
    let row = shelf
        .add(form, format!("adding {title:?}"), title, |row| row.attachment.is_some() && is_in_folder(row))
        .await?;
    let id = row.attachment.ok_or_else(|| Error::unsupported("Indico lists the new material without an id."))?;
    Ok(Added {
        id,
        title: row.title,
        folder: folder.map(|folder| folder.title),
        url: row.href.and_then(|href| client.site().base().join(&href).ok()).map(String::from),
    })
}

fn put_in(form: &mut Form, folder: Option<&Row>) -> Result<()> {
    form.set("folder", &folder.map_or("__None".to_owned(), |folder| folder.folder.to_string()))
}

/// `None` leaves a thing as it is.
#[derive(Default)]
pub struct MaterialEdit {
    pub title: Option<Title>,
    /// `Some(None)` takes it out of its folder.
    pub folder: Option<Option<Title>>,
    pub url: Option<LinkUrl>,
    pub file: Option<Upload>,
}

pub struct Edited {
    pub owner: Owner,
    pub title: String,
    pub changes: Changes,
}

impl MaterialEdit {
    pub async fn save(self, client: &Client, event: EventId, id: AttachmentId) -> Result<Edited> {
        let location = Location::of(client, event, id).await?;
        let mut form = Form::load(client, location.managed_at(EDIT)).await?;
        let before = view(&form);
        match (form.has("link_url"), &self.url, &self.file) {
            (true, _, Some(_)) => {
                return Err(Error::invalid_input("This is a link, so it takes url and not file_path."));
            }
            (false, Some(_), _) => {
                return Err(Error::invalid_input("This is a file, so it takes file_path and not url."));
            }
            _ => {}
        }
        form.set_given("title", self.title.as_deref())?;
        form.set_given("link_url", self.url.as_ref().map(|url| url.0.as_str()))?;
        if let Some(folder) =
            self.folder.filter(|folder| fold(folder.as_deref().unwrap_or_default()) != fold(form.chosen("folder")))
        {
            let mut shelf = Shelf::read(client, location.owner).await?;
            keep_protected(&shelf, &location)?;
            let folder = match folder {
                Some(title) => Some(shelf.ensure_folder(&title).await?),
                None => None,
            };
            put_in(&mut form, folder.as_ref())?;
        }
        let new_size = self.file.as_ref().map(|file| file.size);
        let mut old_file = None;
        if let Some(file) = self.file {
            old_file = location.listed(client).await?;
            form.attach("file", file);
        } else if !form.has_changes() {
            return Ok(Edited {
                owner: location.owner,
                title: form.text("title").to_owned(),
                changes: Changes::default(),
            });
        }
        let sent = form.submit::<IgnoredAny>(format!("editing attachment {id}")).await;
        let was_answered = sent.is_ok();
        let look = async {
            // Its address changes with its folder.
            let location = Location::of(client, event, id).await?;
            let stored = Form::load(client, location.managed_at(EDIT)).await?;
            let mut changes = Changes::between(&before, &view(&stored));
            let mut is_saved = ["title", "folder", "link_url"].iter().all(|name| stored.text(name) == form.text(name));
            if new_size.is_some() {
                let new_file = location.listed(client).await?;
                let [from, to] = [&old_file, &new_file].map(|file| {
                    file.as_ref()
                        .map(|file| json!({"filename": file.filename, "bytes": file.size, "md5": file.checksum}))
                });
                is_saved &= new_file.is_none_or(|file| file.size == new_size) && (was_answered || from != to);
                changes.note("file", from, to);
            }
            Ok(is_saved.then(|| Edited { owner: location.owner, title: stored.text("title").to_owned(), changes }))
        };
        confirm(sent, look).await
    }
}

fn view(form: &Form) -> Value {
    json!({"title": form.text("title"), "folder": form.chosen("folder"), "url": form.text("link_url")})
}

/// Another protected folder would not do either, as it has its own list of readers.
fn keep_protected(shelf: &Shelf, location: &Location) -> Result<()> {
    let has_own_protection = shelf.attachment(location.id).is_some_and(|row| row.is_protected);
    match shelf.folders().find(|folder| folder.folder == location.folder) {
        Some(folder) if folder.is_protected && !has_own_protection => Err(Error::conflict(format!(
            "Only its folder {:?} protects this material, so moving it could show it to more people. Protect the \
             material itself in Indico first.",
            folder.title
        ))),
        _ => Ok(()),
    }
}

/// Gives the owner and the title of what was deleted.
pub async fn delete(client: &Client, event: EventId, id: AttachmentId) -> Result<(Owner, Option<String>)> {
    let location = Location::of(client, event, id).await?;
    let title = Shelf::read(client, location.owner).await?.attachment(id).map(|row| row.title.clone());
    let sent = client.write(location.managed_at(DELETE), format!("deleting attachment {id}")).done().await;
    confirm(sent, is_gone(Location::of(client, event, id))).await?;
    Ok((location.owner, title))
}

impl Location {
    fn managed_at(&self, route: Route) -> Target {
        route.at(&[&self.owner.event(), &self.owner.in_event(), &self.folder, &self.id])
    }
}
