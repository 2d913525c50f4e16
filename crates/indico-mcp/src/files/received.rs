//! A file on its way to the disk. It gets its name only when it is whole, and is removed if it gets none.

use std::io::{self, Write};
use std::path::Path;

use indico::http::Download;
use indico_model::{Error, Result};
use md5::{Digest, Md5};
use tempfile::NamedTempFile;
use tokio::io::{AsyncWriteExt, BufWriter};

pub(super) const PARTIAL_ENDING: &str = ".part";
/// Each write goes through another thread.
const BYTES_PER_WRITE: usize = 256 << 10;

pub(super) struct ReceivedFile {
    pub file: NamedTempFile,
    pub bytes: u64,
    pub md5: String,
}

impl ReceivedFile {
    pub async fn receive(folder: &Path, mut download: Download) -> Result<Self> {
        let failed = |error| cannot_write(folder, &error);
        let file = partial_file(folder).map_err(failed)?;
        let handle = tokio::fs::File::from_std(file.as_file().try_clone().map_err(failed)?);
        let (mut writer, mut md5, mut bytes) = (BufWriter::with_capacity(BYTES_PER_WRITE, handle), Md5::new(), 0);
        while let Some(chunk) = download.chunk().await? {
            writer.write_all(chunk.as_ref()).await.map_err(failed)?;
            md5.update(chunk.as_ref());
            bytes += chunk.as_ref().len() as u64;
        }
        // Another request may have its turn while the disk works.
        drop(download);
        writer.flush().await.map_err(failed)?;
        writer.get_ref().sync_data().await.map_err(failed)?;
        Ok(Self { file, bytes, md5: format!("{:x}", md5.finalize()) })
    }
}

/// A file in `folder` that has all of `content` and no name yet.
pub(super) fn written(folder: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = partial_file(folder)?;
    file.write_all(content)?;
    file.as_file().sync_data().map(|()| file)
}

fn partial_file(folder: &Path) -> io::Result<NamedTempFile> {
    // Opened by us, so that it gets the permissions of any new file and not a temporary one's.
    tempfile::Builder::new().prefix(".").suffix(PARTIAL_ENDING).make_in(folder, |path| std::fs::File::create_new(path))
}

pub(super) fn cannot_write(folder: &Path, error: &io::Error) -> Error {
    Error::unavailable(format!("Cannot save into {}: {error}.", folder.display()))
}
