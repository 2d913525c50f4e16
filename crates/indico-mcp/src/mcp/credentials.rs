//! What a request over HTTP brings to be let in: the server's access key, and tokens of Indico's.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use indico::http::Token;
use indico_model::text::comma_list;
use indico_model::{Error, Result};

use crate::runtime::{Runtime, Settings, refuse_unexpanded};

pub(super) const TOKEN_HEADER: &str = "x-indico-token";

/// A configured token would let anyone who can reach the server act as its owner.
pub(super) fn refuse_open_tokens(settings: &Settings, is_private: bool) -> Result<()> {
    let with_token = settings.instances.all.iter().filter(|instance| instance.credential.has_token());
    let variables: Vec<_> = with_token.filter_map(|instance| instance.credential.variable()).collect();
    if variables.is_empty() || is_private || settings.access_key.is_some() {
        return Ok(());
    }
    Err(Error::auth(format!(
        "Others can reach this server, and all of them would act with {}. Set INDICO_ACCESS_KEY, or unset the token \
         and let each caller send their own in X-Indico-Token.",
        comma_list(variables, 20)
    )))
}

pub(super) async fn require_access_key(State(runtime): State<Arc<Runtime>>, request: Request, next: Next) -> Response {
    let Some(key) = &runtime.settings.access_key else { return next.run(request).await };
    let advice = "Send this server's INDICO_ACCESS_KEY as Authorization: Bearer.";
    // Comparing digests tells a timing attacker nothing about the key.
    let refusal = match request.headers().get(AUTHORIZATION).map(bearer) {
        Some(Ok(offered)) if offered.digest() == key.digest() => return next.run(request).await,
        Some(Err(error)) => error.about(AUTHORIZATION).and(advice),
        _ => Error::auth(advice),
    };
    (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], refusal.to_string()).into_response()
}

fn bearer(header: &HeaderValue) -> Result<Token> {
    token(after_scheme(header, "bearer").unwrap_or_default())
}

fn token(secret: &str) -> Result<Token> {
    refuse_unexpanded(secret).map_err(|error| Error::auth(error.message)).and_then(Token::new)
}

/// The tokens that a request brings, by instance. One that fits no instance is an error: falling back to the
/// configured token would let the caller act as someone else without knowing.
pub(super) fn tokens_in(headers: &HeaderMap, settings: &Settings) -> Result<HashMap<String, Token>> {
    let instances = &settings.instances.all;
    let header_of = |name: &str| format!("{TOKEN_HEADER}-{}", name.replace('_', "-"));
    let mut brought = Vec::new();
    for (header, value) in headers {
        if header.as_str().starts_with(TOKEN_HEADER) {
            brought.push((header, token(value.to_str().unwrap_or_default())));
        } else if header == AUTHORIZATION && settings.access_key.is_none() {
            brought.push((header, bearer(value)));
        }
    }
    // The most specific header is the longest, and goes in last.
    brought.sort_by_key(|(header, _)| header.as_str().len());
    let mut tokens = HashMap::new();
    for (header, token) in brought {
        let is_general = header == AUTHORIZATION || header == TOKEN_HEADER;
        let owner = instances
            .iter()
            .find(|instance| (is_general && instances.len() == 1) || header_of(&instance.site.name) == header.as_str());
        let Some(instance) = owner else {
            let valid = comma_list(instances.iter().map(|instance| header_of(&instance.site.name)), 20);
            return Err(Error::auth(format!("The header {header} belongs to no instance. Send tokens in: {valid}.")));
        };
        tokens.insert(instance.site.name.clone(), token.map_err(|error| error.about(header))?);
    }
    Ok(tokens)
}

/// What follows `scheme` in the `Authorization` header.
pub(super) fn authorization<'a>(headers: &'a HeaderMap, scheme: &str) -> Option<&'a str> {
    after_scheme(headers.get(AUTHORIZATION)?, scheme)
}

fn after_scheme<'a>(header: &'a HeaderValue, scheme: &str) -> Option<&'a str> {
    let (given, rest) = header.to_str().ok()?.split_once(' ')?;
    given.eq_ignore_ascii_case(scheme).then(|| rest.trim())
}
