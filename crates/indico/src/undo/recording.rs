//! Writing under a record.

use std::fs::File;
use std::marker::PhantomData;

use serde_json::json;

use super::{KeptFile, Record};
use crate::http::{SharedRecord, Writer};

pub const LARGEST_KEPT_FILE: u64 = 50 << 20;

/// A writer whose writes one record covers.
pub struct Recording<R> {
    writer: Writer,
    record: SharedRecord,
    kind: PhantomData<fn(R)>,
}

impl<R> std::ops::Deref for Recording<R> {
    type Target = Writer;

    fn deref(&self) -> &Writer {
        &self.writer
    }
}

impl<R: Record> Recording<R> {
    /// Replaces the record once more is known, such as a new id or a value as Indico stored it.
    pub fn amend(&self, record: &R) {
        self.writer.amend_record(&self.record, json!(record));
    }
}

impl Writer {
    /// The record is stored just before the first write through the new writer, and is dropped if there is none or
    /// Indico refuses them all.
    pub fn recording<R: Record>(&self, record: &R) -> Recording<R> {
        let (client, record) = (**self).clone().with_record(R::KIND, json!(record));
        Recording { writer: self.with_client(|_| client), record, kind: PhantomData }
    }

    /// Whether anyone will read the records, and so whether a request for their sake is worth it.
    pub fn keeps_records(&self) -> bool {
        self.journal().is_some()
    }

    /// Keeps all of a file, of at most [`LARGEST_KEPT_FILE`] bytes, for as long as the call's records.
    pub fn keep_file(&self, file: &mut File) -> Option<KeptFile> {
        self.journal().map(|journal| journal.keep_file(file))
    }
}
