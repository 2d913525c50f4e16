//! Approving the pending registrants of one institute.

use serde_json::{Value, json};

use super::conference::big;
use super::{items, same};
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

const PENDING: u8 = 2;

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("Approve one institute's 10 pending of 400", |trial| checked(trial, big(trial), 10, approve))
            .plain_route(|trial| checked(trial, big(trial), 10, approve_plainly))
            .targets(&[Calls(2), ResultKilobytes(5), SpeedUp(2.0)]),
        Job::new("Approve one institute's 100 pending of 4,000", |trial| {
            let form = trial.shared_fixture("registrations", json!({"count": 4000, "pending": 800}));
            checked(trial, &form, 100, approve)
        }),
    ]
}

fn institute<'a>(trial: &Trial<'a>) -> &'a Value {
    &big(trial)["prague_institute"]
}

/// Checks that the job approves the institute's registrants and nobody else, then makes them pending again.
fn checked(trial: &mut Trial, form: &Value, expected: usize, job: fn(&mut Trial, &Value) -> Result) -> Result {
    let table = "event_registration.registrations";
    let pending =
        format!("select id from {table} where registration_form_id = {} and state = {PENDING}", form["form_id"]);
    let before: Vec<_> = trial.lab.sql(&pending).iter().map(|row| row["id"].to_string()).collect();
    let outcome = job(trial, form);
    let approved = trial.lab.sql(&format!(
        "update {table} set state = {PENDING} where id in ({}) and state != {PENDING}
         returning exists (select from event_registration.registration_data
                           where registration_id = id and coalesce(data->'text', data) = '{}') as from_institute",
        before.join(","),
        institute(trial)
    ));
    outcome?;
    same("approved", approved, vec![json!({"from_institute": true}); expected])
}

fn approve(trial: &mut Trial, form: &Value) -> Result {
    let (event_id, form_id) = (&form["event_id"], &form["form_id"]);
    let filter = [json!({"field": "Affiliation", "equals": institute(trial)})];
    let question = json!({"event_id": event_id, "form_id": form_id, "state": "pending", "where": filter, "limit": 500});
    let found = trial.list("list_registrations", "registrations", question)?;
    let ids: Vec<_> = found.iter().map(|registration| &registration["registration_id"]).collect();
    let decision = json!({"event_id": event_id, "form_id": form_id, "registration_ids": ids, "action": "approve"});
    trial.call("moderate_registration", decision).map(drop)
}

fn approve_plainly(trial: &mut Trial, form: &Value) -> Result {
    let (event_id, form_id) = (&form["event_id"], &form["form_id"]);
    let list = format!("/api/checkin/event/{event_id}/forms/{form_id}/registrations/");
    let everyone = trial.plain(&list, None)?;
    for pending in items(&everyone).filter(|row| row["state"] == "pending") {
        let id = &pending["id"];
        if trial.plain(&format!("{list}{id}"), None)?.to_string().contains(&institute(trial).to_string()) {
            trial.plain(
                &format!("/event/{event_id}/manage/registration/{form_id}/registrations/{id}/approve"),
                Some(&[]),
            )?;
        }
    }
    Ok(())
}
