use indico::registration::{self, Roll, State};
use indico_model::Changes;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Check a registrant in, or undo that. registration_id comes from list_registrations.";
    Tool::old_write("set_checkin", Effects::EDITS, description, run).routes(&[registration::CHECK_IN])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    form_id: RegistrationFormId,
    registration_id: RegistrationId,
    checked_in: bool,
}

#[derive(Serialize)]
struct CheckedIn {
    registration_id: RegistrationId,
    name: String,
    state: State,
    checked_in: bool,
    changed: Changes,
}

async fn run(
    call: Call,
    Parameters { event_id, form_id, registration_id, checked_in }: Parameters,
) -> Result<CheckedIn> {
    let before =
        registration::set_checked_in(Roll::new(call.client(), event_id, form_id)?, registration_id, checked_in).await?;
    if checked_in && before.state != State::Complete {
        call.warn(format!("This registration is {}, not complete.", before.state));
    }
    let mut changed = Changes::default();
    changed.note("checked_in", before.checked_in, checked_in);
    Ok(CheckedIn { registration_id, name: before.name, state: before.state, checked_in, changed })
}
