//! Creation forms that one call fills many times.

use indico_model::Result;
use tokio::sync::OnceCell;

use crate::form::{Fields, Form};
use crate::http::{Client, Target, WebSession};

/// Only a loaded form has the fields that a site or its plugins add. A long agenda loads each kind once.
#[derive(Default)]
pub struct CreationForms {
    pub(crate) contribution: CreationForm,
    pub(crate) unscheduled: CreationForm,
    /// The web session in which that one is sent.
    pub(super) without_list: OnceCell<Option<WebSession>>,
    pub(crate) block: CreationForm,
    pub(crate) subcontribution: CreationForm,
}

#[derive(Default)]
pub(crate) struct CreationForm(OnceCell<Fields>);

impl CreationForm {
    /// The fields as they were first loaded, from `source` if that is now.
    pub async fn fields(&self, client: &Client, source: Target) -> Result<&Fields> {
        self.0.get_or_try_init(async || Ok(Fields::clone(&*Form::load(client, source).await?))).await
    }
}
