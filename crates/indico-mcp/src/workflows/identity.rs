//! Whose token is in use, and what it may do.

use indico::users::{self, Scopes, User};
use indico::{Client, Route};
use indico_model::{Result, if_allowed};
use serde::Serialize;

pub const ROUTES: Route = Route::group(&[users::WHO, users::PROBE_SCOPES, users::VERSION]);

#[derive(Default, Serialize)]
pub struct Identity {
    pub user: Option<User>,
    pub token_allows: Option<Scopes>,
    pub missing_scopes: Vec<&'static str>,
    pub indico_version: Option<String>,
    pub url: String,
}

impl Identity {
    pub async fn read(client: &Client) -> Result<Self> {
        let scopes = async {
            match client.token() {
                Some(_) => Scopes::probe(client).await.map(Some),
                None => Ok(None),
            }
        };
        let (user, scopes, version) = tokio::join!(users::who(client), scopes, users::version(client));
        let token_allows = scopes?;
        Ok(Self {
            user: if_allowed(user)?.flatten(),
            token_allows,
            missing_scopes: token_allows.map(Scopes::missing).unwrap_or_default(),
            // A site may keep its pages behind a sign-in while its API is open.
            indico_version: version.ok().flatten(),
            url: client.site().base().to_string(),
        })
    }
}
