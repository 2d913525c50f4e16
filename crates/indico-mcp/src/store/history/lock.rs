//! Telling a call that is under way from one that was killed: the system frees a dead process's locks.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::store::folder::{make_private_folder, open_private_file};

const FOLDER: &str = "locks";

/// Held while a change is being made or undone.
pub struct ChangeLock {
    path: PathBuf,
    _file: File,
}

impl ChangeLock {
    /// `None` if another call holds it.
    pub(super) fn take(folder: &Path, id: &str) -> io::Result<Option<Self>> {
        // The file is removed afterwards, so the id in a damaged history must not name any other.
        if !id.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(io::Error::other(format!("{id:?} is no change's id")));
        }
        let (path, file) = open(folder, id)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { path, _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

impl Drop for ChangeLock {
    fn drop(&mut self) {
        // A file that stays is taken again like a new one.
        _ = std::fs::remove_file(&self.path);
    }
}

/// Waits until no other call is creating or migrating the history.
pub(super) fn for_setting_up(folder: &Path) -> io::Result<File> {
    let (_, file) = open(folder, "setup")?;
    file.lock().map(|()| file)
}

fn open(folder: &Path, name: &str) -> io::Result<(PathBuf, File)> {
    let folder = folder.join(FOLDER);
    make_private_folder(&folder)?;
    let path = folder.join(name);
    open_private_file(&path).map(|file| (path, file))
}
