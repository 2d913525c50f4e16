//! Tokens, each under the address of its instance, so that it can go to no other.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::folder::{name_of, replace_private_file};

const SERVICE: &str = env!("CARGO_PKG_NAME");

/// For where there is no keyring.
pub fn token_folder(data_dir: &Path) -> PathBuf {
    data_dir.join("tokens")
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "in", rename_all = "snake_case")]
pub enum TokenPlace {
    /// `owner` keeps the entries of two data folders apart.
    Keyring {
        owner: String,
    },
    File,
}

/// One instance's. Its methods block, and a locked keyring may ask the user.
pub struct StoredToken<'a> {
    pub data_dir: &'a Path,
    pub url: &'a str,
}

impl StoredToken<'_> {
    pub fn keep(&self, secret: &str, may_use_keyring: bool) -> Result<TokenPlace> {
        let owner = name_of(&self.data_dir.to_string_lossy());
        if may_use_keyring && self.entry(&owner).and_then(|entry| entry.set_password(secret)).is_ok() {
            return Ok(TokenPlace::Keyring { owner });
        }
        let stored = replace_private_file(&token_folder(self.data_dir), &name_of(self.url), secret.as_bytes());
        stored.map(|()| TokenPlace::File).map_err(|error| self.failure(&TokenPlace::File, "stored in", error))
    }

    pub fn read(&self, place: &TokenPlace) -> Result<String> {
        let secret = match place {
            TokenPlace::Keyring { owner } => self.entry(owner).and_then(|entry| entry.get_password()).map_err(in_words),
            TokenPlace::File => std::fs::read_to_string(self.file()).map_err(|error| error.to_string()),
        };
        secret.map_err(|error| self.failure(place, "read from", error))
    }

    pub fn forget(&self, place: &TokenPlace) -> Result<()> {
        let failure = match place {
            TokenPlace::Keyring { owner } => (self.entry(owner).and_then(|entry| entry.delete_credential()).err())
                .filter(|error| !matches!(error, keyring::Error::NoEntry))
                .map(in_words),
            TokenPlace::File => (std::fs::remove_file(self.file()).err())
                .filter(|error| error.kind() != ErrorKind::NotFound)
                .map(|error| error.to_string()),
        };
        failure.map_or(Ok(()), |error| Err(self.failure(place, "removed from", error)))
    }

    pub fn describe(&self, place: &TokenPlace) -> String {
        match place {
            TokenPlace::Keyring { .. } => "the system's keyring".to_owned(),
            TokenPlace::File => self.file().display().to_string(),
        }
    }

    fn entry(&self, owner: &str) -> keyring::Result<keyring::Entry> {
        keyring::Entry::new(SERVICE, &format!("{} {owner}", self.url))
    }

    fn file(&self) -> PathBuf {
        token_folder(self.data_dir).join(name_of(self.url))
    }

    fn failure(&self, place: &TokenPlace, verb: &str, why: impl std::fmt::Display) -> Error {
        Error::auth(format!("The token for {} cannot be {verb} {}: {why}.", self.url, self.describe(place)))
    }
}

fn in_words(error: keyring::Error) -> String {
    match error {
        keyring::Error::NoDefaultStore => {
            "it is out of reach outside the desktop's session, where signing in with --no-keyring helps".to_owned()
        }
        other => other.to_string(),
    }
}
