//! Adding, changing and deleting material.

use std::str::FromStr;

use indico_model::ids::{AttachmentId, EventId};
use indico_model::text::fold;
use indico_model::{Changes, Error, Result, Title};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use url::Url;

use super::audience::{FOLDER, check_move};
use super::fetch::{LOCATE, Location};
use super::shelf::{CREATE_FOLDER, Row, SHELF, Shelf};
use super::{Attachment, LIST};
use crate::Owner;
use crate::form::Form;
use crate::http::{Client, Route, Target, Upload, Verb, confirm, is_gone};

pub const ADD_LINK: Route =
    Route::form("event/{event}/manage{/owner}/attachments/add/link", &["title", "link_url", "folder"])
        .also(&[SHELF, CREATE_FOLDER]);
pub const UPLOAD: Route = Route::form("event/{event}/manage{/owner}/attachments/add/files", &["folder"]).also(&[EDIT]);
pub const EDIT: Route =
    Route::form("event/{event}/manage{/owner}/attachments/{folder}/{attachment}/", &["title", "folder", "protected"])
        .also(&[LOCATE, LIST, SHELF, FOLDER, CREATE_FOLDER]);
pub const DELETE: Route = Route::new(Verb::Delete, EDIT.path).also(&[LOCATE, SHELF]);

/// Where a link leads: an address with a host, which no browser would run as a script.
#[derive(Debug, Clone)]
pub struct LinkUrl(String);

indico_model::as_json_string!(LinkUrl);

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
    pub is_hidden: bool,
    /// Whether its folder's own list of readers decides who sees it.
    pub is_in_protected_folder: bool,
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
    let form = Form::load(client, route.at(&[&owner.event(), &owner.in_event()]));
    let (mut shelf, mut form) = tokio::try_join!(Shelf::read(client, owner), form)?;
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
        is_hidden: folder.as_ref().is_some_and(|folder| folder.is_hidden),
        is_in_protected_folder: folder.as_ref().is_some_and(|folder| folder.is_protected),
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
        let mut destination = None;
        if let Some(folder) = &self.folder {
            let mut shelf = Shelf::read(client, location.owner).await?;
            self.check_kind(shelf.attachment(id).is_some_and(|row| row.is_link))?;
            destination = Some(folder_for(&mut shelf, &location, folder.as_ref()).await?);
        }
        let new_size = self.file.as_ref().map(|file| file.size);
        let old_file = if new_size.is_some() { location.listed(client).await? } else { None };
        // The form comes last, since saving it undoes whatever others have changed meanwhile.
        let mut form = Form::load(client, location.managed_at(EDIT)).await?;
        let before = view(&form);
        self.check_kind(form.has("link_url"))?;
        form.set_given("title", self.title.as_deref())?;
        form.set_given("link_url", self.url.as_ref().map(|url| url.0.as_str()))?;
        if let Some(folder) = destination {
            put_in(&mut form, folder.as_ref())?;
        }
        if let Some(file) = self.file {
            form.attach("file", file);
        } else if !form.has_changes() {
            return Ok(Edited {
                owner: location.owner,
                title: form.text("title").to_owned(),
                changes: Changes::default(),
            });
        }
        let sent = form.old_submit::<IgnoredAny>(format!("editing attachment {id}")).await;
        let was_answered = sent.is_ok();
        let look = async {
            // Its address changes with its folder.
            let location = Location::of(client, event, id).await?;
            let stored = Form::load(client, location.managed_at(EDIT)).await?;
            let mut changes = Changes::between(&before, &view(&stored));
            let mut is_saved = ["title", "folder", "link_url"].iter().all(|name| stored.text(name) == form.text(name));
            if new_size.is_some() {
                let new_file = location.listed(client).await?;
                let describe =
                    |file: &Attachment| json!({"filename": file.filename, "bytes": file.size, "md5": file.checksum});
                let (from, mut to) = (old_file.as_ref().map(describe), new_file.as_ref().map(describe));
                let listed_size = new_file.and_then(|file| file.size);
                is_saved &= (listed_size.is_none() || listed_size == new_size) && (was_answered || from != to);
                // Indico lists no size in a hidden folder.
                if listed_size.is_none() {
                    to.get_or_insert_default()["bytes"] = json!(new_size);
                }
                changes.note("file", from, to);
            }
            Ok(is_saved.then(|| Edited { owner: location.owner, title: stored.text("title").to_owned(), changes }))
        };
        confirm(sent, look).await
    }

    fn check_kind(&self, is_link: bool) -> Result<()> {
        match (is_link, &self.url, &self.file) {
            (true, _, Some(_)) => Err(Error::invalid_input("This is a link, so it takes url and not file_path.")),
            (false, Some(_), _) => Err(Error::invalid_input("This is a file, so it takes file_path and not url.")),
            _ => Ok(()),
        }
    }
}

fn view(form: &Form) -> Value {
    json!({"title": form.text("title"), "folder": form.selected_label("folder"), "url": form.text("link_url")})
}

/// The folder that material is to be in, which is created if the material may go there.
async fn folder_for(shelf: &mut Shelf<'_>, location: &Location, title: Option<&Title>) -> Result<Option<Row>> {
    let present = shelf.folder(location.folder);
    if present.map(|folder| fold(&folder.title)) == title.map(|title| fold(title)) {
        return Ok(present.cloned());
    }
    let existing = title.map(|title| shelf.folder_named(title)).transpose()?.flatten();
    check_move(shelf, location, existing).await?;
    match title {
        Some(title) => shelf.ensure_folder(title).await.map(Some),
        None => Ok(None),
    }
}

/// Gives the owner and the title of what was deleted.
pub async fn delete(client: &Client, event: EventId, id: AttachmentId) -> Result<(Owner, Option<String>)> {
    let location = Location::of(client, event, id).await?;
    let title = Shelf::read(client, location.owner).await?.attachment(id).map(|row| row.title.clone());
    let sent = client.old_writer().write(location.managed_at(DELETE), format!("deleting attachment {id}")).done().await;
    confirm(sent, is_gone(Location::of(client, event, id))).await?;
    Ok((location.owner, title))
}

impl Location {
    fn managed_at(&self, route: Route) -> Target {
        route.at(&[&self.owner.event(), &self.owner.in_event(), &self.folder, &self.id])
    }
}
