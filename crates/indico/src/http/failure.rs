//! What went wrong with a request, and what that means for the caller.

use std::collections::BTreeMap;
use std::time::Duration;

use indico_model::text::shorten;
use indico_model::{Cause, Code, Error};
use reqwest::{Method, StatusCode};
use serde_json::Value;
use url::Url;

use super::request::Request;
use super::{Right, Token};
use crate::html::plain_text;

// Named as on Indico's token page.
pub(crate) const EXPORT_SCOPE: &str = "\"Classic API (read only)\" (read:legacy_api)";
pub(crate) const READ_SCOPE: &str = "\"Everything (only GET)\" (read:everything)";
pub(crate) const WRITE_SCOPE: &str = "\"Everything (all methods)\" (full:everything)";

const LACKS_SCOPE: &str = "insufficient_scope";

pub(super) enum Failure {
    NotSent(Error),
    Cancelled,
    Transport(reqwest::Error),
    Redirect(Url),
    TooLarge,
    /// The prompt for an event's access key, which comes with a 200.
    AccessKey,
    /// `body` is null unless it was JSON.
    Status {
        status: StatusCode,
        retry_after: Option<Duration>,
        body: Value,
    },
}

impl Failure {
    /// Whether a read may succeed if repeated. A timeout is not: the caller has waited long enough.
    pub fn is_passing(&self) -> bool {
        match self {
            Self::Transport(error) => !error.is_timeout(),
            Self::Status { status, .. } => matches!(status.as_u16(), 429 | 502..=504),
            _ => false,
        }
    }

    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Status { status: StatusCode::NOT_FOUND, body, .. } if body.is_object())
    }

    pub fn lacks_scope(&self) -> bool {
        matches!(self, Self::Status { body, .. } if message_in(body, &BTreeMap::new()).is_some_and(|said| said.contains(LACKS_SCOPE)))
    }

    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Status { retry_after, .. } => *retry_after,
            _ => None,
        }
    }

    pub fn explain(self, request: &Request) -> Error {
        let site = request.client.site.base();
        let mut error = match self {
            Self::NotSent(error) => error,
            Self::Cancelled => Error::unavailable("The call was cancelled."),
            Self::Transport(error) if error.is_connect() => Error::unavailable(format!(
                "Could not connect to {site}: {}. Check the address and the network.",
                root_cause(error)
            )),
            Self::Transport(error) if error.is_timeout() => request.in_doubt(
                Error::unavailable(format!(
                    "{site} did not answer within {} s.",
                    request.client.site.timeout.as_secs_f32()
                ))
                .because(Cause::TimedOut),
            ),
            Self::Transport(error) => {
                request.in_doubt(Error::unavailable(format!("The connection to {site} broke: {}.", root_cause(error))))
            }
            Self::Redirect(to) => request.explain_redirect(to),
            Self::TooLarge => {
                request.in_doubt(Error::too_large("Indico's answer is over the limit of 200 MiB. Ask for less."))
            }
            Self::AccessKey => {
                Right::ReadEvent.refusal("The event is protected, and its access key works only in a browser.")
            }
            Self::Status { status, retry_after, body } => request.explain_status(status, retry_after, &body),
        };
        if let Some(token) = &request.client.token {
            error.message = token.redact(&error.message);
        }
        error
    }
}

impl Request<'_> {
    /// A write whose answer cannot be read may still have been stored.
    pub(super) fn in_doubt(&self, error: Error) -> Error {
        match &self.action {
            Some(action) if matches!(error.code, Code::Unavailable | Code::Unsupported | Code::TooLarge) => {
                Error { code: Code::UnknownOutcome, ..error }
                    .and(format_args!("It is not known whether {action} took effect; look before repeating it."))
            }
            _ => error,
        }
    }

    fn explain_redirect(&self, mut to: Url) -> Error {
        // Queries carry signatures and echoes of our request.
        to.set_query(None);
        match self.client.site.path_of(&to) {
            Some(path) if path.starts_with("login") => {
                Error::auth("Indico asks to sign in, so this needs a token.").because(self.client.needs_token())
            }
            Some(path) if self.action.is_none() && path.starts_with("event/") => {
                Error::not_found(format!("It is not in this event: Indico points to {to}. Check the ids."))
            }
            Some(_) => self.in_doubt(Error::unsupported(format!("Indico unexpectedly redirected to {to}."))),
            None => self.in_doubt(Error::unavailable(format!(
                "Indico redirected to {to}, which is outside this instance, so it was not followed. If the event or \
                 site has moved, configure that address; if it is a sign-in page, a gateway is in the way."
            ))),
        }
    }

    fn explain_status(&self, status: StatusCode, retry_after: Option<Duration>, body: &Value) -> Error {
        let said = message_in(body, &self.field_titles);
        match (status.as_u16(), said) {
            (429, _) => {
                let wait = retry_after.map_or("later".to_owned(), |wait| format!("in {} s", wait.as_secs()));
                Error::unavailable(format!("Indico is refusing requests for now (HTTP 429). Try again {wait}."))
            }
            (code @ (413 | 414 | 431), _) => {
                Error::too_large(format!("The site refuses a request this large (HTTP {code})."))
            }
            (502..=504, _) | (500.., None) => {
                self.in_doubt(Error::unavailable(format!("Indico is not available (HTTP {status}).")))
            }
            (404, None) => Error::unavailable(format!(
                "Something other than Indico answered with HTTP {status}. Check that {} is Indico's address.",
                self.client.site.base()
            )),
            (_, None) => Error::unavailable(format!(
                "A web page came back in place of Indico's answer (HTTP {status}), probably a sign-in or bot-check \
                 page of a gateway. Ask the site's administrators to let API calls through."
            )),
            (status, Some(said)) => self.explain_refusal(status, &said, body),
        }
    }

    /// Indico itself said no, and rolled back whatever the request had begun. What it `said` is for showing: only
    /// OAuth's codes in it are never translated.
    fn explain_refusal(&self, status: u16, said: &str, body: &Value) -> Error {
        let client = self.client;
        // A user may report any other denial to the site's support, under this id.
        let is_lock = self.method() != Method::GET
            && self.path_alone().contains("event/")
            && body.pointer("/error/error_uuid").is_some_and(Value::is_null);
        match status {
            400 | 401 if self.path_alone().starts_with("oauth/") => {
                let refusal = Error::auth(format!("Indico refuses the sign-in: {said}."));
                if said.contains("invalid_client") { refusal.because(Cause::ApplicationRefused) } else { refusal }
            }
            _ if said.contains(LACKS_SCOPE) && client.token().is_some_and(Token::is_from_sign_in) => Error::auth(
                format!("The sign-in did not grant the scope {}. Sign in again, and allow it.", self.scope()),
            ),
            _ if said.contains(LACKS_SCOPE) => Error::auth(format!(
                "The token lacks the scope {}. Add it at {}.",
                self.scope(),
                client.site.token_page()
            )),
            _ if status == 401 || said.contains("invalid_token") => {
                Error::auth("Indico does not accept the token: it is mistyped, revoked or from another site.")
                    .because(client.needs_token())
            }
            400 if client.token.is_none() && self.method() != Method::GET => {
                Error::auth("This needs a token.").because(client.needs_token())
            }
            403 if client.token.is_none() => {
                Error::forbidden("Indico does not show this to anonymous visitors, so it needs a token.")
                    .because(client.needs_token())
            }
            403 if is_lock => Error::locked("The event is locked. Its creator or a category manager can unlock it."),
            403 => {
                let denial = format!("Indico denies this to the token's user: {said}");
                match Right::for_request(self.path_alone(), self.action.is_some()) {
                    Some(right) => right.refusal(denial),
                    None => Error::forbidden(denial),
                }
            }
            404 => {
                Error::not_found(format!("Indico has nothing at /{}: {said}", self.path_alone())).and("Check the ids.")
            }
            405 => {
                Error::unsupported(format!("This Indico does not take {} at /{}.", self.method(), self.path_alone()))
            }
            409 => Error::conflict(said),
            500.. if self.action.is_none() => Error::unavailable(format!("Indico failed: {said}")),
            500.. => Error::rejected(format!("Indico failed and stored nothing of this step: {said}")),
            _ => Error::rejected(format!("Indico rejected the request: {said}")),
        }
    }

    pub(super) fn path_alone(&self) -> &str {
        self.target.path.split('?').next().unwrap_or_default()
    }

    fn scope(&self) -> &'static str {
        if self.target.path.starts_with("export/") {
            EXPORT_SCOPE
        } else if self.method() == Method::GET {
            READ_SCOPE
        } else {
            WRITE_SCOPE
        }
    }
}

/// The text of any of Indico's JSON errors.
fn message_in(body: &Value, titles: &BTreeMap<String, String>) -> Option<String> {
    let known = ["/error/message", "/error", "/message"].iter().find_map(|place| body.pointer(place)?.as_str());
    let by_field = || ["webargs_errors", "errors"].iter().find_map(|key| body.get(key)).map(|it| spell_out(it, titles));
    let said =
        known.map(plain_text).or_else(by_field).or_else(|| body.is_object().then(|| "no reason given".to_owned()));
    said.map(|said| shorten(&said, 600))
}

fn spell_out(errors: &Value, titles: &BTreeMap<String, String>) -> String {
    match errors {
        Value::Object(fields) => fields
            .iter()
            .map(|(field, errors)| format!("{}: {}", titles.get(field).unwrap_or(field), spell_out(errors, titles)))
            .collect::<Vec<_>>()
            .join("; "),
        Value::Array(errors) => errors.iter().map(|error| spell_out(error, titles)).collect::<Vec<_>>().join(" "),
        Value::String(message) => message.clone(),
        other => other.to_string(),
    }
}

fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
