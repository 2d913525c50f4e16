//! An owner's material as its managers see it. Unlike the export, this has hidden folders and own protection.

use std::collections::HashSet;

use indico_model::Result;
use indico_model::ids::{AttachmentId, FolderId};
use scraper::{ElementRef, Html};
use serde::Deserialize;

use super::location::{LINK_NAME, Location};
use super::{Attachment, Folder};
use crate::Owner;
use crate::form::Form;
use crate::html::{first, has, is_same_title, select, text_of};
use crate::http::{Client, Route, Writer, confirm, decoded, only_new};

pub(super) const MANAGEMENT_PAGE: Route = Route::get("event/{event}/manage{/owner}/attachments/");

pub(super) struct ManagementPage {
    pub owner: Owner,
    rows: Vec<Row>,
}

/// A folder or an attachment.
#[derive(Clone)]
pub(super) struct Row {
    /// A folder's own id, or that of an attachment's folder.
    pub folder: FolderId,
    pub attachment: Option<AttachmentId>,
    pub title: String,
    pub href: Option<String>,
    /// By its own setting.
    pub is_protected: bool,
    pub is_link: bool,
    /// A folder that no page shows.
    pub is_hidden: bool,
    /// A folder that is shown even to those who may not open it.
    pub is_always_visible: bool,
}

/// The page, and the answer to every write.
#[derive(Deserialize)]
struct Markup {
    #[serde(alias = "attachment_list")]
    html: String,
}

impl Markup {
    fn rows(&self) -> Vec<Row> {
        let page = Html::parse_fragment(&self.html);
        select(page.root_element(), "tr > td.actions > a.icon-edit").into_iter().filter_map(row_of).collect()
    }
}

fn row_of(edit_link: ElementRef) -> Option<Row> {
    let mut ids = edit_link.attr("data-href")?.rsplit_once("/attachments/")?.1.split('/');
    let name = edit_link.parent()?.prev_siblings().find_map(ElementRef::wrap)?;
    Some(Row {
        folder: ids.next()?.parse().ok()?,
        attachment: ids.next().and_then(|id| id.parse().ok()),
        title: text_of(name),
        href: first(name, "a").and_then(|link| link.attr("href")).map(str::to_owned),
        is_protected: has(name, ".custom-protection"),
        is_link: has(name, "a.icon-link"),
        is_hidden: has(name, ".icon-eye-blocked"),
        is_always_visible: has(name, ".icon-eye"),
    })
}

impl ManagementPage {
    pub async fn read(client: &Client, owner: Owner) -> Result<Self> {
        let markup: Markup = client.read(MANAGEMENT_PAGE.at(&[&owner.event(), &owner.in_event()])).json().await?;
        Ok(Self { owner, rows: markup.rows() })
    }

    pub fn attachment(&self, id: AttachmentId) -> Option<&Row> {
        self.rows.iter().find(|row| row.attachment == Some(id))
    }

    pub fn attachments(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.attachment.is_some())
    }

    pub fn inside(&self, folder: FolderId) -> impl Iterator<Item = &Row> {
        self.attachments().filter(move |row| row.folder == folder)
    }

    /// The default folder has no row.
    pub fn folders(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.attachment.is_none())
    }

    pub fn folder(&self, id: FolderId) -> Option<&Row> {
        self.folders().find(|folder| folder.folder == id)
    }

    /// Adds the folders that an export left out: hidden ones, and protected ones that are not always visible.
    pub fn complete(&self, client: &Client, exported: &mut Vec<Folder>) {
        for Row { folder: id, title, is_hidden, .. } in self.folders() {
            if exported.iter().all(|folder| folder.id != *id) {
                let attachments = self.inside(*id).filter_map(|row| self.as_exported(client, row)).collect();
                exported.push(Folder { id: *id, title: Some(title.clone()), attachments, is_hidden: *is_hidden });
            }
        }
    }

    pub fn as_exported(&self, client: &Client, row: &Row) -> Option<Attachment> {
        let (id, href) = (row.attachment?, row.href.as_ref()?);
        let filename = href.rsplit('/').next().map(decoded).filter(|_| !row.is_link);
        let name = filename.as_deref().unwrap_or(LINK_NAME).to_owned();
        let target = Location { owner: self.owner, folder: row.folder, id, name }.target();
        let is_protected = row.is_protected || self.folder(row.folder).is_some_and(|folder| folder.is_protected);
        Some(Attachment {
            id,
            title: row.title.clone(),
            download_url: client.link(format_args!("{}", target.path)),
            link_url: row.is_link.then(|| href.clone()),
            filename,
            size: None,
            checksum: None,
            modified: None,
            is_protected: is_protected.then_some(true),
        })
    }

    /// Submits a form that adds one row. Indico does not mark the new one, so it is found by comparing.
    pub async fn add_row(
        &mut self,
        writer: &Writer,
        mut form: Form,
        action: String,
        title: &str,
        is_ours: impl Fn(&Row) -> bool,
    ) -> Result<Row> {
        let before: HashSet<_> = self.rows.iter().map(|row| (row.folder, row.attachment)).collect();
        let sent = form.submit::<Markup>(writer, action).await.map(|markup| markup.rows());
        let look = async {
            self.rows = match &sent {
                Ok(rows) => rows.clone(),
                Err(_) => Self::read(writer, self.owner).await?.rows,
            };
            let is_new = |row: &&Row| !before.contains(&(row.folder, row.attachment));
            let matches = |row: &&Row| is_ours(row) && is_same_title(&row.title, title);
            only_new(self.rows.iter().filter(is_new).filter(matches).cloned().collect())
        };
        confirm(sent.clone(), look).await
    }
}

impl std::fmt::Display for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.attachment {
            Some(id) => write!(f, "attachment {id}"),
            None => write!(f, "folder {}", self.folder),
        }
    }
}
