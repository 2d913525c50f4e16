//! Our tokens, each of which holds Indico's, sealed.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use indico::Client;
use indico::http::Token;
use indico::oauth::{self, Application};
use indico_model::{Code, Error};
use oauth2::{PkceCodeChallenge, PkceCodeVerifier};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::consent::AccessRequest;
use super::seal::Sealed;
use super::wire::{Fields, Refusal, as_json};
use super::{Provider, scopes};

const BY_CODE: &str = "authorization_code";
const BY_REFRESH: &str = "refresh_token";
pub const GRANT_TYPES: [&str; 2] = [BY_CODE, BY_REFRESH];
pub const ACCESS_LIFETIME: Duration = Duration::from_mins(10);

/// Indico takes its own `code` only once, which makes ours single-use on all replicas.
#[derive(Serialize, Deserialize)]
pub struct AuthorizationCode {
    pub wish: AccessRequest,
    pub code: String,
    pub verifier: String,
}

impl Sealed for AuthorizationCode {
    const PURPOSE: &str = "code";
    /// As long as Indico's.
    const LIFETIME: Option<Duration> = Some(Duration::from_mins(5));
}

#[derive(Serialize, Deserialize)]
pub struct AccessToken {
    pub token: String,
    client: String,
}

impl Sealed for AccessToken {
    const PURPOSE: &str = "access";
    const LIFETIME: Option<Duration> = Some(ACCESS_LIFETIME);
}

/// With nothing stored, a new one could not end the old one. So it is never renewed, and a stolen one runs out.
#[derive(Serialize, Deserialize)]
struct RefreshToken {
    access: AccessToken,
    may_write: bool,
}

impl Sealed for RefreshToken {
    const PURPOSE: &str = "refresh";
    const LIFETIME: Option<Duration> = Some(Duration::from_hours(30 * 24));
}

pub async fn grant(
    State(provider): State<Arc<Provider>>,
    headers: HeaderMap,
    form: Bytes,
) -> Result<Response, Refusal> {
    let form = Fields::parse(&form)?;
    let client = provider.authenticate(&headers, &form)?;
    provider.require_own_resource(&form)?;
    let (refresh, refresh_token) = match form.require("grant_type")? {
        BY_CODE => {
            let refresh = provider.redeem(client, &form).await?;
            let sealed = provider.seal.close(&refresh)?;
            (refresh, sealed)
        }
        BY_REFRESH => {
            let sealed = form.require("refresh_token")?;
            (provider.renew(&client, sealed).await?, sealed.to_owned())
        }
        _ => return Err(Refusal::new("unsupported_grant_type", "Only codes and refresh tokens are taken.")),
    };
    Ok(as_json(json!({
        "access_token": provider.seal.close(&refresh.access)?,
        "token_type": "Bearer",
        "expires_in": ACCESS_LIFETIME.as_secs(),
        "refresh_token": refresh_token,
        "scope": scopes(refresh.may_write).join(" "),
    })))
}

/// RFC 7009, by which an unknown token is no error. Revoking Indico's ends all of ours that hold it.
pub async fn revoke(
    State(provider): State<Arc<Provider>>,
    headers: HeaderMap,
    form: Bytes,
) -> Result<Response, Refusal> {
    let form = Fields::parse(&form)?;
    let (client, sealed) = (provider.authenticate(&headers, &form)?, form.require("token")?);
    let access = provider.seal.open(sealed).or_else(|| provider.seal.open(sealed).map(|it: RefreshToken| it.access));
    if let Some(AccessToken { token, .. }) = access.filter(|access| access.client == client) {
        provider.application.revoke(&provider.visitor(), &token).await.map_err(refusal_of)?;
        provider.suspects.add(&Token::new(&token)?);
    }
    Ok(as_json(json!({})))
}

impl Provider {
    /// Clients from before revision 2025-06-18 name none.
    pub(super) fn require_own_resource(&self, fields: &Fields) -> Result<(), Refusal> {
        match fields.get("resource").is_none_or(|resource| self.address.is_named_by(resource)) {
            true => Ok(()),
            false => Err(Refusal::new("invalid_target", format!("The resource must be {}.", self.address.resource()))),
        }
    }

    pub(super) async fn is_revoked(&self, token: Token) -> indico_model::Result<bool> {
        oauth::is_revoked(&Client::new(self.site.clone(), Some(token))).await
    }

    fn visitor(&self) -> Client {
        Client::new(self.site.clone(), None)
    }

    async fn redeem(&self, client: String, form: &Fields) -> Result<RefreshToken, Refusal> {
        let code = self.seal.open(form.require("code")?).filter(|code: &AuthorizationCode| code.wish.client == client);
        let AuthorizationCode { wish, code, verifier } =
            code.ok_or_else(|| bad_grant("The code has expired, or is not this client's."))?;
        if form.get("redirect_uri").is_some_and(|redirect| redirect != wish.redirect) {
            return Err(bad_grant("The code was sent to another redirect_uri."));
        }
        if !answers(form.require("code_verifier")?, &wish.challenge) {
            return Err(bad_grant("The code_verifier does not fit the code."));
        }
        let token = self.application.redeem(&self.visitor(), &code, &verifier).await.map_err(refusal_of)?;
        Ok(RefreshToken { access: AccessToken { token, client }, may_write: wish.may_write })
    }

    async fn renew(&self, client: &str, sealed: &str) -> Result<RefreshToken, Refusal> {
        let refresh = self.seal.open(sealed).filter(|refresh: &RefreshToken| refresh.access.client == client);
        let refresh = refresh.ok_or_else(|| bad_grant("The refresh token has expired, or is not this client's."))?;
        match self.is_revoked(Token::new(&refresh.access.token)?).await? {
            true => Err(bad_grant("The access was revoked in Indico.")),
            false => Ok(refresh),
        }
    }
}

fn answers(verifier: &str, challenge: &str) -> bool {
    // The library panics at any other length.
    (43..=128).contains(&verifier.len())
        && PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(verifier.to_owned())).as_str()
            == challenge
}

fn bad_grant(why: &str) -> Refusal {
    Refusal::new("invalid_grant", why)
}

fn refusal_of(error: Error) -> Refusal {
    match error.code {
        _ if Application::is_refused_in(&error) => {
            let why = "Indico refuses this server's application. Its administrator must check that it is enabled, and \
                INDICO_OAUTH_CLIENT_ID and INDICO_OAUTH_CLIENT_SECRET.";
            Refusal::logged("server_error", why.to_owned())
        }
        Code::Auth => bad_grant("Indico refuses the code: it is used up, or from another sign-in."),
        _ => error.into(),
    }
}
