use indico::registration::checkin::{self, CheckinUpdate};
use indico::registration::{self, RegistrationForm};
use indico_model::registration::RegistrationState;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description =
        "Check registrants in or out: one registration_id or many registration_ids, from list_registrations.";
    let effects = Effects { undo: Undo::Except("The time of a check-in that was reset"), ..Effects::EDITS };
    Tool::write("set_checkin", effects, description, prepare).routes(&[checkin::SET, registration::LIST])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    form_id: RegistrationFormId,
    registration_id: Option<RegistrationId>,
    registration_ids: Option<Vec<RegistrationId>>,
    checked_in: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    registration_id: RegistrationId,
    name: &'a str,
    state: RegistrationState,
    /// Not in a preview.
    checked_in: Option<bool>,
}

struct CheckingIn {
    updates: Vec<CheckinUpdate>,
    is_group: bool,
}

async fn prepare(call: Call, given: Parameters) -> Result<CheckingIn> {
    let regform = RegistrationForm::new(call.client(), given.event_id, given.form_id)?;
    let is_group = given.registration_id.is_none();
    let updates = match (given.registration_id, given.registration_ids) {
        (Some(id), None) => vec![CheckinUpdate::prepare(regform, id, given.checked_in).await?],
        (None, Some(ids)) if !ids.is_empty() => CheckinUpdate::prepare_each(regform, &ids, given.checked_in).await?,
        _ => return Err(Error::invalid_input("Give either registration_id or registration_ids.")),
    };
    for CheckinUpdate { before, .. } in &updates {
        if given.checked_in && before.state != RegistrationState::Complete {
            let which =
                if is_group { format!("The registration of {}", before.name) } else { "This registration".to_owned() };
            call.warn(format!("{which} is {}, not complete.", before.state));
        }
        if before.checked_in && !given.checked_in {
            call.client().cannot_undo_part("The time of arrival is lost: an undo checks them in anew.");
        }
    }
    Ok(CheckingIn { updates, is_group })
}

impl Change for CheckingIn {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(self.result(false), self.changes()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let writes: Vec<_> = self.updates.iter().map(|update| update.save(writer)).collect();
        writer.side_by_side("Changing check-ins", writes).await?;
        Ok(Receipt::changed(self.result(true), self.changes()))
    }
}

impl CheckingIn {
    fn changes(&self) -> Changes {
        self.updates.iter().map(CheckinUpdate::changes).find(|changes| !changes.is_empty()).unwrap_or_default()
    }

    /// Of a group, it lists those that change.
    fn result(&self, is_done: bool) -> serde_json::Value {
        let listed = self.updates.iter().filter(|update| !self.is_group || !update.changes().is_empty());
        let rows = Vec::from_iter(listed.map(|CheckinUpdate { before, checked_in, .. }| Row {
            registration_id: before.id,
            name: &before.name,
            state: before.state,
            checked_in: is_done.then_some(*checked_in),
        }));
        match self.is_group {
            true => json!({"updated": rows.len(), "unchanged": self.updates.len() - rows.len(), "registrations": rows}),
            false => json!(rows.first()),
        }
    }
}
