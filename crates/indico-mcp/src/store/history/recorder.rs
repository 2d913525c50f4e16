//! Writing one call into the history, request by request.

use std::fs::File;
use std::io::Seek;
use std::sync::{Mutex, PoisonError};

use indico::http::{Journal, JournalLine, KeptFile};
use indico_model::ids::{EventId, UserId};
use indico_model::{Error, Lasting, Result};
use rusqlite::blob::ZeroBlob;
use rusqlite::{Connection, MAIN_DB};
use serde_json::{Value, json};

use super::{ChangeLock, Fallible, History, State, TokenOnSite, owner, unusable};

/// It leaves no trace of a call that sends no write.
pub struct Recorder(Mutex<Recording>);

struct Recording {
    history: History,
    site: String,
    owner: String,
    tool: &'static str,
    event: Option<EventId>,
    begun: Option<OpenChange>,
    lasting: Lasting,
    /// After a failure nothing more is recorded, so what there is has no gap.
    failure: Option<Error>,
}

struct OpenChange {
    number: i64,
    id: String,
    _lock: Option<ChangeLock>,
}

/// How a call ended.
pub struct CallEnd {
    pub state: State,
    pub summary: String,
    /// Besides the one that the call named.
    pub events: Vec<EventId>,
    pub lasting: Lasting,
}

impl History {
    pub fn recorder(
        self,
        token: &TokenOnSite,
        user: Option<UserId>,
        tool: &'static str,
        event: Option<EventId>,
    ) -> Recorder {
        let (site, owner) = (token.site.clone(), owner(token, user));
        let (begun, lasting, failure) = Default::default();
        Recorder(Mutex::new(Recording { history: self, site, owner, tool, event, begun, lasting, failure }))
    }
}

impl Recorder {
    /// The change's id if it left something to undo. An error means that the record is incomplete.
    pub fn finish(&self, ending: CallEnd) -> Result<Option<String>> {
        self.with(|recording| {
            let finished = recording.finish(ending).map_err(|cause| unusable(&recording.history.folder, cause));
            recording.begun = None;
            recording.failure.take().map_or(finished, Err)
        })
    }

    /// Runs `job` with the change's number, unless the history has failed. It then gives a number that no row has.
    fn note(&self, job: impl FnOnce(&mut Recording, i64) -> Fallible<i64>) -> i64 {
        self.with(|recording| {
            if recording.failure.is_some() {
                return 0;
            }
            recording.begin().and_then(|number| job(recording, number)).unwrap_or_else(|cause| {
                recording.failure = Some(unusable(&recording.history.folder, cause));
                0
            })
        })
    }

    fn with<T>(&self, job: impl FnOnce(&mut Recording) -> T) -> T {
        tokio::task::block_in_place(|| job(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

impl Recording {
    fn database(&self) -> &Connection {
        &self.history.database
    }

    fn begin(&mut self) -> Fallible<i64> {
        if let Some(begun) = &self.begun {
            return Ok(begun.number);
        }
        let id: String = self.database().query_row("SELECT 'c' || lower(hex(randomblob(5)))", [], |row| row.get(0))?;
        let lock = ChangeLock::take(&self.history.folder, &id)?;
        let events = json!(self.event.as_slice()).to_string();
        self.database().execute(
            "INSERT INTO changes (id, site, owner, time, tool, event_ids) VALUES (?1, ?2, ?3, unixepoch('subsec'), ?4, ?5)",
            (&id, &self.site, &self.owner, self.tool, events),
        )?;
        let number = self.database().last_insert_rowid();
        self.begun = Some(OpenChange { number, id, _lock: lock });
        Ok(number)
    }

    fn add_line(&self, number: i64, kind: Option<&str>, data: &str) -> Fallible<i64> {
        self.database().execute("INSERT INTO lines (change, kind, data) VALUES (?1, ?2, ?3)", (number, kind, data))?;
        Ok(self.database().last_insert_rowid())
    }

    fn set_lasting(&mut self, number: i64, lasting: &Lasting) -> Fallible<()> {
        if *lasting != self.lasting {
            let update = "UPDATE changes SET lasting = ?2, is_final = ?3 WHERE number = ?1";
            self.database().execute(update, (number, lasting.in_words(), lasting.is_whole))?;
            self.lasting = lasting.clone();
        }
        Ok(())
    }

    fn finish(&mut self, CallEnd { state, summary, events, lasting }: CallEnd) -> Fallible<Option<String>> {
        let Some(OpenChange { number, id, .. }) = self.begun.as_ref().filter(|_| self.failure.is_none()) else {
            return Ok(None);
        };
        let (number, id) = (*number, id.clone());
        let count = "SELECT count(*), count(kind) FROM lines WHERE change = ?1";
        let (lines, records): (i64, i64) = self.database().query_row(count, [number], |row| row.try_into())?;
        if lines == 0 {
            self.database().execute("DELETE FROM changes WHERE number = ?1", [number])?;
            return Ok(None);
        }
        let others = events.into_iter().filter(|event| Some(*event) != self.event);
        let events = json!(self.event.into_iter().chain(others).collect::<Vec<_>>()).to_string();
        self.database().execute(
            "UPDATE changes SET state = ?2, summary = ?3, event_ids = ?4, lasting = ?5, is_final = ?6,
                time = unixepoch('subsec') WHERE number = ?1",
            (number, state.name(), summary, events, lasting.in_words(), lasting.is_whole),
        )?;
        Ok((records > 0 && !lasting.is_whole).then_some(id))
    }
}

impl Journal for Recorder {
    fn add_write(&self, action: &str, lasting: &Lasting) -> JournalLine {
        JournalLine(self.note(|recording, number| {
            recording.set_lasting(number, lasting)?;
            recording.add_line(number, None, action)
        }))
    }

    fn add_record(&self, kind: &str, data: &Value) -> JournalLine {
        JournalLine(self.note(|recording, number| recording.add_line(number, Some(kind), &data.to_string())))
    }

    fn amend_record(&self, JournalLine(line): JournalLine, data: &Value) {
        self.note(|recording, _| {
            recording.database().execute("UPDATE lines SET data = ?2 WHERE id = ?1", (line, data.to_string()))?;
            Ok(line)
        });
    }

    fn strike(&self, JournalLine(line): JournalLine) {
        self.note(|recording, _| {
            recording.database().execute("DELETE FROM lines WHERE id = ?1", [line])?;
            Ok(line)
        });
    }

    fn keep_file(&self, file: &mut File) -> KeptFile {
        KeptFile(self.note(|recording, number| {
            let size = ZeroBlob(file.metadata()?.len());
            let keeping = recording.database().unchecked_transaction()?;
            keeping.execute("INSERT INTO files (change, content) VALUES (?1, ?2)", (number, size))?;
            let id = keeping.last_insert_rowid();
            file.rewind()?;
            std::io::copy(file, &mut keeping.blob_open(MAIN_DB, "files", "content", id, false)?)?;
            keeping.commit()?;
            Ok(id)
        }))
    }
}
