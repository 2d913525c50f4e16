//! The download folder while one run holds it. Paths are relative to it, and none leads out of it.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, FileType, OpenOptions};
use md5::{Digest, Md5};
use tempfile::NamedTempFile;

use crate::files::received::PARTIAL_ENDING;

/// For the lock, and for files that are not yet whole.
const WORK_FOLDER: &str = ".indico-saving";
const LOCK_POLL: Duration = Duration::from_millis(50);

pub(super) struct Disk {
    root: PathBuf,
    dir: Dir,
    pub work_folder: PathBuf,
    /// The system frees it if the process is killed.
    _lock: File,
}

impl Disk {
    /// Waits for any other run, and then clears away what a killed one left.
    pub async fn hold(root: &Path) -> io::Result<Self> {
        let dir = Dir::open_ambient_dir(root, ambient_authority())?;
        dir.create_dir_all(WORK_FOLDER)?;
        let work = dir.open_dir(WORK_FOLDER)?;
        let lock = work.open_with("lock", OpenOptions::new().read(true).write(true).create(true))?.into_std();
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_POLL).await,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        let is_partial = |name: &str| name.starts_with('.') && name.ends_with(PARTIAL_ENDING);
        for entry in work.entries()?.flatten().filter(|entry| entry.file_name().to_str().is_some_and(is_partial)) {
            _ = entry.remove_file();
        }
        let work_folder = root.join(dir.canonicalize(WORK_FOLDER)?);
        Ok(Self { root: root.to_owned(), dir, work_folder, _lock: lock })
    }

    pub fn full_path(&self, path: &str) -> PathBuf {
        path.split('/').filter(|part| !part.is_empty()).fold(self.root.clone(), |full, part| full.join(part))
    }

    /// `None` if nothing has this name. A symbolic link is neither a file nor a folder.
    pub fn kind_of(&self, path: &str) -> io::Result<Option<FileType>> {
        match self.dir.symlink_metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            found => Ok(Some(found?.file_type())),
        }
    }

    pub fn open(&self, path: &str) -> io::Result<File> {
        Ok(self.dir.open(path)?.into_std())
    }

    /// Whether a regular file with just this content is there. One that cannot be read is somebody else's.
    pub fn has(&self, path: &str, bytes: u64, md5: &str) -> bool {
        let digest = || -> io::Result<String> {
            let mut digest = Md5::new();
            io::copy(&mut self.open(path)?, &mut digest)?;
            Ok(format!("{:x}", digest.finalize()))
        };
        self.dir.symlink_metadata(path).is_ok_and(|found| found.is_file() && found.len() == bytes)
            && tokio::task::block_in_place(digest).is_ok_and(|found| found == md5)
    }

    /// Fails if something has this name.
    pub fn add(&self, path: &str, file: NamedTempFile) -> io::Result<()> {
        Ok(file.persist_noclobber(self.made_way_to(path)?).map(drop)?)
    }

    pub fn replace(&self, path: &str, file: NamedTempFile) -> io::Result<()> {
        Ok(file.persist(self.made_way_to(path)?).map(drop)?)
    }

    pub fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.dir.rename(from, &self.dir, to)
    }

    /// Makes the folders above `path`, and gives it in full. The handle refuses a link that leads outside.
    fn made_way_to(&self, path: &str) -> io::Result<PathBuf> {
        let Some((folder, name)) = path.rsplit_once('/') else { return Ok(self.root.join(path)) };
        self.dir.create_dir_all(folder)?;
        Ok(self.root.join(self.dir.canonicalize(folder)?).join(name))
    }
}
