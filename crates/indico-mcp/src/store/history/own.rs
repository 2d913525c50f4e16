//! One user's changes on one site.

use std::fs::File;
use std::io::Seek;
use std::sync::{Mutex, PoisonError};

use indico::undo::{KeptFile, StoredRecord};
use indico_model::ids::{EventId, UserId};
use indico_model::{Cause, Error, IdKind, Result};
use jiff::Timestamp;
use rusqlite::{MAIN_DB, Row};

use super::{ChangeLock, Fallible, History, TokenOnSite, owner};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// It is under way, or its process was killed, or the history failed meanwhile.
    Unfinished,
    Failed,
    Done,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unfinished => "unfinished",
            Self::Failed => "failed",
            Self::Done => "done",
        }
    }
}

pub struct ChangeRow {
    number: i64,
    pub id: String,
    pub time: Timestamp,
    pub tool: String,
    /// The first is the one that the call named.
    pub events: Vec<EventId>,
    pub state: State,
    /// The title and the values that its result had.
    pub summary: String,
    /// Its requests in words.
    pub writes: Vec<String>,
    /// What no undo takes back.
    pub lasting: Option<String>,
    pub can_be_undone: bool,
    /// An undo may have written something.
    pub is_undo_begun: bool,
    pub is_undone: bool,
}

/// A change that nobody else is making or undoing.
pub struct SavedChange {
    pub row: ChangeRow,
    pub records: Vec<StoredRecord>,
    _lock: ChangeLock,
}

pub struct OwnHistory {
    history: Mutex<History>,
    token: TokenOnSite,
    owner: String,
}

impl History {
    pub fn of(self, token: &TokenOnSite, user: Option<UserId>) -> OwnHistory {
        OwnHistory { history: Mutex::new(self), token: token.clone(), owner: owner(token, user) }
    }
}

impl OwnHistory {
    /// Newest first.
    pub fn newest(&self, event: Option<EventId>, count: usize) -> Result<Vec<ChangeRow>> {
        self.rows(None, event, count)
    }

    /// Those in the same event, newest first.
    pub fn later_than(&self, change: &ChangeRow) -> Result<Vec<ChangeRow>> {
        let all = self.newest(change.events.first().copied(), i32::MAX as usize)?;
        Ok(all.into_iter().take_while(|later| later.number > change.number).collect())
    }

    pub fn take(&self, id: &str) -> Result<SavedChange> {
        let find = || {
            self.rows(Some(id), None, 1)?.pop().ok_or_else(|| {
                Error::not_found(format!("This user has made no change {id:?} on this Indico in the last 30 days."))
                    .because(Cause::Unknown(IdKind::Change))
            })
        };
        let known = find()?.id;
        let lock = self.attempt(|history| Ok(ChangeLock::take(&history.folder, &known)?))?;
        let lock = lock.ok_or_else(|| Error::conflict(format!("Another call is still at work on change {id}.")))?;
        // Whoever held the lock may have changed it.
        let row = find()?;
        Ok(SavedChange { records: self.records_of(&row)?, row, _lock: lock })
    }

    /// The records of the later changes in the same event that have been undone.
    pub fn undone_since(&self, change: &ChangeRow) -> Result<Vec<StoredRecord>> {
        let undone = self.later_than(change)?.into_iter().filter(|later| later.is_undone);
        Ok(undone.map(|later| self.records_of(&later)).collect::<Result<Vec<_>>>()?.concat())
    }

    fn records_of(&self, row: &ChangeRow) -> Result<Vec<StoredRecord>> {
        self.attempt(|History { database, .. }| {
            let mut lines =
                database.prepare("SELECT kind, data FROM lines WHERE change = ?1 AND kind NOT NULL ORDER BY id")?;
            let stored = |line: &Row| Fallible::Ok(StoredRecord { kind: line.get(0)?, data: json_in(line, 1)? });
            lines.query_and_then([row.number], stored)?.collect()
        })
    }

    pub fn add_record(&self, change_id: &str, StoredRecord { kind, data }: &StoredRecord) -> Result<()> {
        let add = "INSERT INTO lines (change, kind, data) SELECT number, ?2, ?3 FROM changes WHERE id = ?1";
        self.attempt(|History { database, .. }| {
            Ok(database.execute(add, (change_id, kind, data.to_string())).map(drop)?)
        })
    }

    pub fn mark_undo_begun(&self, change: &SavedChange, is_begun: bool) -> Result<()> {
        let mark = "UPDATE changes SET is_undo_begun = ?2 WHERE number = ?1";
        self.attempt(|History { database, .. }| Ok(database.execute(mark, (change.row.number, is_begun)).map(drop)?))
    }

    pub fn mark_undone(&self, change: &SavedChange) -> Result<()> {
        self.attempt(|History { database, .. }| {
            database.execute("UPDATE changes SET is_undone = 1 WHERE number = ?1", [change.row.number])?;
            database.execute("DELETE FROM files WHERE change = ?1", [change.row.number])?;
            Ok(())
        })
    }

    /// A copy that goes when it is closed.
    pub fn kept_file(&self, KeptFile(id): KeptFile) -> Result<File> {
        self.attempt(|history| {
            let mut copy = tempfile::tempfile_in(&history.folder)?;
            std::io::copy(&mut history.database.blob_open(MAIN_DB, "files", "content", id, true)?, &mut copy)?;
            copy.rewind()?;
            Ok(copy)
        })
    }

    fn rows(&self, id: Option<&str>, event: Option<EventId>, count: usize) -> Result<Vec<ChangeRow>> {
        const QUERY: &str = "
            SELECT number, id, CAST(time * 1000 AS INTEGER), tool, event_ids, state, summary, lasting, is_undone,
                NOT is_final AND EXISTS (SELECT 1 FROM lines WHERE change = number AND kind NOT NULL),
                (SELECT json_group_array(data ORDER BY lines.id) FROM lines WHERE change = number AND kind IS NULL),
                is_undo_begun
            FROM changes
            WHERE site = ?1 AND owner IN (?2, ?6) AND (?3 IS NULL OR id = ?3)
                AND (?4 IS NULL OR ?4 IN (SELECT value FROM json_each(event_ids)))
            ORDER BY number DESC LIMIT ?5";
        self.attempt(|History { database, .. }| {
            let TokenOnSite { site, key } = &self.token;
            let wanted = (site, &self.owner, id, event.map(|event| event.0), i64::try_from(count)?, key);
            database.prepare(QUERY)?.query_and_then(wanted, change_in)?.collect()
        })
    }

    fn attempt<T>(&self, job: impl FnOnce(&History) -> Fallible<T>) -> Result<T> {
        tokio::task::block_in_place(|| self.history.lock().unwrap_or_else(PoisonError::into_inner).attempt(job))
    }
}

fn change_in(row: &Row) -> Fallible<ChangeRow> {
    let state: String = row.get(5)?;
    Ok(ChangeRow {
        number: row.get(0)?,
        id: row.get(1)?,
        time: Timestamp::from_millisecond(row.get(2)?)?,
        tool: row.get(3)?,
        events: json_in(row, 4)?,
        state: [State::Done, State::Failed].into_iter().find(|it| it.name() == state).unwrap_or(State::Unfinished),
        summary: row.get(6)?,
        lasting: row.get(7)?,
        is_undone: row.get(8)?,
        can_be_undone: row.get(9)?,
        writes: json_in(row, 10)?,
        is_undo_begun: row.get(11)?,
    })
}

fn json_in<T: serde::de::DeserializeOwned>(row: &Row, column: usize) -> Fallible<T> {
    Ok(serde_json::from_str(row.get_ref(column)?.as_str()?)?)
}
