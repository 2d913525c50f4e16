//! An undo that is checked against Indico, with nothing sent yet.

use std::fs::File;
use std::sync::Arc;

use futures::future::BoxFuture;
use indico_model::{Changes, Error, Result};
use serde_json::{Value, json};

use super::{KeptFile, Record};
use crate::http::{Client, Writer};

/// A record as the history has it.
#[derive(Debug, Clone)]
pub struct StoredRecord {
    pub kind: String,
    pub data: Value,
}

/// Gives a copy of a kept file, to be read from its start.
pub type KeptFiles = Arc<dyn Fn(KeptFile) -> Result<File> + Send + Sync>;

/// What a record is reversed with.
#[derive(Clone)]
pub struct Undoing {
    pub client: Client,
    /// All of the change, oldest first.
    pub stored: Arc<[StoredRecord]>,
    /// Of the caller's later changes that are undone. Indico's log still shows both them and their undoing.
    pub undone_since: Arc<[StoredRecord]>,
    pub files: KeptFiles,
    /// Adds a record to the change in the history.
    pub notes: Arc<dyn Fn(StoredRecord) + Send + Sync>,
}

impl Undoing {
    /// The change's records of one kind, oldest first.
    pub fn records<R: Record>(&self) -> Result<Vec<R>> {
        of_kind(&self.stored)
    }

    pub fn undone_records<R: Record>(&self) -> Result<Vec<R>> {
        of_kind(&self.undone_since)
    }

    /// For a reversal of several steps to say, before the first, what a second try may find. Only a later undo of the
    /// change has the record.
    pub fn note<R: Record>(&self, record: &R) {
        (self.notes)(StoredRecord { kind: R::KIND.to_owned(), data: json!(record) });
    }
}

fn of_kind<R: Record>(all: &[StoredRecord]) -> Result<Vec<R>> {
    all.iter().filter(|stored| stored.kind == R::KIND).map(|stored| parse(&stored.data)).collect()
}

pub fn parse<R: Record>(data: &Value) -> Result<R> {
    R::deserialize(data)
        .map_err(|error| Error::unsupported(format!("The history's record of {} cannot be read: {error}.", R::KIND)))
}

type Apply = Box<dyn FnOnce(Writer) -> BoxFuture<'static, Result<()>> + Send + Sync>;

/// The default has nothing to do: the write never arrived, or someone has taken it back already.
#[derive(Default)]
pub struct Reversal {
    /// Each thing, as in `session 12 "Plenary"`, with its present values and those that it gets back.
    pub changes: Vec<(String, Changes)>,
    /// Who gains what, or what is armed again, each as a sentence.
    pub openings: Vec<String>,
    /// The titles of whole events or categories that go.
    pub deleted_wholes: Vec<String>,
    apply: Option<Apply>,
}

impl Reversal {
    /// `apply` confirms what it writes, as any write does.
    pub fn new<F>(changes: Vec<(String, Changes)>, apply: impl FnOnce(Writer) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        Self { changes, apply: Some(Box::new(|writer| Box::pin(apply(writer)))), ..Self::default() }
    }

    pub fn opening(mut self, openings: impl IntoIterator<Item = String>) -> Self {
        self.openings.extend(openings);
        self
    }

    pub fn deleting_whole(mut self, title: String) -> Self {
        self.deleted_wholes.push(title);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.apply.is_none()
    }

    pub async fn apply(self, writer: &Writer) -> Result<()> {
        match self.apply {
            Some(apply) => apply(writer.clone()).await,
            None => Ok(()),
        }
    }
}
