//! The user's way through the browser: our consent page, Indico's sign-in, and back to the client.
//!
//! Indico asks a user only once for our application, whichever client is behind it. So we ask each time, and every
//! step must come from the browser that was asked: otherwise a link would be enough to take someone's account.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{RawQuery, State};
use axum::http::HeaderMap;
use axum::http::header::{COOKIE, SET_COOKIE};
use axum::response::{IntoResponse, Redirect, Response};
use oauth2::{CsrfToken, PkceCodeChallenge};
use serde::{Deserialize, Serialize};
use url::Url;

use super::clients::{Client, not_listed};
use super::page::{self, ErrorPage};
use super::seal::Sealed;
use super::tokens::AuthorizationCode;
use super::wire::{Fields, Refusal, is_same_secret};
use super::{Provider, READ, WRITE, redirects};

const STEP: Duration = Duration::from_mins(10);
/// It travels inside Indico's addresses, which web servers cut off at 4 KiB.
const LONGEST_STATE: usize = 1200;

/// What a client asks for.
#[derive(Serialize, Deserialize)]
pub struct AccessRequest {
    pub client: String,
    pub redirect: String,
    pub challenge: String,
    pub may_write: bool,
}

/// In the consent page's form.
#[derive(Serialize, Deserialize)]
struct PendingConsent {
    wish: AccessRequest,
    state: Option<String>,
    browser: String,
}

impl Sealed for PendingConsent {
    const PURPOSE: &str = "consent";
    const LIFETIME: Option<Duration> = Some(STEP);
}

/// Our `state` at Indico.
#[derive(Serialize, Deserialize)]
struct GivenConsent {
    asked: PendingConsent,
    /// Our own, so that a client who sees Indico's code cannot redeem it there.
    verifier: String,
}

impl Sealed for GivenConsent {
    const PURPOSE: &str = "state";
    const LIFETIME: Option<Duration> = Some(STEP);
}

pub async fn ask(
    State(provider): State<Arc<Provider>>,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Result<Response, ErrorPage> {
    let query = Fields::parse(query.unwrap_or_default().as_bytes())?;
    let client = provider.client(query.require("client_id")?).await?;
    let (redirect, state) = (provider.redirect_for(&client, query.get("redirect_uri"))?, query.get("state"));
    if state.is_some_and(|state| state.len() > LONGEST_STATE) {
        return Err(
            Refusal::new("invalid_request", format!("The client's state is over {LONGEST_STATE} bytes.")).into()
        );
    }
    let wish = match provider.wish(&client, redirect, &query) {
        Ok(wish) => wish,
        Err(refusal) => return provider.send_back(redirect, state, Err(refusal)),
    };
    // One name for the browser lets it sign in to several clients at once.
    let browser = provider.browser(&headers).map_or_else(|| CsrfToken::new_random().into_secret(), str::to_owned);
    let (cookie, may_write) = (provider.cookie(&browser), wish.may_write);
    let asked = provider.seal.close(&PendingConsent { wish, state: state.map(str::to_owned), browser })?;
    let page = page::consent(&provider.site, &client.name, &redirects::describe(&link(redirect)?), may_write, &asked);
    Ok(([(SET_COOKIE, cookie)], page).into_response())
}

pub async fn decide(
    State(provider): State<Arc<Provider>>,
    headers: HeaderMap,
    form: Bytes,
) -> Result<Response, ErrorPage> {
    let form = Fields::parse(&form)?;
    let mut asked: PendingConsent = provider.seal.open(form.require("asked")?).ok_or_else(stale)?;
    provider.require_browser(&headers, &asked)?;
    match form.get("allow") {
        Some(WRITE) => {}
        Some(READ) => asked.wish.may_write = false,
        _ => return provider.send_back(&asked.wish.redirect, asked.state.as_deref(), Err(denied())),
    }
    let ((challenge, verifier), may_write) = (PkceCodeChallenge::new_random_sha256(), asked.wish.may_write);
    let state = provider.seal.close(&GivenConsent { asked, verifier: verifier.into_secret() })?;
    let page = provider.application.sign_in_page(&provider.site, may_write, &state, challenge.as_str());
    Ok(Redirect::to(page.as_str()).into_response())
}

pub async fn come_back(
    State(provider): State<Arc<Provider>>,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Result<Response, ErrorPage> {
    let query = Fields::parse(query.unwrap_or_default().as_bytes())?;
    let GivenConsent { asked, verifier } = provider.seal.open(query.require("state")?).ok_or_else(stale)?;
    provider.require_browser(&headers, &asked)?;
    let redirect = asked.wish.redirect.clone();
    let code = match (query.get("code"), query.get("error")) {
        (Some(code), None) => {
            Ok(provider.seal.close(&AuthorizationCode { wish: asked.wish, code: code.to_owned(), verifier })?)
        }
        (_, Some("access_denied")) => Err(denied()),
        _ => Err(Refusal::new("server_error", "Indico ended the sign-in with an error.")),
    };
    provider.send_back(&redirect, asked.state.as_deref(), code)
}

impl Provider {
    fn redirect_for<'a>(&self, client: &'a Client, asked: Option<&'a str>) -> Result<&'a str, Refusal> {
        let redirect = match (asked, client.redirects.as_slice()) {
            (Some(asked), _) => asked,
            (None, [only]) => only.as_str(),
            (None, _) => return Err(Refusal::new("invalid_request", "The parameter redirect_uri is missing.")),
        };
        if !self.redirects.allow(redirect) {
            return Err(not_listed("invalid_request"));
        }
        let is_registered = client.redirects.iter().any(|registered| redirects::is_same(registered, redirect));
        let unknown = || Refusal::new("invalid_request", "The client has not registered this redirect_uri.");
        is_registered.then_some(redirect).ok_or_else(unknown)
    }

    fn wish(&self, client: &Client, redirect: &str, query: &Fields) -> Result<AccessRequest, Refusal> {
        if query.require("response_type")? != "code" {
            return Err(Refusal::new("unsupported_response_type", "The response_type must be code."));
        }
        let is_s256 = |challenge: &&str| challenge.len() == 43 && query.get("code_challenge_method") == Some("S256");
        let challenge = query.get("code_challenge").filter(is_s256);
        let challenge = challenge.ok_or_else(|| Refusal::new("invalid_request", "PKCE with S256 is required."))?;
        self.require_own_resource(query)?;
        // Clients add scopes of their own, such as offline_access.
        let asks_for = |scope| query.get("scope").is_some_and(|scopes| scopes.split(' ').any(|asked| asked == scope));
        Ok(AccessRequest {
            client: client.key.clone(),
            redirect: redirect.to_owned(),
            challenge: challenge.to_owned(),
            may_write: self.may_write && (asks_for(WRITE) || !asks_for(READ)),
        })
    }

    fn send_back(
        &self,
        redirect: &str,
        state: Option<&str>,
        code: Result<String, Refusal>,
    ) -> Result<Response, ErrorPage> {
        let mut link = link(redirect)?;
        let answer = match &code {
            Ok(code) => vec![("code", code.as_str())],
            Err(refusal) => vec![("error", refusal.code), ("error_description", refusal.why.as_str())],
        };
        let state = state.map(|state| ("state", state));
        link.query_pairs_mut().extend_pairs(answer).extend_pairs(state).append_pair("iss", &self.address.origin);
        Ok(Redirect::to(link.as_str()).into_response())
    }

    /// The prefix keeps neighbouring hosts from setting it, and needs https.
    fn cookie_name(&self) -> &'static str {
        if self.address.is_secure() { "__Host-indico-mcp" } else { "indico-mcp" }
    }

    /// A strict one would not come along on the way back from Indico.
    fn cookie(&self, browser: &str) -> String {
        let (name, seconds) = (self.cookie_name(), 2 * STEP.as_secs());
        let secure = if self.address.is_secure() { "; Secure" } else { "" };
        format!("{name}={browser}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}")
    }

    fn browser<'a>(&self, headers: &'a HeaderMap) -> Option<&'a str> {
        // Other sites' cookies beside ours may hold any bytes.
        let cookies = headers.get_all(COOKIE).iter().flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
        let mut cookies = cookies.filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().split_once('='));
        let (_, browser) = cookies.find(|(name, _)| *name == self.cookie_name())?;
        ((20..=50).contains(&browser.len()) && browser.bytes().all(|byte| byte.is_ascii_graphic())).then_some(browser)
    }

    fn require_browser(&self, headers: &HeaderMap, asked: &PendingConsent) -> Result<(), Refusal> {
        let why =
            "This sign-in was begun in another browser, or this one keeps no cookies. Begin again in your client.";
        let is_same = self.browser(headers).is_some_and(|browser| is_same_secret(browser, &asked.browser));
        if is_same { Ok(()) } else { Err(Refusal::new("invalid_request", why)) }
    }
}

fn link(redirect: &str) -> Result<Url, Refusal> {
    Url::parse(redirect).map_err(|_| not_listed("invalid_request"))
}

fn denied() -> Refusal {
    Refusal::new("access_denied", "The user refused.")
}

fn stale() -> Refusal {
    Refusal::new(
        "invalid_request",
        "This sign-in is over ten minutes old, or not from here. Begin again in your client.",
    )
}
