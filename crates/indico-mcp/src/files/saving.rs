//! Saving one file: inside the download folder whatever it is called, and never over another.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use indico::http::Download;
use indico_model::{Cause, Error, Result};
use tempfile::NamedTempFile;

use super::received::{ReceivedFile, cannot_write, written};
use super::{FileAccess, FileName};

pub struct DownloadFolder {
    pub(super) path: PathBuf,
}

impl DownloadFolder {
    pub fn new(access: &FileAccess) -> Result<Self> {
        let folder = match access {
            FileAccess::Nowhere => return Err(Error::disabled("Saving is off.").because(Cause::DownloadsOff)),
            FileAccess::Inside { folder, .. } => folder,
            FileAccess::Anywhere => Path::new("."),
        };
        folder.canonicalize().map(|path| Self { path }).map_err(|error| cannot_write(folder, &error))
    }

    /// Gives the path and the size. A download that fails leaves nothing behind.
    pub async fn save(&self, name: &FileName, download: Download) -> Result<(PathBuf, u64)> {
        let ReceivedFile { file, bytes, .. } = ReceivedFile::receive(&self.path, download).await?;
        Ok((self.give_free_name(file, name)?, bytes))
    }

    pub fn save_bytes(&self, name: &FileName, content: &[u8]) -> Result<PathBuf> {
        self.give_free_name(written(&self.path, content).map_err(|error| cannot_write(&self.path, &error))?, name)
    }

    fn give_free_name(&self, mut file: NamedTempFile, name: &FileName) -> Result<PathBuf> {
        let mut number = 1;
        loop {
            let path = self.path.join(name.numbered(number));
            match file.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(refusal) if refusal.error.kind() == ErrorKind::AlreadyExists => file = refusal.file,
                Err(refusal) => return Err(cannot_write(&self.path, &refusal.error)),
            }
            number += 1;
        }
    }
}
