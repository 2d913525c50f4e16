//! A file that is wholly at hand, so that a slow download never holds a parser's turn.

use std::io::Cursor;

use indico::http::{Download, Upload};
use indico_documents::MAX_BYTES;
use indico_model::{Error, Result};
use tokio::io::{AsyncRead, AsyncSeek, AsyncSeekExt, AsyncWrite, AsyncWriteExt};

trait Storage: AsyncRead + AsyncWrite + AsyncSeek + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + AsyncSeek + Unpin + Send> Storage for T {}

pub struct Spool {
    storage: Box<dyn Storage>,
    pub(super) size: u64,
}

impl Spool {
    /// It waits on disk, with no name. The download ends here, as it counts against its token's requests.
    pub async fn receive(mut download: Download) -> Result<Self> {
        let no_room = |error| Error::unavailable(format!("The temporary folder cannot take the file: {error}."));
        let mut storage: Box<dyn Storage> = match tempfile::tempfile() {
            Ok(file) => Box::new(tokio::fs::File::from_std(file)),
            Err(_) => Box::new(Cursor::new(Vec::new())),
        };
        let mut size = 0;
        while let Some(chunk) = download.chunk().await? {
            storage.write_all(chunk.as_ref()).await.map_err(no_room)?;
            size += chunk.as_ref().len() as u64;
        }
        drop(download);
        storage.flush().await.map_err(no_room)?;
        Ok(Self { storage, size })
    }

    pub fn of_local(Upload { file, size, .. }: Upload) -> Result<Self> {
        if size > MAX_BYTES {
            return Err(Error::too_large(format!("The file has {size} bytes; the limit is {} MiB.", MAX_BYTES >> 20)));
        }
        Ok(Self { storage: Box::new(tokio::fs::File::from_std(file)), size })
    }

    /// From its start.
    pub(super) async fn content(&mut self) -> Result<impl AsyncRead + Unpin + Send> {
        self.storage
            .rewind()
            .await
            .map_err(|error| Error::unavailable(format!("The file cannot be read: {error}.")))?;
        Ok(tokio::io::AsyncReadExt::take(&mut self.storage, self.size))
    }
}
