//! One run: comparing events' material with the folder, and downloading what is missing side by side.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};

use futures::future::BoxFuture;
use futures::stream::{FuturesUnordered, StreamExt};
use indico::contents::{ContentItem, Contents};
use indico::http::REQUESTS_PER_TOKEN;
use indico::material::{Attachment, Content, File, Folder, Material};
use indico::{Client, Owner};
use indico_model::ids::{AttachmentId, EventId};
use indico_model::people::StoredPerson;
use indico_model::time::Timestamp;
use indico_model::{Error, Result};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::disk::Disk;
use super::layout::{EarlierVersion, Layout, ListedFile, Placement};
use super::manifest::{FILE_NAME, Heading, Link, Manifest};
use crate::files::received::{ReceivedFile, cannot_write};
use crate::files::{DownloadFolder, LARGEST_FILE};

/// More than the request quota lets run, so that no turn is idle while a file goes to the disk.
const MOST_STARTED: usize = REQUESTS_PER_TOKEN + 2;
/// In bytes: a matter of seconds, also on a slow line.
const SMALL_FILE: u64 = 5 << 20;

#[derive(Default)]
pub struct Tally {
    /// The deepest that holds all the files.
    pub folder: Option<PathBuf>,
    pub manifest: Option<PathBuf>,
    pub new: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub links: usize,
    /// Those downloaded.
    pub bytes: u64,
    /// A file that the user has edited, and the new version beside it.
    pub edited: Vec<(PathBuf, PathBuf)>,
    pub failures: Vec<Failure>,
    /// Files that are not yet downloaded.
    pub left: usize,
}

pub struct Failure {
    pub event: EventId,
    pub attachment: AttachmentId,
    pub title: String,
    pub error: Error,
}

struct Job {
    event: EventId,
    event_start: Timestamp,
    listed: ListedFile,
    file: File,
    checksum: Option<String>,
}

pub struct Fetching {
    client: Client,
    layout: Layout,
    waiting: VecDeque<Job>,
    running: FuturesUnordered<BoxFuture<'static, (Job, Result<ReceivedFile>)>>,
    /// For each job that has not ended, the start of its event.
    unfinished: Vec<Timestamp>,
    tally: Tally,
}

impl Fetching {
    /// Waits for any other run in the folder.
    pub async fn begin(folder: &DownloadFolder, client: &Client) -> Result<Self> {
        let disk = Disk::hold(&folder.path).await.map_err(|error| cannot_write(&folder.path, &error))?;
        let manifest = Manifest::load(&disk, client)?;
        let tally = Tally { manifest: Some(disk.full_path(FILE_NAME)), ..Tally::default() };
        let layout = Layout::new(disk, manifest, client.site().base().to_string());
        let (waiting, running, unfinished) = Default::default();
        Ok(Self { client: client.clone(), layout, waiting, running, unfinished, tally })
    }

    /// Takes up all the material in these events. Their folders are noted at once, so that the run may be killed.
    pub fn add(&mut self, events: &[Contents]) -> Result<()> {
        for contents in events {
            for part in contents.parts.iter().filter(|part| !part.material.is_empty()) {
                let folder = self.folder_of(contents, part);
                self.tally.include(self.layout.disk.full_path(self.layout.path_of(folder)));
                for (attachment, subfolder) in oldest_first(&part.material) {
                    if let Err(error) = self.take_up(contents, folder, subfolder.title.clone(), attachment) {
                        let (event, title) = (contents.event.id, attachment.title.clone());
                        self.tally.failures.push(Failure { event, attachment: attachment.id, title, error });
                    }
                }
            }
        }
        self.store()
    }

    /// Downloads what was added. After `deadline` it starts no more than its first few. It may be dropped.
    pub async fn fetch(&mut self, deadline: Option<Instant>) {
        let total = self.unfinished.len() as u64;
        self.start(deadline.is_some());
        while let Some((job, received)) = self.running.next().await {
            self.end(job, received);
            let done = total - self.unfinished.len() as u64;
            self.client.progress(done, total, format!("{done} of {total} files"));
            if deadline.is_none_or(|deadline| Instant::now() < deadline) {
                self.start(deadline.is_some());
            }
        }
    }

    /// The start of the earliest event with files that are not yet downloaded.
    pub fn first_unfinished(&self) -> Option<Timestamp> {
        self.unfinished.iter().min().copied()
    }

    /// Downloads that are under way go on, and hold the folder until they end: a file that takes longer than a call
    /// would otherwise never arrive.
    pub fn finish(mut self) -> Result<Tally> {
        self.store()?;
        let tally = Tally { left: self.unfinished.len(), ..std::mem::take(&mut self.tally) };
        if !self.running.is_empty() {
            tokio::spawn(async move {
                while let Some((job, received)) = self.running.next().await {
                    self.end(job, received);
                }
                // The next run tries again whatever failed, and reports it.
                self.abandon();
            });
        }
        Ok(tally)
    }

    /// Notes what was saved, if it can, and ends the downloads that are under way.
    pub fn abandon(mut self) {
        self.running.clear();
        _ = self.store();
    }

    fn store(&self) -> Result<()> {
        self.layout.manifest.store(&self.layout.disk)
    }

    fn folder_of(&mut self, contents: &Contents, part: &ContentItem) -> usize {
        let Contents { event, parts } = contents;
        let above = match part.owner {
            Owner::Event(_) => None,
            Owner::Subcontribution(event, contribution, _) => Some(Owner::Contribution(event, contribution)),
            Owner::Session(..) | Owner::Contribution(..) => Some(Owner::Event(event.id)),
        };
        let parent = above.and_then(|above| parts.iter().find(|part| part.owner == above));
        let parent = parent.map(|parent| self.folder_of(contents, parent));
        let title = match above {
            None => format!("{} {}", event.zone.local(event.start).date(), part.title),
            Some(_) => part.title.clone(),
        };
        let heading = Heading {
            title: part.title.clone(),
            speakers: part.speakers.iter().map(StoredPerson::name).collect(),
            start: part.start.map(|start| event.zone.local(start).to_string()),
            timezone: event.zone.name().to_owned(),
            url: part.url.clone(),
        };
        self.layout.folder(part.owner, parent, &title, heading)
    }

    fn take_up(
        &mut self,
        Contents { event, .. }: &Contents,
        folder: usize,
        subfolder: Option<String>,
        attachment: &Attachment,
    ) -> Result<()> {
        let (id, title) = (attachment.id, attachment.title.clone());
        let file = match Material::exported(&self.client, attachment.clone())?.content {
            Content::File(file) => file,
            Content::Link(url) => {
                self.layout.note_link(folder, Link { attachment_id: id, title, url });
                self.tally.links += 1;
                return Ok(());
            }
        };
        let filename = attachment.filename.clone().unwrap_or_else(|| file.name.clone());
        let modified = attachment.modified;
        let listed = ListedFile { folder, subfolder, id, title, filename, modified, url: file.url.clone() };
        // Indico stores an empty one where it knows none.
        let checksum = attachment.checksum.clone().filter(|checksum| !checksum.is_empty());
        let content = attachment.size.zip(checksum.as_deref());
        match (self.layout.place(&listed, content).map_err(|error| self.unwritable(folder, &error))?, content) {
            (Placement::Present { path, is_found }, Some((bytes, md5))) => {
                self.layout.note_file(listed, path, bytes, md5.to_owned(), is_found);
                self.tally.unchanged += 1;
            }
            _ => {
                self.unfinished.push(event.start);
                self.waiting.push_back(Job { event: event.id, event_start: event.start, listed, file, checksum });
            }
        }
        Ok(())
    }

    /// Long downloads that may outlast the call leave a turn of the request quota to the calls after it.
    fn start(&mut self, may_outlast: bool) {
        let is_long = |job: &Job| job.file.size.is_none_or(|size| size > SMALL_FILE);
        let room_for = |job: &Job| if may_outlast && is_long(job) { REQUESTS_PER_TOKEN - 1 } else { MOST_STARTED };
        while let Some(job) = self.waiting.pop_front_if(|job| self.running.len() < room_for(job)) {
            // It ends by being dropped, and not with the call. Progress counts files, and not bytes.
            let client = self.client.clone().cancelled_by(CancellationToken::new()).reporting_to(None);
            let folder = self.layout.disk.work_folder.clone();
            self.running.push(Box::pin(async move {
                let received = job.download(&client, &folder).await;
                (job, received)
            }));
        }
    }

    fn end(&mut self, Job { event, event_start, listed, .. }: Job, received: Result<ReceivedFile>) {
        if let Some(index) = self.unfinished.iter().position(|start| *start == event_start) {
            self.unfinished.remove(index);
        }
        let (folder, attachment, title) = (listed.folder, listed.id, listed.title.clone());
        let kept = received.and_then(|received| self.keep(listed, received).map_err(|it| self.unwritable(folder, &it)));
        self.tally.failures.extend(kept.err().map(|error| Failure { event, attachment, title, error }));
    }

    /// The place is chosen afresh, as the user may have been at work during the download.
    fn keep(&mut self, listed: ListedFile, ReceivedFile { file, bytes, md5 }: ReceivedFile) -> io::Result<()> {
        let place = self.layout.place(&listed, Some((bytes, &md5)))?;
        let is_found = matches!(place, Placement::Present { is_found: true, .. });
        let (disk, tally) = (&self.layout.disk, &mut self.tally);
        let (path, count) = match place {
            Placement::Present { path, .. } => (path, &mut tally.unchanged),
            Placement::Outdated(path) => (disk.replace(&path, file).map(|()| path)?, &mut tally.updated),
            Placement::Free { path, earlier } => {
                disk.add(&path, file)?;
                if let EarlierVersion::Edited(edited) = &earlier {
                    tally.edited.push((disk.full_path(edited), disk.full_path(&path)));
                }
                (path, if matches!(earlier, EarlierVersion::None) { &mut tally.new } else { &mut tally.updated })
            }
        };
        *count += 1;
        tally.bytes += bytes;
        self.layout.note_file(listed, path, bytes, md5, is_found);
        Ok(())
    }

    fn unwritable(&self, folder: usize, error: &io::Error) -> Error {
        cannot_write(&self.layout.disk.full_path(self.layout.path_of(folder)), error)
    }
}

/// Indico lists files of one title in any order, but the same one must get the plain name in every run.
fn oldest_first(folders: &[Folder]) -> Vec<(&Attachment, &Folder)> {
    let mut all: Vec<_> =
        folders.iter().flat_map(|folder| folder.attachments.iter().map(move |it| (it, folder))).collect();
    all.sort_by_key(|(attachment, _)| attachment.id);
    all
}

impl Job {
    async fn download(&self, client: &Client, folder: &Path) -> Result<ReceivedFile> {
        let received = ReceivedFile::receive(folder, self.file.download(client, LARGEST_FILE).await?).await?;
        if self.checksum.as_ref().is_some_and(|listed| *listed != received.md5) {
            return Err(Error::conflict(
                "What arrived lacks the checksum that Indico lists: the file has just changed, or was damaged. Try again.",
            ));
        }
        Ok(received)
    }
}

impl Tally {
    fn include(&mut self, folder: PathBuf) {
        let shared = self.folder.as_ref().and_then(|all| all.ancestors().find(|above| folder.starts_with(above)));
        self.folder = Some(shared.map_or(folder.clone(), Path::to_owned));
    }
}
