//! Sending a user to Indico's sign-in, and redeeming the code that they come back with.

use indico_model::Result;
use serde::Deserialize;
use url::Url;

use crate::http::{Client, Route, Site, Verb};

const AUTHORIZE: &str = "oauth/authorize";
const REDEEM: Route = Route::new(Verb::ReadByPost, "oauth/token");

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
            ("client_id", &self.client_id),
            ("redirect_uri", &self.redirect),
            ("code", code),
            ("code_verifier", verifier),
        ];
        let fields = fields.into_iter().chain(self.secret.as_deref().map(|secret| ("client_secret", secret)));
        let fields: Vec<_> = fields.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let Granted { access_token } = client.anonymous().read(REDEEM.at(&[])).fields(fields).json().await?;
        Ok(access_token)
    }
}
