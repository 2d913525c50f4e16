use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use indico_model::{Cause, Error, Lasting, Result, Warning, if_allowed};
use reqwest::header::{ACCEPT_LANGUAGE, AUTHORIZATION};
use reqwest::{Method, RequestBuilder, Response};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::request::Request;
use super::{Journal, Route, SharedRecord, Site, Target, Token};

pub struct Progress {
    pub done: u64,
    pub total: u64,
    pub message: String,
}

pub type ProgressListener = Arc<dyn Fn(Progress) + Send + Sync>;

/// One caller on one site, for the length of one call. It only reads; see [`Writer`](super::Writer).
#[derive(Clone)]
pub struct Client {
    pub(super) site: Arc<Site>,
    pub(super) token: Option<Token>,
    pub(super) quota: Arc<Semaphore>,
    pub(super) cancelled: CancellationToken,
    pub(super) routes: Option<&'static [Route]>,
    on_progress: Option<ProgressListener>,
    /// Indico answers scripts with JSON errors, and with many a page's content alone.
    is_script: bool,
    pub(super) journal: Option<Arc<dyn Journal>>,
    /// The records that cover its writes.
    pub(super) records: Vec<SharedRecord>,
    // Clones share these three.
    lasting: Arc<Mutex<Lasting>>,
    warnings: Arc<Mutex<Vec<Warning>>>,
    written: Arc<Mutex<Vec<String>>>,
}

impl Client {
    pub fn new(site: Arc<Site>, token: Option<Token>) -> Self {
        let quota = site.quota(token.as_ref());
        let (cancelled, routes, on_progress, journal, records, lasting, warnings, written) = Default::default();
        let is_script = true;
        Self {
            site,
            token,
            quota,
            cancelled,
            routes,
            on_progress,
            is_script,
            journal,
            records,
            lasting,
            warnings,
            written,
        }
    }

    /// Once `cancelled` fires, reads stop at once and no further write starts. A write under way is never cut.
    pub fn cancelled_by(self, cancelled: CancellationToken) -> Self {
        Self { cancelled, ..self }
    }

    pub fn reporting_to(self, on_progress: Option<ProgressListener>) -> Self {
        Self { on_progress, ..self }
    }

    pub fn progress(&self, done: u64, total: u64, message: impl Into<String>) {
        if let Some(report) = &self.on_progress {
            report(Progress { done, total, message: message.into() });
        }
    }

    /// To be called with the length of each piece of a file that is sent or received. It reports each mebibyte.
    pub(super) fn meter(&self, size: u64) -> impl FnMut(usize) + Send + Sync + use<> {
        let (client, mut moved) = (self.clone(), 0);
        move |piece| {
            let before = moved;
            moved += piece as u64;
            if moved >> 20 > before >> 20 && moved <= size {
                client.progress(moved, size, format!("{} of {} MiB", moved >> 20, size >> 20));
            }
        }
    }

    /// Tells the caller of something besides what was asked. Saying it twice says it once.
    pub fn warn(&self, warning: impl Into<Warning>) {
        let (warning, mut warnings) = (warning.into(), locked(&self.warnings));
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn warn_of(&self, warnings: impl IntoIterator<Item: Into<Warning>>) {
        warnings.into_iter().for_each(|warning| self.warn(warning));
    }

    pub fn warnings(&self) -> Vec<Warning> {
        locked(&self.warnings).clone()
    }

    pub fn take_warnings(&self) -> Vec<Warning> {
        std::mem::take(&mut locked(&self.warnings))
    }

    /// For passing states, whose warnings would be untrue by the end of the call.
    pub fn without_warnings(&self) -> Self {
        Self { warnings: Arc::default(), ..self.clone() }
    }

    /// Says why nothing of this call's write can be taken back. The preview must say it too.
    pub fn cannot_undo(&self, reason: impl Into<String>) {
        self.cannot_undo_part(reason);
        locked(&self.lasting).is_whole = true;
    }

    /// The same for a part, which the reason names.
    pub fn cannot_undo_part(&self, reason: impl Into<String>) {
        locked(&self.lasting).add(reason.into());
    }

    pub fn lasting(&self) -> Lasting {
        locked(&self.lasting).clone()
    }

    /// For a second site in the same call.
    pub fn warning_through(self, other: &Self) -> Self {
        Self { warnings: other.warnings.clone(), ..self }
    }

    /// Refuses to begin steps that cannot be parted once the caller has gone.
    pub fn require_uncancelled(&self) -> Result<()> {
        if self.cancelled.is_cancelled() { Err(Error::unavailable("The call was cancelled.")) } else { Ok(()) }
    }

    /// For work that does not end by itself when the caller has gone.
    pub async fn unless_cancelled<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let outcome = self.cancelled.run_until_cancelled(work).await;
        outcome.unwrap_or_else(|| Err(Error::unavailable("The call was cancelled.")))
    }

    /// An anonymous browser, which gets whole pages.
    pub(crate) fn as_visitor(&self) -> Self {
        Self { token: None, is_script: false, ..self.clone() }
    }

    pub(crate) fn anonymous(&self) -> Self {
        Self { token: None, ..self.clone() }
    }

    /// The same caller in a browser, whose whole pages show the messages that Indico left for them.
    pub(crate) fn as_browser(&self) -> Self {
        Self { is_script: false, ..self.clone() }
    }

    /// In debug builds, refuses any route but these, which keeps the tools' lists of routes true.
    pub fn declaring(self, routes: &'static [Route]) -> Self {
        Self { routes: Some(routes), ..self }
    }

    pub fn site(&self) -> &Site {
        &self.site
    }

    pub fn token(&self) -> Option<&Token> {
        self.token.as_ref()
    }

    /// Refuses an anonymous caller.
    pub fn require_token(&self) -> Result<&Token> {
        self.token().ok_or_else(|| Error::auth("This needs a token, and none is set.").because(self.needs_token()))
    }

    /// As [`if_allowed`], for a route that no anonymous visitor may use: without a token, Indico is not asked.
    pub async fn if_entitled<T>(&self, read: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        if self.token.is_none() { Ok(None) } else { if_allowed(read.await) }
    }

    pub(crate) fn read(&self, target: Target) -> Request<'_> {
        Request::new(self, target, None)
    }

    /// The address of a page on this site.
    pub(crate) fn link(&self, path: std::fmt::Arguments) -> String {
        format!("{}{path}", self.site.base())
    }

    pub(super) fn accepted_writes(&self) -> MutexGuard<'_, Vec<String>> {
        locked(&self.written)
    }

    pub fn needs_token(&self) -> Cause {
        Cause::NeedsToken { site: self.site.name.clone() }
    }

    /// Sends any request, and logs it. Queries and other hosts' paths stay out of the log, as they can hold signatures.
    pub(super) async fn send(&self, request: RequestBuilder) -> reqwest::Result<Response> {
        let (pool, request) = request.build_split();
        let request = request?;
        let (method, started) = (request.method().clone(), Instant::now());
        let url = request.url();
        let path = self.site.path_of(url).map_or("", |_| url.path());
        let place = format!("{}{path}", url.origin().ascii_serialization());
        let response = pool.execute(request).await;
        let (status, ms) =
            (response.as_ref().ok().map(|response| response.status().as_u16()), started.elapsed().as_millis());
        tracing::debug!(status, ms, "{method} {place}");
        response
    }

    /// Starts a request. This is the only place that attaches the token, and only for this site's origin and prefix.
    pub(super) fn prepare(&self, method: Method, url: &Url) -> Result<RequestBuilder> {
        let request = self.site.pool(url)?.request(method, url.clone());
        if self.site.path_of(url).is_none() {
            return Ok(request);
        }
        let request = if self.is_script { request.header("X-Requested-With", "XMLHttpRequest") } else { request };
        // For the messages that we pass on. A site or an event may answer in another language all the same.
        let request = request.header(ACCEPT_LANGUAGE, "en");
        Ok(match &self.token {
            Some(token) => request.header(AUTHORIZATION, token.header()),
            None => request,
        })
    }
}

pub(crate) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
