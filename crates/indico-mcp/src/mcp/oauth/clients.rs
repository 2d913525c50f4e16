//! Who a client is. Its id is its own registration, sealed, or the address of a document that describes it.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use indico_model::text::shorten;
use oauth2::CsrfToken;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::redirects::LONGEST_ADDRESS;
use super::seal::Sealed;
use super::tokens::GRANT_TYPES;
use super::wire::{Fields, Refusal, as_json, is_same_secret};
use super::{Provider, documents};
use crate::mcp::credentials::authorization;
use crate::runtime::settings::REDIRECT_HOSTS;

const PUBLIC: &str = "none";
pub const AUTH_METHODS: [&str; 3] = [PUBLIC, "client_secret_post", "client_secret_basic"];
/// Of all its redirects together, as the id that holds them travels in an address.
const LARGEST_REGISTRATION: usize = 2000;
const LONGEST_NAME: usize = 80;

#[derive(Serialize, Deserialize)]
pub struct Client {
    /// What its codes and tokens are bound to.
    pub key: String,
    pub name: String,
    pub redirects: Vec<String>,
    secret: Option<String>,
}

impl Sealed for Client {
    const PURPOSE: &str = "client";
    const LIFETIME: Option<Duration> = None;
}

/// What a client says of itself.
#[derive(Deserialize)]
struct Description {
    client_id: Option<String>,
    client_name: Option<String>,
    redirect_uris: Vec<String>,
    token_endpoint_auth_method: Option<String>,
}

impl Description {
    fn parse(json: &[u8]) -> Result<Self, Refusal> {
        serde_json::from_slice(json).map_err(|_| {
            Refusal::new("invalid_client_metadata", "A client describes itself in JSON, with a list of redirect_uris.")
        })
    }

    fn into_client(self, key: String, secret: Option<String>) -> Client {
        // These would turn the text around the name, or hide some of it.
        let is_unseen = |c: char| {
            c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        };
        let name = shorten(self.client_name.unwrap_or_default().replace(is_unseen, " ").trim(), LONGEST_NAME);
        Client { key, name, redirects: self.redirect_uris, secret }
    }
}

/// RFC 7591. Clients name the callbacks of all their editions at once, so those that are not listed are left out.
pub async fn register(State(provider): State<Arc<Provider>>, body: Bytes) -> Result<Response, Refusal> {
    let mut description = Description::parse(&body)?;
    description.redirect_uris.retain(|redirect| provider.redirects.allow(redirect));
    if description.redirect_uris.is_empty() {
        return Err(not_listed("invalid_redirect_uri"));
    }
    if description.redirect_uris.iter().map(String::len).sum::<usize>() > LARGEST_REGISTRATION {
        return Err(Refusal::new("invalid_client_metadata", "There are too many redirect_uris."));
    }
    let wanted = description.token_endpoint_auth_method.as_deref();
    let method = AUTH_METHODS.into_iter().find(|method| Some(*method) == wanted).unwrap_or(PUBLIC);
    let secret = (method != PUBLIC).then(|| CsrfToken::new_random_len(32).into_secret());
    let client = description.into_client(CsrfToken::new_random().into_secret(), secret);
    let mut registered = json!({
        "client_id": provider.seal.close(&client)?,
        "client_id_issued_at": jiff::Timestamp::now().as_second(),
        "client_name": client.name,
        "redirect_uris": client.redirects,
        "token_endpoint_auth_method": method,
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
    });
    if let (Some(secret), Value::Object(fields)) = (client.secret, &mut registered) {
        fields.extend([("client_secret".to_owned(), json!(secret)), ("client_secret_expires_at".to_owned(), json!(0))]);
    }
    Ok((StatusCode::CREATED, as_json(registered)).into_response())
}

impl Provider {
    pub(super) async fn client(&self, id: &str) -> Result<Client, Refusal> {
        if !self.has_document(id)? {
            return self.registered(id);
        }
        let description = Description::parse(&documents::fetch(id).await?)?;
        if description.client_id.as_deref() != Some(id) {
            return Err(Refusal::new("invalid_client", "The document at the client's address is another client's."));
        }
        Ok(description.into_client(id.to_owned(), None))
    }

    /// Gives the key of the client that sent a form, once it has shown its secret if it has one.
    pub(super) fn authenticate(&self, headers: &HeaderMap, form: &Fields) -> Result<String, Refusal> {
        let basic =
            authorization(headers, "basic").and_then(|pair| String::from_utf8(BASE64_STANDARD.decode(pair).ok()?).ok());
        let (id, offered) = match basic.as_deref().and_then(|pair| pair.rsplit_once(':')) {
            Some(pair) => pair,
            None => (form.require("client_id")?, form.get("client_secret").unwrap_or_default()),
        };
        if self.has_document(id)? {
            return Ok(id.to_owned());
        }
        match self.registered(id)? {
            Client { secret: Some(secret), .. } if !is_same_secret(&secret, offered) => {
                Err(Refusal::new("invalid_client", "The client's secret is missing or wrong."))
            }
            client => Ok(client.key),
        }
    }

    fn has_document(&self, id: &str) -> Result<bool, Refusal> {
        match id.contains("://") {
            true if !self.redirects.may_fetch(id) => Err(not_listed("invalid_client")),
            is_address => Ok(is_address),
        }
    }

    /// The list is read again, so that taking a host off it ends its clients' sign-ins.
    fn registered(&self, id: &str) -> Result<Client, Refusal> {
        let unknown = "This server does not know the client. Remove the server in the client, and add it again.";
        let client: Client = self.seal.open(id).ok_or_else(|| Refusal::new("invalid_client", unknown))?;
        let is_listed = client.redirects.iter().any(|redirect| self.redirects.allow(redirect));
        if is_listed { Ok(client) } else { Err(not_listed("invalid_client")) }
    }
}

pub fn not_listed(code: &'static str) -> Refusal {
    let why = format!(
        "This server does not allow the client's address. It must have no user name or fragment, at most \
         {LONGEST_ADDRESS} characters, and a host that the server's administrator has put in {REDIRECT_HOSTS}."
    );
    Refusal::new(code, why)
}
