use indico::Changes;
use indico::events::features::{self, Feature};
use indico::events::{self, Event};
use indico::participants;
use indico::registration::Roll;
use indico::time::{LocalTime, Timestamp};
use serde_json::json;

use crate::operations::participants::FormState;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Open or close a registration form now, or set when it opens and closes. Sends no mail.";
    Tool::new("set_registration_open", Effect::Update, description, run).routes(&[
        events::READ,
        features::ENABLE,
        participants::OPEN,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_registration_forms.
    form_id: RegistrationFormId,
    /// false closes it now.
    #[serde(default = "yes")]
    open: bool,
    /// When it opens, local to the event: 2026-10-05T14:30. Now by default.
    start: Option<LocalTime>,
    /// When it closes.
    end: Option<LocalTime>,
}

#[derive(Serialize)]
struct Updated {
    #[serde(flatten)]
    form: FormState,
    changed: Changes,
}

async fn run(call: Call, Parameters { event_id, form_id, open, start, end }: Parameters) -> Result<Updated> {
    let is_scheduled = start.or(end).is_some();
    if is_scheduled && !open {
        return Err(Error::invalid_input("open: false closes the form now. To close it later, give only end."));
    }
    let (client, now) = (call.client(), Timestamp::now());
    let (roll, Event { zone, .. }) = (Roll::new(client, event_id, form_id)?, Event::read(client, event_id).await?);
    let opens = start.map(|start| zone.instant(start)).transpose()?;
    if end.map(|end| zone.instant(end)).transpose()?.is_some_and(|closes| closes <= opens.unwrap_or(now).max(now)) {
        return Err(Error::invalid_input("end must be after start, and in the future."));
    }
    if open && Feature::Registration.enable(client, event_id).await? {
        call.warn("The event's registration feature was off, and is now on.");
    }
    let before = participants::read_form(roll).await?;
    let state = |form: &_| FormState::new(client, event_id, form, &zone);
    let was = json!(state(&before));
    let after = match (is_scheduled, before.start_dt) {
        (false, _) => participants::set_open(roll, before, open).await?,
        (true, Some(_)) => participants::schedule(roll, start, end).await?,
        (true, None) => participants::schedule(roll, start.or(Some(zone.local(now))), end).await?,
    };
    Ok(Updated { changed: Changes::between(&was, &json!(state(&after))), form: state(&after) })
}
