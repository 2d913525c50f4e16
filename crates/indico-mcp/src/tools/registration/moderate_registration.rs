use indico::registration::moderation::{self, Decision};
use indico::registration::{self, RegistrationForm};
use indico_model::registration::RegistrationState;

use crate::tools::prelude::*;
use crate::workflows::registration::moderation::Moderation;

const NOBODY: &str = "Nobody is moderated; skipped says why.";

pub fn tool() -> Tool {
    let description = "Approve or reject pending registrations: one registration_id or many registration_ids, from \
        list_registrations. Indico emails each person. Those not pending are listed under skipped.";
    let effects = Effects { mails: Mails::Always, undo: Undo::BUT_MAIL, ..Effects::EDITS };
    Tool::write("moderate_registration", effects, description, prepare)
        .routes(&[moderation::MODERATE, registration::LIST])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    form_id: RegistrationFormId,
    registration_id: Option<RegistrationId>,
    registration_ids: Option<Vec<RegistrationId>>,
    action: Action,
    /// For a rejection.
    reason: Option<String>,
    /// Put the reason into the email.
    #[serde(default)]
    send_reason: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Approve,
    Reject,
}

#[derive(Default, Serialize)]
struct Moderated {
    approved: Vec<Row>,
    rejected: Vec<Row>,
    skipped: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    registration_id: RegistrationId,
    name: Option<String>,
    reason: Option<String>,
}

async fn prepare(call: Call, given: Parameters) -> Result<Moderation> {
    let regform = RegistrationForm::new(call.client(), given.event_id, given.form_id)?;
    let ids = match (given.registration_id, given.registration_ids) {
        (Some(id), None) => [id].into(),
        (None, Some(ids)) if !ids.is_empty() => ids.into_iter().collect(),
        _ => return Err(Error::invalid_input("Give either registration_id or registration_ids.")),
    };
    let decision = match (given.action, given.reason.unwrap_or_default()) {
        (Action::Reject, reason) => Decision::Reject { reason, send_reason: given.send_reason },
        (Action::Approve, reason) => {
            if !reason.trim().is_empty() {
                call.warn("Indico takes a reason only with a rejection, so it was not used.");
            }
            Decision::Approve
        }
    };
    let moderation = Moderation::prepare(&regform, ids, decision).await?;
    call.warn(if moderation.due.is_empty() { NOBODY } else { "Indico mails everyone who is approved or rejected." });
    if !moderation.due.is_empty() {
        call.client().cannot_undo_part("The mail with the decision cannot be called back.");
    }
    match moderation.skipped.first() {
        Some((id, None)) if given.registration_id.is_some() => Err(regform.missing(*id)),
        _ => Ok(moderation),
    }
}

impl Change for Moderation {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(result(self), changes(self)))
    }

    async fn apply(mut self, writer: &Writer) -> Result<Receipt> {
        self.decide(writer).await?;
        writer.warn_of(self.due.is_empty().then_some(NOBODY));
        Ok(Receipt::changed(result(&self), changes(&self)))
    }
}

fn result(Moderation { decision, due, skipped, .. }: &Moderation) -> Moderated {
    let decided = due.iter().map(|(id, name)| Row { registration_id: *id, name: Some(name.clone()), reason: None });
    let skipped = skipped.iter().cloned().map(|(registration_id, found)| {
        let (name, state) = found.unzip();
        let reason = match state {
            Some(RegistrationState::Pending) => "Indico left it pending.".to_owned(),
            Some(state) => format!("It is {state}, not pending."),
            None => "This form has no such registration.".to_owned(),
        };
        Row { registration_id, name, reason: Some(reason) }
    });
    let result = Moderated { skipped: skipped.collect(), ..Moderated::default() };
    match decision {
        Decision::Approve => Moderated { approved: decided.collect(), ..result },
        Decision::Reject { .. } => Moderated { rejected: decided.collect(), ..result },
    }
}

fn changes(Moderation { decision, due, .. }: &Moderation) -> Changes {
    let mut changes = Changes::default();
    match decision {
        _ if due.is_empty() => {}
        Decision::Approve => changes.note("state", "pending", "complete, or unpaid if there is something to pay"),
        Decision::Reject { reason, .. } => {
            changes.note("state", "pending", "rejected");
            changes.merge(Changes::creating(json!({"reason": reason.trim()})));
        }
    }
    changes
}
