use std::collections::BTreeMap;

use indico::registration::{self, Registration, RegistrationForm};
use indico_model::Price;
use indico_model::registration::{RegistrationFilter, RegistrationState};
use indico_model::text::shorten;
use serde_json::{Map, Value};

use crate::tools::common::registration_row::RegistrationRow;
use crate::tools::prelude::*;
use crate::workflows::registration::selection;
use crate::workflows::registration::tally::{self, Count};

/// Free text has as many answers as people.
const MOST_TALLIED: usize = 100;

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
    /// Titles of fields whose answers to count among the active, in place of rows.
    #[serde(default)]
    tally: Vec<String>,
}

#[derive(Serialize)]
struct Registrations {
    event_id: EventId,
    form_id: RegistrationFormId,
    /// Of all who match: those who were not rejected and did not withdraw.
    active_count: usize,
    by_state: BTreeMap<RegistrationState, usize>,
    /// These and the tallies leave out the rejected and withdrawn, unless `state` asks for them. No list of Indico's has
    /// the amounts that came in.
    prices_of_paid: Vec<Price>,
    prices_of_unpaid: Vec<Price>,
    /// By field and answer, as is `guests`.
    tallies: Map<String, Value>,
    guests: Map<String, Value>,
    registrations: Option<Vec<RegistrationRow>>,
}

async fn run(
    call: Call,
    Parameters { event_id, form_id, filter, answers, tally }: Parameters,
) -> Result<Registrations> {
    let regform = RegistrationForm::new(call.client(), event_id, form_id)?;
    let titles = [tally.as_slice(), answers.as_slice()].concat();
    let people = selection::matching(call.client(), &regform, &filter, &titles).await?;
    let mut by_state = BTreeMap::new();
    for person in &people {
        *by_state.entry(person.state).or_default() += 1;
    }
    let counted: Vec<&Registration> = people.iter().filter(|it| it.is_active() || !filter.state.is_empty()).collect();
    let (mut tallies, mut guests) = (Map::new(), Map::new());
    for (place, answer) in counted.iter().take(1).flat_map(|first| first.answers.iter().take(tally.len())).enumerate() {
        let counts = tally::count(counted.iter().filter_map(|person| person.answers.get(place)));
        let brought = counts.iter().filter(|count| count.guests > 0).map(|count| (&count.answer, count.guests));
        guests.insert(answer.field.clone(), brought.collect());
        tallies.insert(answer.field.clone(), by_answer(&counts));
    }
    let sum = |is_paid| tally::sums(counted.iter().copied().filter(|person| person.is_paid == is_paid));
    let (prices_of_paid, prices_of_unpaid) = (sum(true), sum(false));
    Ok(Registrations {
        event_id,
        form_id,
        active_count: people.iter().filter(|person| person.is_active()).count(),
        by_state,
        prices_of_paid,
        prices_of_unpaid,
        tallies,
        guests,
        registrations: (tally.is_empty() || !answers.is_empty()).then(|| people.into_iter().map(Into::into).collect()),
    })
}

fn by_answer(counts: &[Count]) -> Value {
    let mut shown = Map::new();
    for (place, Count { answer, people, .. }) in counts.iter().enumerate() {
        let answer = match answer.as_str() {
            "" => "(no answer)".to_owned(),
            _ if place >= MOST_TALLIED => "(other answers)".to_owned(),
            answer => shorten(answer, 200),
        };
        let sum = shown.entry(answer).or_insert(Value::Null);
        *sum = json!(sum.as_u64().unwrap_or_default() + people);
    }
    shown.into()
}
