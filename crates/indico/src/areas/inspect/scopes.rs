//! What a token's scopes allow. Indico does not list them, so each is tried with a request that changes nothing.

use indico_model::Result;
use indico_model::ids::{CategoryId, EventId};

use crate::http::{Client, EXPORT_SCOPE, READ_SCOPE, Route, Verb, WRITE_SCOPE};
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

    /// Named as on Indico's token page.
    pub fn to_tick(may_write: bool) -> [&'static str; 2] {
        [EXPORT_SCOPE, if may_write { WRITE_SCOPE } else { READ_SCOPE }]
    }

    pub fn missing(self, may_write: bool) -> Vec<&'static str> {
        let has = [self.exports, if may_write { self.writing } else { self.reading }];
        Self::to_tick(may_write).into_iter().zip(has).filter(|(_, has)| !has).map(|(name, _)| name).collect()
    }
}
