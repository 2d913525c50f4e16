//! A write as a value: a tool prepares it, and the runtime previews or applies it.

use futures::future::BoxFuture;
use indico::{Client, Writer};
use indico_model::{Changes, Result};
use serde::Serialize;
use serde_json::Value;

use super::Fingerprint;

/// A write whose input is checked and whose forms are loaded, with nothing sent yet.
///
/// A warning that is given while it is prepared appears in the preview and in the result alike.
pub trait Change: Send + Sync + 'static {
    /// What applying would do. It reads only what a real call has no need of beforehand.
    fn preview(&self, client: &Client) -> impl Future<Output = Result<Preview>> + Send;

    fn apply(self, writer: &Writer) -> impl Future<Output = Result<Receipt>> + Send;

    fn losses(&self) -> Losses {
        Losses::default()
    }

    /// Of the recipients and the text, for a tool that takes `send`.
    fn fingerprint(&self) -> Option<Fingerprint> {
        None
    }
}

/// What a change deletes besides what the call names, by title.
#[derive(Debug, Default)]
pub struct Losses {
    pub contributions: Vec<String>,
    /// Whether the contributions go only because of where they are.
    pub are_movable: bool,
    pub others: Vec<String>,
}

/// What would be done: the tool's result as far as it is known, and the old and new values.
pub struct Preview(pub(super) Report);

/// What was done, as Indico confirmed it.
pub struct Receipt(pub(super) Report);

pub(super) struct Report {
    pub result: serde_json::Result<Value>,
    pub changed: Option<Changes>,
}

impl Preview {
    pub fn new(result: impl Serialize, changed: Changes) -> Self {
        Self(Report { result: serde_json::to_value(result), changed: Some(changed) })
    }

    /// For a result that says all by itself: a mail, or items that each have a `changed` of their own.
    pub fn without_changed(result: impl Serialize) -> Self {
        Self(Report { result: serde_json::to_value(result), changed: None })
    }
}

impl Receipt {
    /// For something made, sent or deleted, of which the result says all.
    pub fn new(result: impl Serialize) -> Self {
        Self(Report { result: serde_json::to_value(result), changed: None })
    }

    pub fn changed(result: impl Serialize, changed: Changes) -> Self {
        Self(Report { result: serde_json::to_value(result), changed: Some(changed) })
    }
}

/// Any [`Change`], behind a pointer.
pub(super) trait AnyChange: Send + Sync {
    fn preview<'a>(&'a self, client: &'a Client) -> BoxFuture<'a, Result<Preview>>;
    fn apply(self: Box<Self>, writer: &Writer) -> BoxFuture<'_, Result<Receipt>>;
    fn losses(&self) -> Losses;
    fn fingerprint(&self) -> Option<Fingerprint>;
}

impl<C: Change> AnyChange for C {
    fn preview<'a>(&'a self, client: &'a Client) -> BoxFuture<'a, Result<Preview>> {
        Box::pin(Change::preview(self, client))
    }

    fn apply(self: Box<Self>, writer: &Writer) -> BoxFuture<'_, Result<Receipt>> {
        Box::pin(Change::apply(*self, writer))
    }

    fn losses(&self) -> Losses {
        Change::losses(self)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Change::fingerprint(self)
    }
}
