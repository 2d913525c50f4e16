use std::collections::BTreeMap;

use indico::registration::{self, RegistrationForm};
use indico_model::registration::{RegistrationFilter, RegistrationState};

use crate::tools::common::registration_row::RegistrationRow;
use crate::tools::prelude::*;
use crate::workflows::registration::selection;

pub fn tool() -> Tool {
    let description = "List a form's registrations, filtered by state, name or any answer. active_count omits \
        the withdrawn and rejected. form_id comes from list_registration_forms.";
    Tool::read("list_registrations", description, run).lists(&["registrations"]).routes(&[registration::LIST])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    form_id: RegistrationFormId,
    #[serde(flatten)]
    filter: RegistrationFilter,
    /// Titles of fields whose answers to include.
    #[serde(default)]
    answers: Vec<String>,
}

#[derive(Serialize)]
struct Registrations {
    event_id: EventId,
    form_id: RegistrationFormId,
    /// Of all who match: those who were not rejected and did not withdraw.
    active_count: usize,
    by_state: BTreeMap<RegistrationState, usize>,
    registrations: Vec<RegistrationRow>,
}

async fn run(call: Call, Parameters { event_id, form_id, filter, answers }: Parameters) -> Result<Registrations> {
    let regform = RegistrationForm::new(call.client(), event_id, form_id)?;
    let people = selection::matching(call.client(), &regform, &filter, &answers).await?;
    let mut by_state = BTreeMap::new();
    for person in &people {
        *by_state.entry(person.state).or_default() += 1;
    }
    let active_count = people.iter().filter(|person| person.is_active()).count();
    Ok(Registrations {
        event_id,
        form_id,
        active_count,
        by_state,
        registrations: people.into_iter().map(Into::into).collect(),
    })
}
