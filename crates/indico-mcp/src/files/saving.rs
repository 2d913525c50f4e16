//! Saving a download: inside its folder whatever the file is called, and never over another file.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};
use indico::http::Download;
use indico_model::{Cause, Error, Result};
use tokio::io::AsyncWriteExt;

use crate::files::FileAccess;

/// File systems allow 255 bytes, and a number may be added.
const LONGEST_STEM: usize = 200;
const LONGEST_EXTENSION: usize = 20;

pub struct DownloadFolder {
    folder: PathBuf,
    dir: Dir,
}

impl DownloadFolder {
    pub fn new(access: &FileAccess) -> Result<Self> {
        let folder = match access {
            FileAccess::Nowhere => return Err(Error::disabled("Saving is off.").because(Cause::DownloadsOff)),
            FileAccess::Inside(folder) => folder,
            FileAccess::Anywhere => Path::new("."),
        };
        let opened = folder
            .canonicalize()
            .and_then(|folder| Ok(Self { dir: Dir::open_ambient_dir(&folder, ambient_authority())?, folder }));
        opened.map_err(|error| cannot_write(folder, &error))
    }

    /// Gives the path and the size. A download that fails leaves nothing behind.
    pub async fn save(&self, name: &str, download: Download) -> Result<(PathBuf, u64)> {
        let (name, file) = self.create(name).map_err(|error| cannot_write(&self.folder, &error))?;
        let size = self.fill(tokio::fs::File::from_std(file), download).await;
        if size.is_err() {
            _ = self.dir.remove_file(&name);
        }
        Ok((self.folder.join(name), size?))
    }

    fn create(&self, name: &str) -> std::io::Result<(String, std::fs::File)> {
        let (stem, extension) = harmless(name);
        let mut name = format!("{stem}{extension}");
        for copy in 2.. {
            match self.dir.open_with(&name, OpenOptions::new().write(true).create_new(true)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => name = format!("{stem} ({copy}){extension}"),
                opened => return Ok((name, opened?.into_std())),
            }
        }
        Err(ErrorKind::AlreadyExists.into())
    }

    async fn fill(&self, mut file: tokio::fs::File, mut download: Download) -> Result<u64> {
        let failed = |error| cannot_write(&self.folder, &error);
        let mut size = 0;
        while let Some(chunk) = download.chunk().await? {
            file.write_all(chunk.as_ref()).await.map_err(failed)?;
            size += chunk.as_ref().len() as u64;
        }
        file.flush().await.map_err(failed)?;
        Ok(size)
    }
}

fn cannot_write(folder: &Path, error: &std::io::Error) -> Error {
    Error::unavailable(format!("Cannot save into {}: {error}.", folder.display()))
}

/// A stem and an extension that make no path, no hidden file and no option of a command.
fn harmless(name: &str) -> (String, String) {
    let name = name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "_");
    let name = name.trim_start_matches(['.', '-', ' ', '_']).trim_end_matches(['.', ' ']);
    let dot = name.rfind('.').filter(|dot| name.len() - dot <= LONGEST_EXTENSION);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let stem = stem.get(..stem.floor_char_boundary(LONGEST_STEM)).filter(|stem| !stem.is_empty());
    (stem.unwrap_or("file").to_owned(), extension.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_one_plain_file_name() {
        let joined = |name: &str| <[String; 2]>::from(harmless(name)).concat();
        assert_eq!(joined("../../.ssh/config"), "ssh_config");
        assert_eq!(joined("C:\\talks\\a\n.pdf"), "C__talks_a_.pdf");
        assert_eq!(joined(".."), "file");
        assert_eq!(joined(&format!("{}.pdf", "é".repeat(300))), format!("{}.pdf", "é".repeat(100)));
    }
}
