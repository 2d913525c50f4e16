use std::sync::{Arc, Mutex, PoisonError};

use reqwest::header::{ACCEPT_LANGUAGE, AUTHORIZATION};
use reqwest::{Method, RequestBuilder};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::request::Request;
use super::{Route, Site, Target, Token};
use crate::{Error, Result, if_allowed};

/// One caller on one site, for the length of one call. Clones share the record of what was written.
#[derive(Clone)]
pub struct Client {
    pub(super) site: Arc<Site>,
    pub(super) token: Option<Token>,
    /// Where a user sets the token, for messages.
    pub(super) token_setting: Arc<str>,
    pub(super) quota: Arc<Semaphore>,
    pub(super) cancelled: CancellationToken,
    pub(super) routes: Option<&'static [Route]>,
    on_transfer: Option<Arc<dyn Fn(u64, u64) + Send + Sync>>,
    /// Indico answers scripts with JSON errors, and with many a page's content alone.
    is_script: bool,
    written: Arc<Mutex<Vec<String>>>,
}

impl Client {
    pub fn new(site: Arc<Site>, token: Option<Token>, token_setting: &str) -> Self {
        let quota = site.quota(token.as_ref());
        let (cancelled, routes, on_transfer, written) = Default::default();
        Self {
            site,
            token,
            token_setting: token_setting.into(),
            quota,
            cancelled,
            routes,
            on_transfer,
            is_script: true,
            written,
        }
    }

    /// Once `cancelled` fires, reads stop at once and no further write starts. A write under way is never cut.
    pub fn cancelled_by(self, cancelled: CancellationToken) -> Self {
        Self { cancelled, ..self }
    }

    /// `report` hears the bytes moved and the size of a file, after each mebibyte of it.
    pub fn reporting_transfers(self, report: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self { on_transfer: Some(Arc::new(report)), ..self }
    }

    /// To be called with the length of each piece of a file that is sent or received.
    pub(super) fn meter(&self, size: u64) -> impl FnMut(usize) + Send + Sync + use<> {
        let (report, mut moved) = (self.on_transfer.clone(), 0);
        move |piece| {
            let before = moved;
            moved += piece as u64;
            if let Some(report) = report.as_ref().filter(|_| moved >> 20 > before >> 20 && moved <= size) {
                report(moved, size);
            }
        }
    }

    /// For steps that must follow a write even if the caller has gone, such as protecting a new copy.
    pub fn uncancellable(&self) -> Self {
        self.clone().cancelled_by(CancellationToken::new())
    }

    /// Refuses to begin steps that cannot be parted once the caller has gone.
    pub fn require_uncancelled(&self) -> Result<()> {
        if self.cancelled.is_cancelled() { Err(Error::unavailable("The call was cancelled.")) } else { Ok(()) }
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

    /// Refuses an anonymous caller, naming the setting to use.
    pub fn require_token(&self) -> Result<()> {
        match self.token {
            Some(_) => Ok(()),
            None => Err(Error::auth("This needs a token, and none is set.").and(self.where_to_get_a_token())),
        }
    }

    /// As [`if_allowed`], for a route that no anonymous visitor may use: without a token, Indico is not asked.
    pub async fn if_entitled<T>(&self, read: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        if self.token.is_none() { Ok(None) } else { if_allowed(read.await) }
    }

    /// The writes that Indico has accepted so far, in words.
    pub fn written(&self) -> Vec<String> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn read(&self, target: Target) -> Request<'_> {
        Request::new(self, target, None)
    }

    /// `action` names the write for error messages: `creating the session "Plenary"`.
    pub(crate) fn write(&self, target: Target, action: impl Into<String>) -> Request<'_> {
        Request::new(self, target, Some(action.into()))
    }

    /// The address of a page on this site.
    pub(crate) fn link(&self, path: std::fmt::Arguments) -> String {
        format!("{}{path}", self.site.base())
    }

    pub(super) fn record(&self, action: String) {
        self.written.lock().unwrap_or_else(PoisonError::into_inner).push(action);
    }

    pub fn where_to_get_a_token(&self) -> String {
        format!("Create one at {} and set {}.", self.link(format_args!("user/tokens/")), self.token_setting)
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
