//! The instances that the user has signed in to, and the settings that they chose. No token is in this file.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::folder::{make_private_folder, open_private_file, replace_private_file};
use super::tokens::TokenPlace;

const FILE: &str = "settings.json";
const LOCK: &str = "settings.lock";
const FORMAT: u32 = 1;

/// A stored format: a field keeps its name, and a new one needs a default.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredSettings {
    pub instances: Vec<StoredInstance>,
    /// By the names of the variables that they stand in for.
    pub settings: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredInstance {
    pub name: String,
    /// Ends with a slash.
    pub url: String,
    /// For showing.
    pub user: Option<String>,
    /// The application that the user signed in through, if it was not with a personal token.
    pub client_id: Option<String>,
    pub token: TokenPlace,
    /// Tells a running program that the token is another.
    pub signed_in: jiff::Timestamp,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

impl StoredSettings {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join(FILE)
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = Self::path(folder);
        let unreadable = |why: &dyn std::fmt::Display| {
            Error::invalid_input(format!("{} cannot be read: {why}. Mend it, or move it away.", path.display()))
        };
        let json = match std::fs::read(&path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(Self::default());
            }
            json => json.map_err(|error| unreadable(&error))?,
        };
        let Versioned { format, content: () } = serde_json::from_slice(&json).map_err(|error| unreadable(&error))?;
        if format > FORMAT {
            return Err(Error::unsupported(format!("A newer release wrote {}. Upgrade this one.", path.display())));
        }
        serde_json::from_slice(&json).map_err(|error| unreadable(&error))
    }

    /// One process at a time. Nothing is stored if `change` fails.
    pub fn change<T>(folder: &Path, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let unwritable =
            |error: io::Error| Error::unavailable(format!("Nothing can be stored in {}: {error}.", folder.display()));
        let lock = make_private_folder(folder).and_then(|()| open_private_file(&folder.join(LOCK)));
        let _lock = lock.and_then(|lock| lock.lock().map(|()| lock)).map_err(unwritable)?;
        let mut content = Self::read(folder)?;
        let outcome = change(&mut content)?;
        let json = serde_json::to_vec_pretty(&Versioned { format: FORMAT, content }).map_err(io::Error::from);
        json.and_then(|json| replace_private_file(folder, FILE, &json)).map_err(unwritable)?;
        Ok(outcome)
    }

    pub fn instance_at(&self, url: &str) -> Option<&StoredInstance> {
        self.instances.iter().find(|instance| instance.url == url)
    }
}
