//! The parameters that select registrants.

use indico::registration::{Registration, RegistrationForm};
use indico_model::registration::RegistrationFilter;

use crate::tools::prelude::*;
use crate::workflows::registration::selection::select;

// Tools flatten it into their parameters. All that is given must hold.
#[derive(Deserialize, JsonSchema)]
pub struct Selection {
    /// From list_registrations.
    registration_ids: Option<Vec<RegistrationId>>,
    #[serde(flatten)]
    filter: RegistrationFilter,
    /// Only those who have this tag.
    tag: Option<String>,
    /// Needed to mean all registrants.
    #[serde(default)]
    everyone: bool,
}

impl Selection {
    pub async fn people(&self, client: &Client, regform: &RegistrationForm) -> Result<Vec<Registration>> {
        match self.registration_ids.as_deref() {
            Some([]) => Err(Error::invalid_input("registration_ids is empty, which selects nobody.")),
            None if !self.everyone && self.filter.is_empty() && self.tag.is_none() => Err(Error::invalid_input(
                "Nobody is selected. Give registration_ids, state, checked_in, query, where or tag; or everyone: true.",
            )),
            ids => select(client, regform, ids, &self.filter, self.tag.as_deref()).await,
        }
    }
}
