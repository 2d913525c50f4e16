//! The history of changes: one SQLite file that all of a user's processes share.

mod lock;
mod own;
mod recorder;

use std::path::{Path, PathBuf};
use std::time::Duration;

use indico::http::{Site, Token};
use indico_model::ids::UserId;
use indico_model::{Cause, Error, Result};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OptionalExtension};
use sha2::{Digest, Sha256};

use lock::ChangeLock;
pub use own::{ChangeRow, OwnHistory, SavedChange, State};
pub use recorder::{CallEnd, Recorder};

use super::folder::{make_private_folder, open_private_file};

const FILE: &str = "history.sqlite3";
/// Each brings the format from the version of its position to the next.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);
/// How long another process may keep the file busy.
const PATIENCE: Duration = Duration::from_secs(10);

/// Whatever goes wrong with the disk or the database.
type Fallible<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub struct History {
    folder: PathBuf,
    database: Connection,
}

/// One token on one site. Its key cannot be turned back into the token.
#[derive(Clone)]
pub struct TokenOnSite {
    site: String,
    key: String,
}

impl TokenOnSite {
    pub fn new(site: &Site, token: &Token) -> Self {
        let site = site.base().to_string();
        let key = Sha256::new().chain_update(&site).chain_update(token.digest()).finalize();
        Self { site, key: format!("token {key:x}") }
    }
}

impl History {
    /// Creates it if there is none, and erases what is too old.
    pub fn open(folder: &Path) -> Result<Self> {
        let history = Self::connect(folder).map_err(|cause| unusable(folder, cause))?;
        match history.attempt(|history| Ok(history.version()?))? {
            version if version > MIGRATIONS.len() => Err(Error::unsupported(format!(
                "The history {} has format {version}, from a newer release; this one reads up to format {}.",
                folder.join(FILE).display(),
                MIGRATIONS.len()
            ))
            .because(Cause::HistoryIsNewer)),
            version => history.attempt(|history| history.make_ready(version)).map(|()| history),
        }
    }

    fn connect(folder: &Path) -> Fallible<Self> {
        let path = folder.join(FILE);
        // Closing any handle on the file would drop the locks that other calls of this process hold on it.
        if !path.exists() {
            make_private_folder(folder)?;
            let _alone = lock::for_setting_up(folder)?;
            if !path.exists() {
                open_private_file(&path)?;
            }
        }
        let database = Connection::open(path)?;
        // Otherwise each call would wait for the disk as it ends.
        database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        database.busy_timeout(PATIENCE)?;
        Ok(Self { folder: folder.to_owned(), database })
    }

    fn version(&self) -> rusqlite::Result<usize> {
        self.database.pragma_query_value(None, "user_version", |row| row.get(0).map(|version: u32| version as usize))
    }

    fn make_ready(&self, version: usize) -> Fallible<()> {
        self.database.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
             PRAGMA wal_autocheckpoint = 200; PRAGMA journal_size_limit = 1000000;",
        )?;
        if version < MIGRATIONS.len() {
            self.migrate()?;
        }
        self.erase_old()
    }

    fn migrate(&self) -> Fallible<()> {
        // SQLite does not wait for others while it changes the journal's mode.
        let _alone = lock::for_setting_up(&self.folder)?;
        for migration in MIGRATIONS.iter().skip(self.version()?) {
            self.database.execute_batch("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL;")?;
            self.database.execute_batch(&format!("BEGIN IMMEDIATE; {migration} COMMIT;"))?;
        }
        Ok(())
    }

    fn erase_old(&self) -> Fallible<()> {
        let oldest = (jiff::Timestamp::now() - KEPT_FOR).as_second();
        let mut old = self.database.prepare("SELECT id FROM changes WHERE time < ?1")?;
        let old = old.query_map([oldest], |row| row.get(0))?.collect::<rusqlite::Result<Vec<String>>>()?;
        if !old.is_empty() {
            self.database.execute("DELETE FROM changes WHERE time < ?1", [oldest])?;
            self.database.execute("DELETE FROM callers WHERE time < ?1", [oldest])?;
            // The log would keep a copy.
            self.database.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
            old.iter().for_each(|id| drop(ChangeLock::take(&self.folder, id)));
        }
        Ok(())
    }

    pub fn user_of(&self, token: &TokenOnSite) -> Result<Option<UserId>> {
        let query = "SELECT user_id FROM callers WHERE token_key = ?1";
        self.attempt(|history| {
            Ok(history.database.query_row(query, [&token.key], |row| row.get(0)).optional()?.map(UserId))
        })
    }

    /// Also hands the user what the token did while nobody knew whose it was.
    pub fn learn_user(&self, token: &TokenOnSite, user: UserId) -> Result<()> {
        self.attempt(|Self { database, .. }| {
            let adopt = "UPDATE changes SET owner = ?3 WHERE site = ?1 AND owner = ?2";
            database.execute(adopt, (&token.site, &token.key, owner(token, Some(user))))?;
            database.execute("REPLACE INTO callers VALUES (?1, ?2, unixepoch())", (&token.key, user.0))?;
            Ok(())
        })
    }

    fn attempt<T>(&self, job: impl FnOnce(&Self) -> Fallible<T>) -> Result<T> {
        job(self).map_err(|cause| unusable(&self.folder, cause))
    }
}

fn owner(token: &TokenOnSite, user: Option<UserId>) -> String {
    user.map_or_else(|| token.key.clone(), |user| format!("user {user}"))
}

fn unusable(folder: &Path, cause: impl std::fmt::Display) -> Error {
    Error::unavailable(format!("The history {} cannot be used: {cause}.", folder.join(FILE).display()))
        .because(Cause::HistoryUnusable)
}
