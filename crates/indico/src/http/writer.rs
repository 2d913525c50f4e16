use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::request::Request;
use super::{Client, Journal, Site, Target, Token};

/// A client that may also change things. Nothing makes one of a [`Client`], so code that is handed only that cannot.
#[derive(Clone)]
pub struct Writer(Client);

impl std::ops::Deref for Writer {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.0
    }
}

impl Writer {
    pub fn new(site: Arc<Site>, token: Option<Token>) -> Self {
        Self(Client::new(site, token))
    }

    /// The same writer, with its client set up in another way.
    pub fn with_client(&self, change: impl FnOnce(Client) -> Client) -> Self {
        Self(change(self.0.clone()))
    }

    pub fn noting_in(&self, journal: Arc<dyn Journal>) -> Self {
        let mut writer = self.clone();
        writer.0.journal = Some(journal);
        writer
    }

    /// For steps that must follow a write even if the caller has gone, such as protecting a new copy.
    pub fn uncancellable(&self) -> Self {
        self.with_client(|client| client.cancelled_by(CancellationToken::new()))
    }

    /// The writes that Indico has accepted so far, in words.
    pub fn written(&self) -> Vec<String> {
        self.0.accepted_writes().clone()
    }

    /// `action` names the write for error messages: `creating the session "Plenary"`.
    pub(crate) fn write(&self, target: Target, action: impl Into<String>) -> Request<'_> {
        Request::new(&self.0, target, Some(action.into()))
    }
}
