//! Which path a folder or file gets. What has one keeps it, whatever Indico calls it later.

use std::collections::HashMap;
use std::io;

use indico::Owner;
use indico_model::ids::AttachmentId;
use indico_model::time::Timestamp;

use super::disk::Disk;
use super::manifest::{Heading, Link, Manifest, SavedFile, SavedFolder};
use crate::files::FileName;
use crate::files::names::collision_key;

pub(super) struct Layout {
    pub disk: Disk,
    pub manifest: Manifest,
    site: String,
    /// The place in the manifest of each folder from this site.
    folders: HashMap<Owner, usize>,
    /// By the likeness of their paths, also those of other sites and those not yet on disk.
    claims: HashMap<String, Claim>,
}

#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Folder,
    /// One of Indico's folders within an owner's material.
    Subfolder,
    File(usize, AttachmentId),
}

/// A file as Indico lists it.
pub(super) struct ListedFile {
    /// Its owner's place in the manifest.
    pub folder: usize,
    pub subfolder: Option<String>,
    pub id: AttachmentId,
    pub title: String,
    pub filename: String,
    pub modified: Option<Timestamp>,
    pub url: String,
}

pub(super) enum Placement {
    /// This version is there, though the user may have worked on it since.
    Present {
        path: String,
        is_found: bool,
    },
    /// An older version is there, as we saved it.
    Outdated(String),
    Free {
        path: String,
        earlier: EarlierVersion,
    },
}

pub(super) enum EarlierVersion {
    None,
    /// It is gone, or has another name in Indico.
    Superseded,
    /// The file at this path is, or may be, the user's work.
    Edited(String),
}

impl Layout {
    pub fn new(disk: Disk, manifest: Manifest, site: String) -> Self {
        let (mut folders, mut claims) = (HashMap::new(), HashMap::new());
        for (index, folder) in manifest.folders.iter().enumerate() {
            folders.extend((folder.site == site).then_some((folder.owner, index)));
            claims.insert(collision_key(&folder.path), Claim::Folder);
            for file in &folder.files {
                claims.insert(collision_key(&file.path), Claim::File(index, file.attachment_id));
                claims.entry(collision_key(parent_of(&file.path))).or_insert(Claim::Subfolder);
            }
        }
        Self { disk, manifest, site, folders, claims }
    }

    /// The owner's place in the manifest. If it has no folder yet, it gets one called `title` inside `parent`'s.
    pub fn folder(&mut self, owner: Owner, parent: Option<usize>, title: &str, heading: Heading) -> usize {
        let known = self.folders.get(&owner).copied();
        if let Some((index, folder)) = known.and_then(|index| Some((index, self.manifest.folders.get_mut(index)?))) {
            folder.heading = heading;
            return index;
        }
        let parent = parent.map(|parent| self.path_of(parent).to_owned()).unwrap_or_default();
        let path = self.claim_folder(&parent, title, Claim::Folder);
        let (index, site) = (self.manifest.folders.len(), self.site.clone());
        self.manifest.folders.push(SavedFolder { path, site, owner, heading, files: Vec::new(), links: Vec::new() });
        self.folders.insert(owner, index);
        index
    }

    pub fn path_of(&self, folder: usize) -> &str {
        self.manifest.folders.get(folder).map_or("", |folder| &folder.path)
    }

    /// Where a version of a file is or belongs. Without its size and MD5, it counts as a new one.
    ///
    /// A file that has just this content is not fetched again: a run that was killed had no time to note it.
    pub fn place(&mut self, listed: &ListedFile, content: Option<(u64, &str)>) -> io::Result<Placement> {
        let is_there = |disk: &Disk, path: &str| content.is_some_and(|(bytes, md5)| disk.has(path, bytes, md5));
        let mut files = self.manifest.folders.get(listed.folder).into_iter().flat_map(|folder| &folder.files);
        let (mut earlier, mut folder) = (EarlierVersion::None, None);
        if let Some(saved) = files.find(|saved| saved.attachment_id == listed.id) {
            let (path, exists) = (saved.path.clone(), self.disk.kind_of(&saved.path)?.is_some());
            let is_as_saved = content.is_some_and(|(_, md5)| md5 == saved.md5);
            if exists && (is_as_saved || is_there(&self.disk, &path)) {
                return Ok(Placement::Present { path, is_found: saved.found || !is_as_saved });
            }
            let is_ours = || !saved.found && self.disk.has(&path, saved.bytes, &saved.md5);
            folder = Some(parent_of(&path).to_owned());
            earlier = match (exists, saved.filename == listed.filename) {
                (false, true) => return Ok(Placement::Free { path, earlier }),
                (true, true) if is_ours() => return Ok(Placement::Outdated(path)),
                (true, true) => EarlierVersion::Edited(path),
                (_, false) => EarlierVersion::Superseded,
            };
        }
        let folder = folder.unwrap_or_else(|| self.folder_for_new(listed));
        let (name, claim) = (FileName::of_file(&listed.filename), Claim::File(listed.folder, listed.id));
        let mut number = 0;
        loop {
            number += 1;
            let path = joined(&folder, &name.numbered(number));
            if self.claims.get(&collision_key(&path)).is_some_and(|other| *other != claim) {
                continue;
            }
            let is_free = self.disk.kind_of(&path)?.is_none();
            if is_free || is_there(&self.disk, &path) {
                self.claims.insert(collision_key(&path), claim);
                return Ok(if is_free {
                    Placement::Free { path, earlier }
                } else {
                    Placement::Present { path, is_found: true }
                });
            }
        }
    }

    pub fn note_file(&mut self, listed: ListedFile, path: String, bytes: u64, md5: String, found: bool) {
        let ListedFile { folder, id: attachment_id, title, filename, modified, url, .. } = listed;
        if let Some(folder) = self.manifest.folders.get_mut(folder) {
            let file = SavedFile { path, attachment_id, title, filename, bytes, md5, found, modified, url };
            put(&mut folder.files, file, |file| file.attachment_id);
        }
    }

    pub fn note_link(&mut self, folder: usize, link: Link) {
        if let Some(folder) = self.manifest.folders.get_mut(folder) {
            put(&mut folder.links, link, |link| link.attachment_id);
        }
    }

    fn folder_for_new(&mut self, listed: &ListedFile) -> String {
        let owners = self.path_of(listed.folder).to_owned();
        match &listed.subfolder {
            Some(title) => self.claim_folder(&owners, title, Claim::Subfolder),
            None => owners,
        }
    }

    /// A folder that is on disk but not in the manifest is used, as a lost manifest's would be.
    fn claim_folder(&mut self, parent: &str, title: &str, claim: Claim) -> String {
        let (name, mut number) = (FileName::of_title(title, ""), 0);
        loop {
            number += 1;
            let path = joined(parent, &name.numbered(number));
            let is_shared = |other: &Claim| *other == Claim::Subfolder && claim == Claim::Subfolder;
            // If the disk does not tell, each file in the folder fails with the reason.
            let is_usable = self.disk.kind_of(&path).unwrap_or_default().is_none_or(|kind| kind.is_dir());
            if is_usable && self.claims.get(&collision_key(&path)).is_none_or(is_shared) {
                self.claims.insert(collision_key(&path), claim);
                return path;
            }
        }
    }
}

/// Keeps the list in the order of its ids, whichever download ends first.
fn put<T>(list: &mut Vec<T>, item: T, id_of: fn(&T) -> AttachmentId) {
    list.retain(|other| id_of(other) != id_of(&item));
    list.insert(list.partition_point(|other| id_of(other) < id_of(&item)), item);
}

fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

fn parent_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
