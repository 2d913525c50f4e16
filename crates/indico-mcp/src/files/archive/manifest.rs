//! The manifest: what was saved, from where and to where. It is a stored format, so a new field needs a default.

use std::io::{self, BufReader};

use indico::{Client, Owner};
use indico_model::ids::AttachmentId;
use indico_model::time::Timestamp;
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::disk::Disk;
use crate::files::FileName;
use crate::files::names::is_plain_path;
use crate::files::received::{cannot_write, written};

pub(super) const FILE_NAME: &str = "indico-manifest.json";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u64,
    pub folders: Vec<SavedFolder>,
}

/// The folder of an event, a session, a contribution or a subcontribution.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedFolder {
    /// Like all paths here, from the download folder and with `/` on any system.
    pub path: String,
    pub site: String,
    pub owner: Owner,
    #[serde(flatten)]
    pub heading: Heading,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<SavedFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
}

/// For the reader, as Indico had it at the last run.
#[derive(Serialize, Deserialize)]
pub(super) struct Heading {
    pub title: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub speakers: Vec<String>,
    /// On the event's clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    pub timezone: String,
    pub url: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedFile {
    pub path: String,
    pub attachment_id: AttachmentId,
    pub title: String,
    /// Indico's.
    pub filename: String,
    /// With `md5`, what the file was when we saved it.
    pub bytes: u64,
    pub md5: String,
    /// It was there already. The user may have made it and then uploaded it, so it is never replaced.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub found: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modified: Option<Timestamp>,
    pub url: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    pub attachment_id: AttachmentId,
    pub title: String,
    pub url: String,
}

impl Manifest {
    /// One that is damaged gets another name, and what was sound in it is kept.
    pub fn load(disk: &Disk, client: &Client) -> Result<Self> {
        let path = disk.full_path(FILE_NAME);
        let failed = |error| cannot_write(&path, &error);
        let mut manifest = Self { version: VERSION, folders: Vec::new() };
        let Some(kind) = disk.kind_of(FILE_NAME).map_err(failed)? else { return Ok(manifest) };
        let stored = if kind.is_file() { read_json(disk).map_err(failed)? } else { serde_json::Value::Null };
        if stored.get("version").and_then(serde_json::Value::as_u64).is_some_and(|version| version > VERSION) {
            let message = format!("{} was written by a later release. Update, or save elsewhere.", path.display());
            return Err(Error::unsupported(message));
        }
        let listed = stored.get("folders").and_then(serde_json::Value::as_array);
        let folders = listed.into_iter().flatten().filter_map(|folder| SavedFolder::deserialize(folder).ok());
        manifest.folders = folders.filter(SavedFolder::is_sound).collect();
        if listed.is_none_or(|listed| listed.len() != manifest.folders.len()) {
            let name = set_aside(disk).map_err(failed)?;
            manifest.store(disk)?;
            client.warn(format!("The manifest was damaged. It is kept as {name:?}, and a new one was made."));
        }
        Ok(manifest)
    }

    pub fn store(&self, disk: &Disk) -> Result<()> {
        let store = || {
            let text = serde_json::to_string_pretty(self)? + "\n";
            disk.replace(FILE_NAME, written(&disk.work_folder, text.as_bytes())?)
        };
        store().map_err(|error| cannot_write(&disk.full_path(FILE_NAME), &error))
    }
}

impl SavedFolder {
    fn is_sound(&self) -> bool {
        let is_inside = |path: &str| path.strip_prefix(&self.path).is_some_and(|rest| rest.starts_with('/'));
        is_plain_path(&self.path) && self.files.iter().all(|file| is_plain_path(&file.path) && is_inside(&file.path))
    }
}

/// Null if it is no JSON.
fn read_json(disk: &Disk) -> io::Result<serde_json::Value> {
    match serde_json::from_reader(BufReader::new(disk.open(FILE_NAME)?)) {
        Err(error) if error.is_io() => Err(error.into()),
        read => Ok(read.unwrap_or_default()),
    }
}

fn set_aside(disk: &Disk) -> io::Result<String> {
    let (name, mut number) = (FileName::of_file("indico-manifest.damaged.json"), 1);
    while disk.kind_of(&name.numbered(number))?.is_some() {
        number += 1;
    }
    disk.rename(FILE_NAME, &name.numbered(number)).map(|()| name.numbered(number))
}
