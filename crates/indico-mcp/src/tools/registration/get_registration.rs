use indico::events::{self, clocks};
use indico::registration::{self, RegistrationForm};
use indico_model::time::{LocalTime, Zone};

use super::timezone::zone_of;
use crate::tools::common::registration_row::RegistrationRow;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Read one registration with all its answers. registration_id comes from list_registrations.";
    Tool::read("get_registration", description, run).routes(&[registration::READ, events::READ, clocks::ASK])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    form_id: RegistrationFormId,
    registration_id: RegistrationId,
}

#[derive(Serialize)]
struct Registration {
    event_id: EventId,
    form_id: RegistrationFormId,
    #[serde(flatten)]
    row: RegistrationRow,
    registered_at: Option<LocalTime>,
    checked_in_at: Option<LocalTime>,
    timezone: Zone,
    url: String,
}

async fn run(call: Call, Parameters { event_id, form_id, registration_id }: Parameters) -> Result<Registration> {
    let regform = RegistrationForm::new(call.client(), event_id, form_id)?;
    let ((registration, details), timezone) =
        tokio::try_join!(regform.read(registration_id), zone_of(call.client(), event_id))?;
    let times = details.registration_date.into_iter().chain(details.checked_in_dt);
    let timezone = clocks::at_instants(call.client(), &timezone, times).await?;
    Ok(Registration {
        event_id,
        form_id,
        row: registration.into(),
        registered_at: details.registration_date.map(|time| timezone.local(time)),
        checked_in_at: details.checked_in_dt.map(|time| timezone.local(time)),
        timezone,
        url: regform.url_of(registration_id),
    })
}
