//! Telling the versions of a file apart, and keeping one that is replaced.

use std::io::{Seek, Write};

use indico_model::{Code, Error, Result};
use md5::{Digest, Md5};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::http::{Client, Download, KeptFile, Upload, Writer, alphanumerics, temporary_file_error};
use crate::material::attachment_form::{AttachmentForm, ShownFile};
use crate::material::download::File;
use crate::material::location::Location;
use crate::material::{Attachment, folders_of};
use crate::undo::{LARGEST_KEPT_FILE, Undoing};

/// A file as Indico has it. MD5 is what its exports give, which spares a download.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Version {
    filename: String,
    content_type: String,
    pub bytes: u64,
    md5: Option<String>,
}

/// A file as we sent it.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::areas::material) struct Uploaded {
    filename: String,
    pub(super) bytes: u64,
    md5: String,
}

/// All of a version that is about to be replaced.
pub(in crate::areas::material) struct OldFile {
    content: std::fs::File,
    bytes: u64,
    md5: String,
}

impl Version {
    fn of(ShownFile { filename, content_type, size }: &ShownFile, md5: Option<String>) -> Self {
        Self { filename: filename.clone(), content_type: content_type.clone(), bytes: *size, md5 }
    }

    /// No export has a hidden folder, so a file in one is downloaded, if its size is one of `telling_sizes`.
    pub async fn present(client: &Client, attachment: &AttachmentForm, telling_sizes: &[u64]) -> Result<Self> {
        let (location, shown) = (&attachment.location, attachment.shown_file()?);
        let mut md5 = exported(client, location).await?.and_then(|listed| listed.checksum);
        if md5.is_none() && telling_sizes.contains(&shown.size) {
            let file = File::new(client, &location.name, location.target());
            md5 = Some(drain(file.download(client, u64::MAX).await?, std::io::sink()).await?);
        }
        Ok(Self::of(shown, md5))
    }

    pub fn has_content_of(&self, other: &Self) -> bool {
        self.md5 == other.md5
    }

    pub fn view(&self) -> Value {
        json!({"filename": self.filename, "bytes": self.bytes, "md5": self.md5})
    }

    pub fn upload(&self, undoing: &Undoing, kept: KeptFile) -> Result<Upload> {
        let (name, content_type) = (self.filename.clone(), Some(self.content_type.clone()));
        Ok(Upload { name, content_type, file: (undoing.files)(kept)?, size: self.bytes })
    }
}

pub(super) async fn exported(client: &Client, location: &Location) -> Result<Option<Attachment>> {
    let folders = client.if_entitled(folders_of(client, location.owner)).await?.unwrap_or_default();
    Ok(folders.into_iter().flat_map(|folder| folder.attachments).find(|listed| listed.id == location.id))
}

impl Uploaded {
    /// `None` if no record is kept, for which alone the file is read.
    pub async fn of(writer: &Writer, upload: &Upload) -> Result<Option<Self>> {
        if !writer.keeps_records() {
            return Ok(None);
        }
        let unreadable = |error| Error::invalid_input(format!("{:?} cannot be read: {error}.", upload.name));
        let mut file = upload.file.try_clone().map_err(unreadable)?;
        let hashing = tokio::task::spawn_blocking(move || {
            let mut md5 = Md5::new();
            std::io::copy(&mut file, &mut md5)?;
            file.rewind().map(|()| format!("{:x}", md5.finalize()))
        });
        let md5 = hashing.await.unwrap_or_else(|error| Err(error.into())).map_err(unreadable)?;
        Ok(Some(Self { filename: upload.name.clone(), bytes: upload.size, md5 }))
    }

    pub(super) fn is(&self, version: &Version) -> bool {
        version.md5.as_ref() == Some(&self.md5) && alphanumerics(&version.filename) == alphanumerics(&self.filename)
    }
}

impl OldFile {
    pub async fn fetch(client: &Client, file: &File) -> Result<Self> {
        let mut has_tried = false;
        loop {
            let download = file.download(client, LARGEST_KEPT_FILE).await?;
            let content = tempfile::tempfile().map_err(temporary_file_error)?;
            match drain(download, &content).await {
                Ok(md5) => {
                    return Ok(Self { bytes: content.metadata().map_err(temporary_file_error)?.len(), content, md5 });
                }
                // Unlike other reads, a download that breaks off is not repeated for us.
                Err(error) if error.code == Code::Unavailable && !has_tried => has_tried = true,
                Err(error) => return Err(error),
            }
        }
    }

    /// Puts it into the history. `attachment` was loaded after the download.
    pub(super) fn keep(mut self, writer: &Writer, attachment: &AttachmentForm) -> Result<Option<(Version, KeptFile)>> {
        let version = Version::of(attachment.shown_file()?, Some(self.md5));
        if version.bytes != self.bytes {
            return Err(Error::conflict(format!("Someone has just replaced the file of {attachment}.")));
        }
        Ok(writer.keep_file(&mut self.content).map(|kept| (version, kept)))
    }
}

/// Gives the MD5 of what it wrote.
async fn drain(mut download: Download, mut into: impl Write) -> Result<String> {
    let mut md5 = Md5::new();
    while let Some(piece) = download.chunk().await? {
        md5.update(piece.as_ref());
        into.write_all(piece.as_ref()).map_err(temporary_file_error)?;
    }
    Ok(format!("{:x}", md5.finalize()))
}
