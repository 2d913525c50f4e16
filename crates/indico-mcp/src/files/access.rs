//! A person at the command line names any file; an agent is confined to two folders.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use indico::http::Upload;
use indico_model::{Cause, Error, Result};

pub const LARGEST_FILE: u64 = 1 << 30;

/// Where a call may read, or save, local files.
#[derive(Debug, Clone)]
pub enum FileAccess {
    Nowhere,
    /// Nothing is read from `secrets`, which the folder may well contain if it is a home.
    Inside {
        folder: PathBuf,
        secrets: Vec<PathBuf>,
    },
    Anywhere,
}

pub fn expand_home(path: &str) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

impl FileAccess {
    pub fn is_on(&self) -> bool {
        !matches!(self, Self::Nowhere)
    }

    /// Opens a regular file for reading. Inside a folder, neither `..` nor a symbolic link leads out of it.
    pub fn open(&self, file_path: &str) -> Result<Upload> {
        let path = expand_home(file_path);
        let opened = match self {
            Self::Nowhere => {
                return Err(Error::disabled("Reading local files is off.").because(Cause::UploadsOff));
            }
            Self::Inside { folder, secrets } => open_inside(folder, secrets, &path),
            Self::Anywhere => {
                require_file(path.metadata().map(|found| found.is_file())).and_then(|()| std::fs::File::open(&path))
            }
        };
        let sized = opened.and_then(|file| Ok((file.metadata()?.len(), file)));
        let (size, file) = sized.map_err(|error| match (error.kind(), self) {
            (ErrorKind::PermissionDenied, Self::Inside { folder, .. }) if error.raw_os_error().is_none() => {
                Error::forbidden(format!("{file_path:?} leads outside {}.", folder.display()))
                    .because(Cause::OutsideUploadFolder)
            }
            (ErrorKind::NotFound, _) => Error::not_found(match self.start_of(&path) {
                Some(folder) => format!("There is no file {file_path:?} in {}.", folder.display()),
                None => format!("There is no file {file_path:?}."),
            }),
            _ => Error::invalid_input(format!("{file_path:?} cannot be read: {error}.")),
        })?;
        if size > LARGEST_FILE {
            return Err(Error::too_large(format!("{file_path:?} has {size} bytes; the limit is 1 GiB.")));
        }
        Ok(Upload {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            content_type: None,
            file,
            size,
        })
    }

    /// The folder that a relative path starts in.
    fn start_of(&self, path: &Path) -> Option<PathBuf> {
        match self {
            _ if path.is_absolute() => None,
            Self::Inside { folder, .. } => Some(folder.clone()),
            _ => std::env::current_dir().ok(),
        }
    }
}

fn open_inside(folder: &Path, secrets: &[PathBuf], path: &Path) -> std::io::Result<std::fs::File> {
    let real_folder = folder.canonicalize()?;
    // Resolving first lets an absolute link within the folder work. The folder's handle then guards the opening
    // itself, and refuses whatever is left outside without telling whether it exists.
    let joined = folder.join(path);
    let resolved = joined.canonicalize().unwrap_or(joined);
    if secrets.iter().filter_map(|secret| secret.canonicalize().ok()).any(|secret| resolved.starts_with(secret)) {
        return Err(std::io::Error::other("it is among the stored tokens"));
    }
    let inside = resolved.strip_prefix(&real_folder).or(resolved.strip_prefix(folder)).unwrap_or(&resolved);
    let inside = Path::new(".").join(inside);
    let dir = Dir::open_ambient_dir(&real_folder, ambient_authority())?;
    require_file(dir.metadata(&inside).map(|found| found.is_file()))?;
    Ok(dir.open(&inside)?.into_std())
}

/// Opening a pipe or a device could block for ever.
fn require_file(is_file: std::io::Result<bool>) -> std::io::Result<()> {
    if is_file? { Ok(()) } else { Err(std::io::Error::other("it is not a regular file")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_file_is_named_with_the_folder_that_was_looked_in() {
        let folder = tempfile::tempdir().unwrap();
        let error =
            FileAccess::Inside { folder: folder.path().into(), secrets: Vec::new() }.open("slides.pdf").err().unwrap();
        assert!(error.message.contains(folder.path().to_str().unwrap()), "{error}");
    }
}
