use std::collections::BTreeMap;

use indico::registration::{Roll, State};

use crate::tools::prelude::*;
use crate::workflows::registrations::{self, Filter, RegistrationRow};

pub fn tool() -> Tool {
    let description = "List a form's registrations, filtered by state, name or any answer. active_count omits \
        the withdrawn and rejected. form_id comes from list_registration_forms.";
    Tool::read("list_registrations", description, run).lists(&["registrations"]).routes(&[registrations::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    form_id: RegistrationFormId,
    #[serde(flatten)]
    filter: Filter,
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
    by_state: BTreeMap<State, usize>,
    registrations: Vec<RegistrationRow>,
}

async fn run(call: Call, Parameters { event_id, form_id, filter, answers }: Parameters) -> Result<Registrations> {
    let people = filter.apply(&call, Roll::new(call.client(), event_id, form_id)?, &answers).await?;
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
