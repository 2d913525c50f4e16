//! Sending a user to Indico's sign-in, redeeming the code that they come back with, and the end of their token.

use indico_model::{Cause, Code, Error, Result};
use serde::Deserialize;
use url::Url;

use crate::http::{Client, Request, Route, Site, Verb};
use crate::users;

const AUTHORIZE: &str = "oauth/authorize";
const REDEEM: Route = Route::new(Verb::ReadByPost, "oauth/token");
/// It may be repeated like a read.
const REVOKE: Route = Route::new(Verb::ReadByPost, "oauth/revoke");

/// One that an administrator has registered in Indico.
pub struct Application {
    pub client_id: String,
    /// A program on the user's own machine has none.
    pub secret: Option<String>,
    /// Its scheme, host and port must be those of a registered one.
    pub redirect: String,
}

impl Application {
    /// `challenge` is PKCE's, made with S256. Indico's exports refuse the two "everything" scopes.
    pub fn sign_in_page(&self, site: &Site, may_write: bool, state: &str, challenge: &str) -> Url {
        let scope = if may_write { "read:legacy_api full:everything" } else { "read:legacy_api read:everything" };
        let mut page = site.base().clone();
        page.set_path(&format!("{}{AUTHORIZE}", site.base().path()));
        page.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", &self.redirect),
            ("scope", scope),
            ("state", state),
            ("code_challenge", challenge),
            ("code_challenge_method", "S256"),
        ]);
        page
    }

    /// Gives the user's token. Indico checks the verifier, and takes a code only once.
    pub async fn redeem(&self, client: &Client, code: &str, verifier: &str) -> Result<String> {
        #[derive(Deserialize)]
        struct Granted {
            access_token: String,
        }
        let fields = [
            ("grant_type", "authorization_code"),
            ("redirect_uri", &self.redirect),
            ("code", code),
            ("code_verifier", verifier),
        ];
        let Granted { access_token } = self.request(&client.anonymous(), REDEEM, &fields).json().await?;
        Ok(access_token)
    }

    /// Needs the secret.
    pub async fn revoke(&self, client: &Client, token: &str) -> Result<()> {
        self.request(&client.anonymous(), REVOKE, &[("token", token)]).done().await
    }

    /// Whether it was the application that Indico turned down, and not the user's code.
    pub fn is_refused_in(error: &Error) -> bool {
        error.causes.contains(&Cause::ApplicationRefused)
    }

    fn request<'a>(&self, client: &'a Client, route: Route, fields: &[(&str, &str)]) -> Request<'a> {
        let secret = self.secret.as_deref().map(|secret| ("client_secret", secret));
        let fields = fields.iter().copied().chain([("client_id", self.client_id.as_str())]).chain(secret);
        client.read(route.at(&[])).fields(fields.map(|(name, value)| (name.to_owned(), value.to_owned())))
    }
}

/// Asks with the token itself. Introspection would not tell a disabled application from a wrong secret.
pub async fn is_revoked(client: &Client) -> Result<bool> {
    match users::who(client).await {
        Ok(Some(_)) => Ok(false),
        Ok(None) => Err(Error::unavailable("Indico did not get the token, so a gateway may be taking it out.")),
        Err(error) if error.code == Code::Auth => Ok(true),
        Err(error) => Err(error),
    }
}
