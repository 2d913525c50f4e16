use std::collections::BTreeSet;

use indico::registration::{self, Decision, Pending, Roll};

use crate::tools::prelude::*;

/// Indico writes a mail for each while the request waits.
const PER_REQUEST: usize = 50;

pub fn tool() -> Tool {
    let description = "Approve or reject pending registrations: one registration_id or many registration_ids, from \
        list_registrations. Indico emails each person. Those not pending are listed under skipped.";
    Tool::old_write("moderate_registration", Effects { repeatable: false, ..Effects::EDITS }, description, run)
        .routes(&[registration::MODERATE, registration::LIST])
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
    #[serde(default)]
    dry_run: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Approve,
    Reject,
}

#[derive(Default, Serialize)]
struct Moderated {
    dry_run: Option<bool>,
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

async fn run(call: Call, given: Parameters) -> Result<Moderated> {
    let roll = Roll::new(call.client(), given.event_id, given.form_id)?;
    let ids: BTreeSet<_> = match (given.registration_id, given.registration_ids) {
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
    let mut pending = Pending::read(roll).await?;
    let names = pending.names.clone();
    let (due, others): (Vec<_>, Vec<_>) = ids.into_iter().partition(|id| names.contains_key(id));
    let mut skipped = why_skipped(roll, &others, given.registration_id.is_some()).await?;
    let mut done = Vec::new();
    for batch in due.chunks(PER_REQUEST) {
        if !given.dry_run {
            call.client().progress(done.len() as u64, due.len() as u64, "Moderating");
            pending.decide(batch, &decision).await?;
        }
        for id in batch {
            let is_left = !given.dry_run && pending.names.contains_key(id);
            let row = Row {
                registration_id: *id,
                name: names.get(id).cloned(),
                reason: is_left.then(|| "Indico left it pending.".to_owned()),
            };
            if is_left { &mut skipped } else { &mut done }.push(row);
        }
    }
    if done.is_empty() {
        call.warn("Nobody was moderated; skipped says why.");
    }
    let report = Moderated { dry_run: given.dry_run.then_some(true), skipped, ..Moderated::default() };
    Ok(match given.action {
        Action::Approve => Moderated { approved: done, ..report },
        Action::Reject => Moderated { rejected: done, ..report },
    })
}

async fn why_skipped(roll: Roll<'_>, ids: &[RegistrationId], must_exist: bool) -> Result<Vec<Row>> {
    let mut everyone = if ids.is_empty() { Vec::new() } else { roll.list().await? };
    everyone.retain(|person| ids.contains(&person.id));
    roll.spell_out_names(&mut everyone, None).await?;
    let row = |id: &RegistrationId| {
        let (name, reason) = match everyone.iter().find(|person| person.id == *id) {
            Some(person) => (Some(person.name.clone()), format!("It is {}, not pending.", person.state)),
            None if must_exist => return Err(roll.missing(*id)),
            None => (None, "This form has no such registration.".to_owned()),
        };
        Ok(Row { registration_id: *id, name, reason: Some(reason) })
    };
    ids.iter().map(row).collect()
}
