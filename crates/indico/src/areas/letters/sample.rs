//! One letter as it will arrive. Only Indico knows how it words a time or a list of talks.

use indico_model::Result;
use indico_model::text::Format;
use serde::Deserialize;

use super::batches::{BY_ABSTRACT, BY_PERSON, BY_TALK, Batch, Batches};
use crate::http::{Client, Route};

pub(super) const PREVIEW: Route = Route::group(&[BY_TALK.preview, BY_ABSTRACT.preview, BY_PERSON.preview]);

pub struct Sample {
    pub to: String,
    pub subject: String,
    /// Markdown.
    pub text: String,
}

impl Batches {
    /// The first of the letters, if there is any.
    pub async fn sample(&self, client: &Client) -> Result<Option<Sample>> {
        #[derive(Deserialize)]
        struct Filled {
            subject: String,
            body: String,
        }

        let Some(Batch { route, body, addresses }) = &self.first else { return Ok(None) };
        let Filled { subject, body } = client.read(route.at(&[&self.event])).body(body.clone()).json().await?;
        let inside = body.split_once("<body>").and_then(|(_, rest)| rest.rsplit_once("</body>"));
        let text = Format::Html.read(inside.map_or(body.as_str(), |(inside, _)| inside).trim());
        Ok(Some(Sample { to: addresses.concat(), subject: subject.trim().to_owned(), text }))
    }
}
