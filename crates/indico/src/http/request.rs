use std::collections::BTreeMap;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use indico_model::{Code, Error, Result};
use reqwest::header::{CONTENT_TYPE, COOKIE, HeaderMap, HeaderValue};
use reqwest::multipart::{Form, Part};
use reqwest::{Body, Method, RequestBuilder};
use scraper::Html;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::io::{InspectReader, ReaderStream};
use url::Url;

use super::failure::Failure;
use super::upload::{TextFile, Upload};
use super::{Client, Reply, Target, Verb, WebSession};

/// A longer `Retry-After` is passed on to the caller instead of waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// An upload gets this many bytes a second on top of the timeout.
const SLOWEST_UPLOAD: u64 = 100_000;

pub(crate) struct Request<'a> {
    pub(super) client: &'a Client,
    pub(super) target: Target,
    /// What a write does. Reads have none.
    pub(super) action: Option<String>,
    pub(super) expects_redirect: bool,
    pub(super) field_titles: BTreeMap<String, String>,
    session: Option<WebSession>,
    fields: Vec<(String, String)>,
    json: Option<Value>,
    files: Vec<(String, Upload)>,
    text_file: Option<TextFile>,
}

impl<'a> Request<'a> {
    pub(super) fn new(client: &'a Client, target: Target, action: Option<String>) -> Self {
        let (field_titles, session, fields, json, files, text_file) = Default::default();
        Self { client, target, action, expects_redirect: false, field_titles, session, fields, json, files, text_file }
    }

    pub fn field(self, name: &str, value: impl ToString) -> Self {
        self.fields([(name.to_owned(), value.to_string())])
    }

    /// The same field, once for each value.
    pub fn field_for_each(self, name: &str, values: impl IntoIterator<Item: ToString>) -> Self {
        self.fields(values.into_iter().map(|value| (name.to_owned(), value.to_string())))
    }

    pub fn fields(mut self, fields: impl IntoIterator<Item = (String, String)>) -> Self {
        self.fields.extend(fields);
        self
    }

    pub fn file(mut self, name: &str, upload: Upload) -> Self {
        self.files.push((name.to_owned(), upload));
        self
    }

    pub fn text_file(self, file: impl Into<Option<TextFile>>) -> Self {
        Self { text_file: file.into(), ..self }
    }

    pub fn body(self, json: Value) -> Self {
        Self { json: Some(json), ..self }
    }

    /// What to call these fields if Indico complains of them.
    pub fn field_titles(self, field_titles: BTreeMap<String, String>) -> Self {
        Self { field_titles, ..self }
    }

    pub fn session(self, session: Option<&WebSession>) -> Self {
        Self { session: session.cloned(), ..self }
    }

    /// Takes a redirect within the site as the answer, for routes that report their outcome that way.
    pub fn expect_redirect(self) -> Self {
        Self { expects_redirect: true, ..self }
    }

    pub async fn json<T: DeserializeOwned>(self) -> Result<T> {
        self.parse(Reply::json).await
    }

    /// For a write whose reply says nothing but that it arrived.
    pub async fn done(self) -> Result<()> {
        self.parse(|reply| match reply.body.is_empty() || reply.redirect.is_some() {
            true => Ok(()),
            false => reply.json().map(|serde::de::IgnoredAny| ()),
        })
        .await
    }

    /// A page of Indico's, as opposed to a gateway's sign-in page.
    pub async fn page(self) -> Result<String> {
        self.parse(Reply::page).await
    }

    /// The same, parsed.
    pub async fn document(self) -> Result<Html> {
        Ok(Html::parse_document(&self.page().await?))
    }

    /// `None` if Indico redirects instead.
    pub async fn page_unless_redirected(self) -> Result<Option<String>> {
        self.expect_redirect().parse(|reply| reply.redirect.is_none().then(|| reply.page()).transpose()).await
    }

    /// Where Indico redirects to, relative to the site.
    pub async fn redirect(self) -> Result<Option<String>> {
        self.expect_redirect().parse(|reply| Ok(reply.redirect.clone())).await
    }

    /// Sends the request and interprets a successful reply. A write counts as done only once `interpret` accepts it.
    pub async fn parse<T>(self, interpret: impl FnOnce(&Reply) -> Result<T>) -> Result<T> {
        let client = self.client;
        let noted = self.action.as_deref().and_then(|action| client.note_write(action));
        let outcome = self.exchange(interpret).await;
        client.note_outcome(noted, &outcome);
        outcome
    }

    async fn exchange<T>(mut self, interpret: impl FnOnce(&Reply) -> Result<T>) -> Result<T> {
        let client = self.client;
        let url = self.url()?;
        let reply = match self.action {
            Some(_) => self.send_once(&url).await,
            None => self.send_retrying(&url).await,
        };
        if reply.as_ref().is_err_and(Failure::is_not_found)
            && let Some(Some(cause)) = client.cancelled.run_until_cancelled(self.explain_absence()).await
        {
            return Err(cause);
        }
        let value =
            interpret(&reply.map_err(|failure| failure.explain(&self))?).map_err(|error| self.in_doubt(error))?;
        if let Some(action) = self.action {
            client.accepted_writes().push(action);
        }
        Ok(value)
    }

    /// Whether the token's scopes allow this read, whatever its user's rights.
    pub async fn within_scope(self) -> Result<bool> {
        match self.send_retrying(&self.url()?).await {
            Ok(reply) => reply.json().map(|serde::de::IgnoredAny| true),
            Err(failure) if failure.lacks_scope() => Ok(false),
            Err(failure) => {
                Some(failure.explain(&self)).filter(|error| error.code != Code::Forbidden).map_or(Ok(true), Err)
            }
        }
    }

    pub(super) fn url(&self) -> Result<Url> {
        let client = self.client;
        let Target { route, path } = &self.target;
        if cfg!(debug_assertions) && client.routes.is_some_and(|declared| !route.is_among(declared)) {
            return Err(Error::unsupported(format!(
                "This tool does not list the route {:?} {}.",
                route.verb, route.path
            )));
        }
        Url::parse(&client.link(format_args!("{path}")))
            .map_err(|error| Error::invalid_input(format!("No address can be made of this input: {error}.")))
    }

    async fn send_retrying(&self, url: &Url) -> Result<Reply, Failure> {
        let attempt = || async {
            let request = self.build(url).map_err(Failure::NotSent)?;
            let _turn = self.client.quota.acquire().await;
            Reply::receive(request, self).await
        };
        self.retrying(attempt).await
    }

    /// Repeats a read while its failure may pass, unless the call is cancelled.
    pub(super) fn retrying<T: Send, F>(
        &self,
        attempt: impl FnMut() -> F + Send,
    ) -> impl Future<Output = Result<T, Failure>> + Send
    where
        F: Future<Output = Result<T, Failure>> + Send,
    {
        let pauses =
            ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_times(3).with_jitter();
        let wait = |failure: &Failure, pause: Option<Duration>| {
            pause.map(|pause| failure.retry_after().unwrap_or(pause)).filter(|wait| *wait <= LONGEST_WAIT)
        };
        let attempts = attempt.retry(pauses).when(Failure::is_passing).adjust(wait);
        let cancelled = &self.client.cancelled;
        async move { cancelled.run_until_cancelled(attempts).await.unwrap_or(Err(Failure::Cancelled)) }
    }

    async fn send_once(&mut self, url: &Url) -> Result<Reply, Failure> {
        self.client.require_token().map_err(Failure::NotSent)?;
        let mut request = self.build(url).map_err(Failure::NotSent)?;
        if self.is_multipart() {
            let bytes: u64 = self.files.iter().map(|(_, upload)| upload.size).sum();
            let timeout = self.client.site.timeout + Duration::from_secs(bytes / SLOWEST_UPLOAD);
            request = request.timeout(timeout).multipart(self.take_multipart());
        }
        let _turn = self.client.quota.acquire().await;
        if self.client.cancelled.is_cancelled() {
            return Err(Failure::Cancelled);
        }
        Reply::receive(request, self).await
    }

    pub(super) fn method(&self) -> Method {
        match (self.target.route.verb, &self.action) {
            (Verb::ReadByPost, _) | (Verb::Form | Verb::Post, Some(_)) => Method::POST,
            (Verb::Put, Some(_)) => Method::PUT,
            (Verb::Patch, Some(_)) => Method::PATCH,
            (Verb::Delete, Some(_)) => Method::DELETE,
            (Verb::Get, _) | (_, None) => Method::GET,
        }
    }

    fn build(&self, url: &Url) -> Result<RequestBuilder> {
        let mut request = self.client.prepare(self.method(), url)?.timeout(self.client.site.timeout);
        if let Some(session) = &self.session {
            request = request.header(COOKIE, session.0.clone());
        }
        Ok(match &self.json {
            Some(json) => request.header(CONTENT_TYPE, "application/json").body(json.to_string()),
            None if self.method() == Method::GET || self.is_multipart() => request,
            None => request.form(&self.fields),
        })
    }

    fn is_multipart(&self) -> bool {
        !self.files.is_empty() || self.text_file.is_some()
    }

    fn take_multipart(&mut self) -> Form {
        let form = self.fields.drain(..).fold(Form::new(), |form, (name, value)| form.text(name, value));
        let form = match self.text_file.take() {
            Some(TextFile { field, name, text }) => form.part(field, Part::text(text).file_name(name)),
            None => form,
        };
        self.files.drain(..).fold(form, |form, (name, upload)| {
            let mut meter = self.client.meter(upload.size);
            let file = InspectReader::new(tokio::fs::File::from_std(upload.file), move |piece| meter(piece.len()));
            let part = Part::stream_with_length(Body::wrap_stream(ReaderStream::new(file)), upload.size);
            // Indico stores a new version of a file under the type that it is sent with.
            let kind = mime_guess::from_path(&upload.name).first_raw().unwrap_or("application/octet-stream");
            let given = upload.content_type.and_then(|kind| kind.parse().ok());
            let headers = HeaderMap::from_iter([(CONTENT_TYPE, given.unwrap_or(HeaderValue::from_static(kind)))]);
            form.part(name, part.headers(headers).file_name(upload.name))
        })
    }
}
