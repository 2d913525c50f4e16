use indico::registration::RegistrationForm;
use indico::registration::checkin::{self, CheckinUpdate};
use indico_model::registration::RegistrationState;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Check a registrant in or out. registration_id comes from list_registrations.";
    let effects = Effects { undo: Undo::Except("The time of a check-in that was reset"), ..Effects::EDITS };
    Tool::write("set_checkin", effects, description, prepare).routes(&[checkin::SET])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    form_id: RegistrationFormId,
    registration_id: RegistrationId,
    checked_in: bool,
}

#[derive(Serialize)]
struct CheckedIn<'a> {
    registration_id: RegistrationId,
    name: &'a str,
    state: RegistrationState,
    /// Not in a preview.
    checked_in: Option<bool>,
}

async fn prepare(call: Call, given: Parameters) -> Result<CheckinUpdate> {
    let regform = RegistrationForm::new(call.client(), given.event_id, given.form_id)?;
    let edit = CheckinUpdate::prepare(regform, given.registration_id, given.checked_in).await?;
    if given.checked_in && edit.before.state != RegistrationState::Complete {
        call.warn(format!("This registration is {}, not complete.", edit.before.state));
    }
    if edit.before.checked_in && !given.checked_in {
        call.client().cannot_undo_part("The time of arrival is lost: an undo checks them in anew.");
    }
    Ok(edit)
}

impl Change for CheckinUpdate {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(result(self, None), self.changes()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        self.save(writer).await?;
        Ok(Receipt::changed(result(&self, Some(self.checked_in)), self.changes()))
    }
}

fn result(CheckinUpdate { before, .. }: &CheckinUpdate, checked_in: Option<bool>) -> CheckedIn<'_> {
    CheckedIn { registration_id: before.id, name: &before.name, state: before.state, checked_in }
}
