//! Who gets to the MCP endpoint. Behind it, one who has signed in looks like one who sent Indico's token themselves.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use indico::http::Token;
use indico_model::{Code, Error};
use moka::sync::Cache;

use super::seal::looks_sealed;
use super::tokens::{ACCESS_LIFETIME, AccessToken};
use super::{Provider, scopes};
use crate::mcp::credentials::{TOKEN_HEADER, authorization};

/// The tokens at which a call has failed lately. Only for these is Indico asked before a request is let in.
#[derive(Clone)]
pub struct SuspectTokens(Cache<[u8; 32], ()>);

impl SuspectTokens {
    pub fn new() -> Self {
        Self(Cache::builder().max_capacity(10_000).time_to_live(ACCESS_LIFETIME).build())
    }

    pub fn add(&self, token: &Token) {
        self.0.insert(token.digest(), ());
    }
}

#[derive(Clone)]
struct SignedIn {
    token: Token,
    suspects: SuspectTokens,
}

/// The failed call keeps its own answer, which may tell of writes; a 401 would make the client send it again.
pub fn note_failure(request: &Parts, error: &Error) {
    if let Some(SignedIn { token, suspects }) = request.extensions.get().filter(|_| error.code == Code::Auth) {
        suspects.add(token);
    }
}

pub async fn admit(State(provider): State<Arc<Provider>>, mut request: Request, next: Next) -> Response {
    let has_personal_token = request.headers().keys().any(|name| name.as_str().starts_with(TOKEN_HEADER));
    if !request.headers().contains_key(AUTHORIZATION) {
        return if has_personal_token { next.run(request).await } else { provider.challenge(None) };
    }
    let offered = authorization(request.headers(), "bearer").unwrap_or_default();
    if !looks_sealed(offered) {
        return provider.challenge(Some("Only this server's own tokens go in Authorization."));
    }
    let Some((token, header)) = provider.seal.open(offered).and_then(unpack) else {
        return provider.challenge(Some("The token has expired, or is not this server's."));
    };
    if provider.suspects.0.contains_key(&token.digest()) {
        match provider.is_revoked(token.clone()).await {
            Ok(true) => return provider.challenge(Some("The access was revoked in Indico.")),
            Ok(false) => provider.suspects.0.invalidate(&token.digest()),
            // The call itself will say that Indico is down.
            Err(_) => {}
        }
    }
    request.headers_mut().remove(AUTHORIZATION);
    if !has_personal_token {
        request.headers_mut().insert(TOKEN_HEADER, header);
        request.extensions_mut().insert(SignedIn { token, suspects: provider.suspects.clone() });
    }
    next.run(request).await
}

fn unpack(AccessToken { token, .. }: AccessToken) -> Option<(Token, HeaderValue)> {
    let mut header = HeaderValue::from_str(&token).ok()?;
    header.set_sensitive(true);
    Some((Token::new(&token).ok()?, header))
}

impl Provider {
    fn challenge(&self, fault: Option<&str>) -> Response {
        let advice = "Sign in with OAuth, or send a personal token of Indico's in X-Indico-Token.";
        let why = fault.map_or(advice.to_owned(), |fault| format!("{fault} {advice}"));
        let (metadata, scope) = (self.address.of(&self.address.metadata_path()), scopes(self.may_write).join(" "));
        let error = fault.map(|_| format!(r#", error="invalid_token", error_description="{why}""#)).unwrap_or_default();
        let challenge = format!(r#"Bearer resource_metadata="{metadata}", scope="{scope}"{error}"#);
        (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, challenge)], Error::auth(why).to_string()).into_response()
    }
}
