//! A registration form in a result.

use indico::events::clocks;
use indico::registration::forms::FormSummary;
use indico_model::time::{LocalTime, Zone};

use crate::tools::prelude::*;

pub const FEATURE_TURNED_ON: &str = "The event's registration feature was off, and is now on.";
pub const PAYMENT_TURNED_ON: &str = "The event's payment feature was off, and is now on, with the site's terms of \
                                     payment. Those, and ways to pay, are set in the browser, under Payments.";

#[derive(Serialize)]
pub struct FormState {
    event_id: EventId,
    form_id: RegistrationFormId,
    title: String,
    url: String,
    open: Option<bool>,
    timezone: Zone,
    start: Option<LocalTime>,
    end: Option<LocalTime>,
}

impl FormState {
    pub async fn of(client: &Client, event_id: EventId, form: &FormSummary, zone: &Zone) -> Result<Self> {
        let zone = clocks::at_instants(client, zone, form.dates()).await?;
        Ok(Self {
            event_id,
            form_id: form.id,
            title: form.title.clone(),
            url: form.url(client, event_id),
            open: form.is_open,
            start: form.start_dt.map(|start| zone.local(start)),
            end: form.end_dt.map(|end| zone.local(end)),
            timezone: zone,
        })
    }
}
