//! Noting each write before it is sent, so that a call which dies halfway leaves a record.

use std::fs::File;
use std::sync::{Arc, Mutex};

use indico_model::{Code, Lasting, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Client;
use super::client::locked;

/// Where one call's writes are noted. It reports no failure, as a write goes ahead without it.
pub trait Journal: Send + Sync {
    /// Notes a request that is about to leave, and what of the call stays whatever is undone.
    fn add_write(&self, action: &str, lasting: &Lasting) -> JournalLine;
    fn add_record(&self, kind: &str, data: &Value) -> JournalLine;
    fn amend_record(&self, line: JournalLine, data: &Value);
    /// Forgets a write or a record, because Indico stored nothing of it.
    fn strike(&self, line: JournalLine);
    fn keep_file(&self, file: &mut File) -> KeptFile;
}

/// A write or a record in a journal.
#[derive(Debug, Clone, Copy)]
pub struct JournalLine(pub i64);

/// The content of a file that a write replaced.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct KeptFile(pub i64);

/// A record that enters the journal with the first of its writes, and leaves it if Indico refuses them all.
pub(crate) struct PendingRecord {
    kind: &'static str,
    data: Value,
    line: Option<JournalLine>,
    /// Those that were sent and not refused.
    writes: usize,
}

pub(crate) type SharedRecord = Arc<Mutex<PendingRecord>>;

impl Client {
    /// Every write through the new client is covered by this record too.
    pub(crate) fn with_record(mut self, kind: &'static str, data: Value) -> (Self, SharedRecord) {
        let record = Arc::new(Mutex::new(PendingRecord { kind, data, line: None, writes: 0 }));
        self.records.push(record.clone());
        (self, record)
    }

    pub(crate) fn amend_record(&self, record: &SharedRecord, data: Value) {
        let mut record = locked(record);
        if let Some((journal, line)) = self.journal.as_ref().zip(record.line) {
            journal.amend_record(line, &data);
        }
        record.data = data;
    }

    pub(crate) fn journal(&self) -> Option<&dyn Journal> {
        self.journal.as_deref()
    }

    pub(super) fn note_write(&self, action: &str) -> Option<JournalLine> {
        let journal = self.journal()?;
        for record in &self.records {
            let mut record = locked(record);
            record.writes += 1;
            if record.line.is_none() {
                record.line = Some(journal.add_record(record.kind, &record.data));
            }
        }
        Some(journal.add_write(action, &self.lasting()))
    }

    /// A write whose outcome is unknown stays in the journal.
    pub(super) fn note_outcome<T>(&self, write: Option<JournalLine>, outcome: &Result<T>) {
        let Some((journal, write)) = self.journal().zip(write) else { return };
        if outcome.as_ref().is_err_and(|error| error.code != Code::UnknownOutcome) {
            journal.strike(write);
            for record in &self.records {
                let mut record = locked(record);
                record.writes -= 1;
                let is_void = record.writes == 0;
                record.line.take_if(|_| is_void).into_iter().for_each(|line| journal.strike(line));
            }
        }
    }
}
