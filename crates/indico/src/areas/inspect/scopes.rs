//! What a token's scopes allow. Indico does not list them, so each is tried with a request that changes nothing.

use indico_model::Result;
use indico_model::ids::{CategoryId, EventId};

use crate::http::{Client, EXPORT_SCOPE, Route, Verb, WRITE_SCOPE};
use crate::{categories, events};

const RENDER_MARKDOWN: Route = Route::new(Verb::ReadByPost, "api/render-markdown");
pub const PROBE_SCOPES: Route = Route::group(&[events::READ, categories::READ, RENDER_MARKDOWN]);

#[derive(Debug, Clone, Copy)]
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
        let scopes = [(self.exports, EXPORT_SCOPE), (self.writing, WRITE_SCOPE)];
        scopes.into_iter().filter(|(has, _)| !has).map(|(_, name)| name).collect()
    }
}
