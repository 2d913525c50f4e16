//! What a handler knows about its call.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indico::Client;
use indico::http::{ProgressListener, Token};
use indico_model::{Cause, Error, Result, Warning};
use serde::Serialize;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::paging::{ListEnd, PageRequest};
use super::{Front, Runtime, Settings};
use crate::files::FileAccess;
use crate::store::OwnHistory;

/// What a front knows about the caller.
#[derive(Default, Clone)]
pub struct Caller {
    /// Tokens that came with the request, by instance name.
    pub tokens: HashMap<String, Token>,
    pub cancelled: CancellationToken,
    pub on_progress: Option<ProgressListener>,
    /// The result in one piece, however large, for a caller who has no context to spare.
    pub wants_all: bool,
    pub wants_drawing: bool,
}

pub struct Image {
    pub bytes: Vec<u8>,
    pub mime_type: String,
}

/// It holds no writer: a tool gets one only when its change is applied.
#[derive(Clone)]
pub struct Call {
    runtime: Arc<Runtime>,
    caller: Caller,
    client: Client,
    named_instance: String,
    extras: Arc<Mutex<Extras>>,
}

/// What passes between the runtime and a handler besides parameters, result and warnings.
#[derive(Default)]
struct Extras {
    items_wanted: usize,
    has_cursor: bool,
    is_incomplete: bool,
    bookmark: Option<String>,
    next_bookmark: Option<String>,
    images: Vec<Image>,
    drawing: Option<Value>,
}

impl Call {
    pub(super) fn new(runtime: Arc<Runtime>, caller: Caller, client: Client, named_instance: String) -> Self {
        Self { runtime, caller, client, named_instance, extras: Arc::default() }
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    /// For a tool that needs no instance, and so is not refused for naming none. Empty if it named none.
    pub fn named_instance(&self) -> &str {
        &self.named_instance
    }

    /// The client for whichever configured instance a link points to, and the link in that instance's spelling.
    pub fn client_for(&self, link: &str) -> Result<(Client, Option<Url>)> {
        let (instance, link) = self.settings().instances.find(Some(link))?;
        Ok((Client::clone(&*instance.connect(&self.caller)?).warning_through(&self.client), link))
    }

    pub fn settings(&self) -> &Settings {
        &self.runtime.settings
    }

    pub fn brought_token_for(&self, instance: &str) -> bool {
        self.caller.tokens.contains_key(instance)
    }

    /// Whether the caller may sit at another machine than this.
    pub fn is_remote(&self) -> bool {
        self.runtime.front == Front::Http
    }

    /// Whether the call came over HTTP with no access key to vouch for it.
    pub fn may_be_a_stranger(&self) -> bool {
        self.runtime.front == Front::Http && self.settings().access_key.is_none()
    }

    pub(crate) fn uploads(&self) -> &FileAccess {
        &self.runtime.uploads
    }

    pub(crate) fn downloads(&self) -> &FileAccess {
        &self.runtime.downloads
    }

    /// The caller's own changes on this call's instance.
    pub(crate) async fn history(&self) -> Result<OwnHistory> {
        self.runtime.own_history(&self.client).await
    }

    pub fn permit_toolset_of(&self, tool: &str) -> Result<()> {
        self.runtime.permit_toolset_of(tool)
    }

    pub fn warn(&self, warning: impl Into<Warning>) {
        self.client.warn(warning);
    }

    pub fn advice(&self, cause: &Cause) -> String {
        self.runtime.advice(cause)
    }

    /// For an error that becomes part of a result.
    pub fn advised(&self, error: Error) -> Error {
        self.runtime.advised(error)
    }

    /// The command line prints only text.
    pub fn takes_images(&self) -> bool {
        self.runtime.front != Front::CommandLine
    }

    pub fn attach(&self, image: Image) {
        self.extras().images.push(image);
    }

    /// Gives the timetable page its data, which is no part of the result. `drawing` runs only if someone will look.
    /// The page gets the warnings so far, and so none about what fits into the result.
    pub async fn draw(&self, drawing: impl Future<Output = impl Serialize>) {
        if self.caller.wants_drawing {
            let mut drawing = serde_json::to_value(drawing.await).ok();
            if let Some(Value::Object(fields)) = &mut drawing {
                let warnings = self.client.warnings().into_iter().map(|warning| warning.message);
                fields.insert("warnings".to_owned(), warnings.collect());
            }
            self.extras().drawing = drawing;
        }
    }

    /// How many items, counted from the list's start, fill the page that was asked for. A handler whose list is
    /// costly may stop once it has these, and then calls [`Call::mark_incomplete`].
    pub fn items_wanted(&self) -> usize {
        self.extras().items_wanted
    }

    pub fn is_first_page(&self) -> bool {
        !self.extras().has_cursor
    }

    pub fn mark_incomplete(&self) {
        self.extras().is_incomplete = true;
    }

    /// What the call that gave this one's cursor passed to [`Call::go_on_at`]. The list then starts there.
    pub fn bookmark(&self) -> Option<String> {
        self.extras().bookmark.clone()
    }

    /// For a list that is too costly to read from its start for each page: where the next call is to go on.
    pub fn go_on_at(&self, bookmark: impl ToString) {
        self.extras().next_bookmark = Some(bookmark.to_string());
    }

    /// `None` for a caller who waits for the whole result.
    pub fn time_budget(&self) -> Option<Duration> {
        (!self.wants_all()).then_some(self.settings().time_budget)
    }

    /// `None` if nothing is kept on disk.
    pub(crate) fn data_dir(&self) -> Option<&Path> {
        self.runtime.data_dir.as_deref()
    }

    pub fn wants_all(&self) -> bool {
        self.caller.wants_all
    }

    pub(super) fn set_items_wanted(&self, count: usize) {
        self.extras().items_wanted = count;
    }

    pub(super) fn set_page(&self, request: &PageRequest) {
        let mut extras = self.extras();
        extras.items_wanted = request.items_wanted();
        extras.has_cursor = request.has_cursor();
        extras.bookmark = request.bookmark().map(str::to_owned);
    }

    pub(super) fn ending(&self) -> ListEnd {
        let mut extras = self.extras();
        match extras.next_bookmark.take() {
            Some(bookmark) => ListEnd::Bookmark(bookmark),
            None if extras.is_incomplete => ListEnd::Unread,
            None => ListEnd::Reached,
        }
    }

    pub(super) fn take_attachments(&self) -> (Vec<Image>, Option<Value>) {
        let mut extras = self.extras();
        (std::mem::take(&mut extras.images), extras.drawing.take())
    }

    fn extras(&self) -> MutexGuard<'_, Extras> {
        self.extras.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
