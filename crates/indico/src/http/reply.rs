use std::time::Duration;

use indico_model::text::shorten;
use indico_model::{Error, Result};
use reqwest::header::{HeaderName, HeaderValue, LOCATION, RETRY_AFTER, SET_COOKIE};
use reqwest::{RequestBuilder, Response};
use serde::de::DeserializeOwned;

use super::failure::Failure;
use super::request::Request;

const LARGEST_REPLY: usize = 200 << 20;

/// A successful reply, read whole.
pub(crate) struct Reply {
    pub body: Vec<u8>,
    /// Where an expected redirect leads, relative to the site.
    pub redirect: Option<String>,
    /// The same as a whole address, with its query and anchor.
    pub location: Option<url::Url>,
    pub session: Option<WebSession>,
}

/// The cookie of an anonymous web session, in which Indico keeps list filters. It never outlives a call.
#[derive(Clone)]
pub(crate) struct WebSession(pub(super) HeaderValue);

impl Reply {
    pub(super) async fn receive(sending: RequestBuilder, request: &Request<'_>) -> Result<Self, Failure> {
        let mut response = request.client.send(sending).await.map_err(Failure::Transport)?;
        let redirect = match redirect_of(&response) {
            Some(to) => match request.client.site.path_of(&to) {
                Some(path) if request.expects_redirect && !path.starts_with("login") => Some(path.to_owned()),
                _ => return Err(Failure::Redirect(to)),
            },
            None => None,
        };
        if !response.status().is_success() && redirect.is_none() {
            return Err(Self::refusal(response).await);
        }
        let body = read_body(&mut response).await?;
        if asks_for_access_key(&body) {
            return Err(Failure::AccessKey);
        }
        Ok(Self { body, redirect, location: redirect_of(&response), session: web_session(&response) })
    }

    pub(super) async fn refusal(mut response: Response) -> Failure {
        let retry_after =
            header(&response, RETRY_AFTER).and_then(|seconds| seconds.parse().ok()).map(Duration::from_secs);
        match read_body(&mut response).await {
            Ok(body) => Failure::Status {
                status: response.status(),
                retry_after,
                body: serde_json::from_slice(&body).unwrap_or_default(),
            },
            Err(failure) => failure,
        }
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.body).map_err(|error| {
            if !error.is_data() {
                return self.not_from_indico();
            }
            // Tracking the path costs time, so only a failed parse pays for it.
            let tracked =
                serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_slice(&self.body));
            let place = tracked.err().map(|error| error.path().to_string()).unwrap_or_default();
            let reason = shorten(&error.to_string(), 200);
            Error::unsupported(format!("Indico's answer has a shape that we do not know, at {place}: {reason}."))
        })
    }

    /// Indico's markup, which comes inside JSON for dialogs and some pages, and as a whole page for the others.
    pub fn page(&self) -> Result<String> {
        #[derive(serde::Deserialize)]
        struct Content {
            html: String,
            /// The scripts of the widgets, which a whole page has inline.
            js: Option<Vec<String>>,
        }

        if self.body.starts_with(b"{") {
            let Content { html, js } = self.json()?;
            return Ok(html + &js.unwrap_or_default().concat());
        }
        let page = String::from_utf8_lossy(&self.body);
        if page.contains("data-static-site") { Ok(page.into_owned()) } else { Err(self.not_from_indico()) }
    }

    pub fn not_from_indico(&self) -> Error {
        if self.body.trim_ascii_start().starts_with(b"<") {
            Error::unavailable(
                "A web page came back in place of Indico's answer, probably a sign-in or bot-check page of a gateway. \
                 Check the address, or ask the site's administrators to let API calls through.",
            )
        } else {
            Error::unavailable("Indico's answer was cut short or unreadable.")
        }
    }
}

/// The prompt takes the place of whatever was asked for. It is short, and no page of users' text starts as it does.
pub(super) fn asks_for_access_key(body: &[u8]) -> bool {
    #[derive(serde::Deserialize)]
    struct Content {
        html: String,
    }

    let is_prompt =
        |html: &str| html.trim_start().starts_with("<div class=\"error-box\">") && html.contains("access-key-form");
    body.len() < 8192 && serde_json::from_slice(body).is_ok_and(|Content { html }| is_prompt(&html))
}

pub(super) fn redirect_of(response: &Response) -> Option<url::Url> {
    let location = header(response, LOCATION).filter(|_| response.status().is_redirection())?;
    response.url().join(location).ok()
}

pub(super) fn header(response: &Response, name: HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

fn web_session(response: &Response) -> Option<WebSession> {
    let cookies =
        response.headers().get_all(SET_COOKIE).iter().filter_map(|cookie| cookie.to_str().ok()?.split(';').next());
    let cookie = cookies.into_iter().find(|cookie| cookie.starts_with("indico_session"))?;
    HeaderValue::from_str(cookie).ok().map(WebSession)
}

async fn read_body(response: &mut Response) -> Result<Vec<u8>, Failure> {
    let announced = usize::try_from(response.content_length().unwrap_or(0)).unwrap_or(usize::MAX);
    if announced > LARGEST_REPLY {
        return Err(Failure::TooLarge);
    }
    let mut body = Vec::with_capacity(announced);
    while let Some(chunk) = response.chunk().await.map_err(Failure::Transport)? {
        if body.len() + chunk.len() > LARGEST_REPLY {
            return Err(Failure::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}
