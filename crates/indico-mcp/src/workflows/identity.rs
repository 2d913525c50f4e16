//! Whose token is in use, and what it may do.

use indico::inspect::{self, Scopes};
use indico::users::{self, User};
use indico::{Client, Route};
use indico_model::{Result, if_allowed};

pub const ROUTES: Route = Route::group(&[users::WHO, inspect::PROBE_SCOPES, inspect::VERSION]);

#[derive(Default)]
pub struct Identity {
    pub user: Option<User>,
    /// `None` without a token.
    pub scopes: Option<Scopes>,
    pub indico_version: Option<String>,
}

impl Identity {
    pub async fn read(client: &Client) -> Result<Self> {
        let scopes = async {
            match client.token() {
                Some(_) => Scopes::probe(client).await.map(Some),
                None => Ok(None),
            }
        };
        let (user, scopes, version) = tokio::join!(users::who(client), scopes, inspect::version(client));
        Ok(Self {
            scopes: scopes?,
            user: if_allowed(user)?.flatten(),
            // A site may keep its pages behind a sign-in while its API is open.
            indico_version: version.ok().flatten(),
        })
    }

    pub fn user_shown(&self) -> Option<String> {
        self.user.as_ref().map(|user| format!("{} {} <{}>", user.first_name, user.last_name, user.email))
    }

    pub fn missing_scopes(&self, may_write: bool) -> Vec<&'static str> {
        self.scopes.map(|scopes| scopes.missing(may_write)).unwrap_or_default()
    }
}
