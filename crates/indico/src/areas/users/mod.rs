//! Who the caller is, and what their token may do.

use indico_model::Result;
use indico_model::ids::{CategoryId, EventId, UserId};
pub mod affiliations;
pub mod principals;

use serde::{Deserialize, Serialize};

use crate::http::{Client, Route, Verb};
use crate::{categories, events};

pub const WHO: Route = Route::get("api/user/");
pub const PROBE_SCOPES: Route = Route::group(&[events::READ, categories::READ, RENDER_MARKDOWN]);
/// Any page would do, as all have the version in their footer; this one is light.
pub const VERSION: Route = Route::get("search/");
const RENDER_MARKDOWN: Route = Route::new(Verb::ReadByPost, "api/render-markdown");

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct User {
    #[serde(alias = "id")]
    pub user_id: UserId,
    pub first_name: String,
    pub last_name: String,
    pub email: String,
    pub admin: bool,
}

/// `None` when anonymous.
pub async fn who(client: &Client) -> Result<Option<User>> {
    client.read(WHO.at(&[])).json().await
}

/// What a token's scopes allow. Indico does not list them, so each is tried with a request that changes nothing.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Scopes {
    pub exports: bool,
    pub reading: bool,
    pub writing: bool,
}

impl Scopes {
    pub async fn probe(client: &Client) -> Result<Self> {
        let (exports, reading, writing) = tokio::try_join!(
            client.read(events::READ.at(&[&EventId(i32::MAX.cast_unsigned())])).within_scope(),
            client.read(categories::READ.at(&[&CategoryId(0)])).within_scope(),
            client.read(RENDER_MARKDOWN.at(&[])).field("source", "").within_scope(),
        )?;
        Ok(Self { exports, reading, writing })
    }

    /// The scopes to add, named as on Indico's token page.
    pub fn missing(self) -> Vec<&'static str> {
        let scopes = [(self.exports, crate::http::EXPORT_SCOPE), (self.writing, crate::http::WRITE_SCOPE)];
        scopes.into_iter().filter(|(has, _)| !has).map(|(_, name)| name).collect()
    }
}

/// Indico's release, such as `3.3.14`, unless the site's theme hides it.
pub async fn version(client: &Client) -> Result<Option<String>> {
    let page = client.as_visitor().read(VERSION.at(&[])).page().await?;
    let version = page.split_once("<span class=\"version\">").and_then(|(_, rest)| rest.split('<').next());
    Ok(version.map(|version| version.trim().trim_start_matches('v').to_owned()))
}
