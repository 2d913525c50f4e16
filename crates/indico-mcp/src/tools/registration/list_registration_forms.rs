use indico::events::{self, clocks};
use indico::registration::forms::{self, FormSummary};
use indico_model::if_allowed;
use indico_model::time::{LocalTime, Zone};

use super::timezone::zone_of;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "List an event's registration forms with their counts. Gives form_id.";
    Tool::read("list_registration_forms", description, run).lists(&["forms"]).routes(&[
        forms::LIST,
        forms::OCCUPANCY,
        events::READ,
        clocks::ASK,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
}

#[derive(Serialize)]
struct Forms {
    event_id: EventId,
    timezone: Zone,
    forms: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    form_id: RegistrationFormId,
    title: String,
    is_open: Option<bool>,
    start: Option<LocalTime>,
    end: Option<LocalTime>,
    registration_count: Option<u64>,
    /// Without those who were rejected or withdrew.
    active_count: Option<u64>,
    capacity: Option<u64>,
    checked_in_count: Option<u64>,
    url: String,
}

async fn run(call: Call, Parameters { event_id }: Parameters) -> Result<Forms> {
    let client = call.client();
    client.require_token()?;
    let (zone, forms, occupancy) =
        tokio::join!(zone_of(client, event_id), forms::list(client, event_id), forms::occupancy(client, event_id));
    let (timezone, forms, occupancy) = (zone?, forms?, if_allowed(occupancy)?.unwrap_or_default());
    let dates: Vec<_> = forms.iter().flat_map(FormSummary::dates).collect();
    let timezone = clocks::at_instants(client, &timezone, dates).await?;
    if forms.iter().any(|form| form.registration_count.is_none()) {
        call.warn(
            "Counts and dates are left out: Indico shows them only to those who manage registration or check-in.",
        );
    }
    let row = |form: FormSummary| Row {
        url: form.url(client, event_id),
        form_id: form.id,
        title: form.title,
        is_open: form.is_open,
        start: form.start_dt.map(|start| timezone.local(start)),
        end: form.end_dt.map(|end| timezone.local(end)),
        registration_count: form.registration_count,
        active_count: occupancy.get(&form.id).map(|places| places.taken),
        capacity: occupancy.get(&form.id).and_then(|places| places.capacity),
        checked_in_count: form.checked_in_count,
    };
    Ok(Forms { event_id, forms: forms.into_iter().map(row).collect(), timezone })
}
