//! Creation forms that one call fills many times.

use tokio::sync::OnceCell;

use crate::Result;
use crate::form::{Fields, Form};
use crate::http::{Client, Target};

/// Only a loaded form has the fields that a site or its plugins add. A long agenda loads each kind once.
#[derive(Default)]
pub struct Blanks {
    pub(crate) talk: Blank,
    pub(crate) block: Blank,
    pub(crate) subcontribution: Blank,
}

#[derive(Default)]
pub(crate) struct Blank(OnceCell<Fields>);

impl Blank {
    /// The fields as they were first loaded, from `source` if that is now.
    pub async fn fields(&self, client: &Client, source: Target) -> Result<&Fields> {
        self.0.get_or_try_init(async || Ok(Fields::clone(&*Form::load(client, source).await?))).await
    }
}
