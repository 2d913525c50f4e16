//! What a handler knows about its call.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indico::http::Token;
use indico::ids::EventId;
use indico::{Changes, Client, Edit, Result};
use serde::Serialize;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::progress::{self, Listener};
use super::{Progress, Registry, Tool, brief};
use crate::config::Settings;
use crate::files::Reach;

/// What a front knows about the caller.
#[derive(Default, Clone)]
pub struct Caller {
    /// Tokens that came with the request, by instance name.
    pub tokens: HashMap<String, Token>,
    pub cancelled: CancellationToken,
    pub on_progress: Option<Listener>,
    /// The result in one piece, however large, for a caller who has no context to spare.
    pub wants_all: bool,
    pub wants_drawing: bool,
}

pub struct Image {
    pub bytes: Vec<u8>,
    pub mime_type: String,
}

#[derive(Clone)]
pub struct Call {
    registry: Arc<Registry>,
    caller: Caller,
    client: Client,
    /// What `instance` was; empty if it was not given.
    instance: String,
    /// What `instance` was, if it was a link.
    link: Option<Url>,
    notes: Arc<Mutex<Notes>>,
}

/// What passes between the registry and a handler besides parameters and result.
#[derive(Default)]
struct Notes {
    items_wanted: usize,
    has_more_items: bool,
    warnings: Vec<String>,
    images: Vec<Image>,
    drawing: Option<Value>,
}

impl Call {
    pub(super) fn new(registry: Arc<Registry>, tool: &Tool, instance: Option<&str>, caller: Caller) -> Result<Self> {
        let caller = Caller { on_progress: caller.on_progress.map(progress::rising), ..caller };
        let any = registry
            .settings
            .instances
            .all
            .first()
            .filter(|_| !tool.needs_instance)
            .map(|instance| instance.name.as_str());
        let (client, link) = connect(&registry, &caller, instance.or(any))?;
        Ok(Self {
            client: client.declaring(tool.routes),
            registry,
            caller,
            instance: instance.unwrap_or_default().to_owned(),
            link,
            notes: Arc::default(),
        })
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    /// For steps that must follow a write even if the caller has gone.
    pub fn uncancellable(&self) -> Self {
        Self { client: self.client.uncancellable(), ..self.clone() }
    }

    /// For passing states, whose warnings would be untrue by the end of the call.
    pub fn without_warnings(&self) -> Self {
        Self { notes: Arc::default(), ..self.clone() }
    }

    /// For a tool that needs no instance, and so is not refused for naming none.
    pub fn named_instance(&self) -> &str {
        &self.instance
    }

    /// The client for whichever configured instance a link points to, and the link in that instance's spelling.
    pub fn client_for(&self, link: &str) -> Result<(Client, Option<Url>)> {
        connect(&self.registry, &self.caller, Some(link))
    }

    /// The event that `instance` links to, if it does.
    pub async fn linked_event(&self) -> Result<Option<EventId>> {
        let Some(link) = &self.link else { return Ok(None) };
        indico::events::in_link(&self.client.clone().declaring(&[indico::events::FOLLOW_LINK]), link).await
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.registry.settings
    }

    pub fn brought_token_for(&self, instance: &str) -> bool {
        self.caller.tokens.contains_key(instance)
    }

    pub(crate) fn uploads(&self) -> &Reach {
        &self.registry.uploads
    }

    pub(crate) fn downloads(&self) -> &Reach {
        &self.registry.downloads
    }

    /// Adds to the result's `warnings`: whatever happened besides what was asked.
    pub fn warn(&self, warning: impl Into<String>) {
        let (warning, mut notes) = (brief(&warning.into()), self.notes());
        if !notes.warnings.contains(&warning) {
            notes.warnings.push(warning);
        }
    }

    pub fn warn_of(&self, warnings: impl IntoIterator<Item: Into<String>>) {
        warnings.into_iter().for_each(|warning| self.warn(warning));
    }

    /// Saves a prepared edit and passes its warnings on.
    pub async fn save(&self, mut edit: Edit) -> Result<Changes> {
        self.warn_of(edit.warnings.drain(..));
        edit.save().await
    }

    pub fn progress(&self, done: u64, total: u64, message: impl Into<String>) {
        if let Some(report) = &self.caller.on_progress {
            report(Progress { done, total, message: message.into() });
        }
    }

    pub fn attach(&self, image: Image) {
        self.notes().images.push(image);
    }

    /// Gives the timetable page its data, which is no part of the result. `drawing` runs only if someone will look.
    pub async fn draw(&self, drawing: impl Future<Output = impl Serialize>) {
        if self.caller.wants_drawing {
            let drawing = drawing.await;
            self.notes().drawing = serde_json::to_value(drawing).ok();
        }
    }

    /// How many items, counted from the list's start, fill the page that was asked for. A handler whose list is
    /// costly may stop once it has these, and then calls [`Call::has_more_items`].
    pub fn items_wanted(&self) -> usize {
        self.notes().items_wanted
    }

    pub fn has_more_items(&self) {
        self.notes().has_more_items = true;
    }

    pub(super) fn wants_all(&self) -> bool {
        self.caller.wants_all
    }

    pub(super) fn set_items_wanted(&self, count: usize) {
        self.notes().items_wanted = count;
    }

    pub(super) fn is_complete(&self) -> bool {
        !self.notes().has_more_items
    }

    pub(super) fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.notes().warnings)
    }

    pub(super) fn take_images(&self) -> Vec<Image> {
        std::mem::take(&mut self.notes().images)
    }

    pub(super) fn take_drawing(&self) -> Option<Value> {
        self.notes().drawing.take()
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn connect(registry: &Registry, caller: &Caller, instance: Option<&str>) -> Result<(Client, Option<Url>)> {
    let (instance, link) = registry.settings.instances.find(instance)?;
    let client = instance.client(caller.tokens.get(&instance.name))?.cancelled_by(caller.cancelled.clone());
    let Some(report) = caller.on_progress.clone() else { return Ok((client, link)) };
    let in_words = |done: u64, total: u64| format!("{} of {} MiB", done >> 20, total >> 20);
    let report = move |done, total| report(Progress { done, total, message: in_words(done, total) });
    Ok((client.reporting_transfers(report), link))
}
