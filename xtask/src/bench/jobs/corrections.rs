//! Correcting many registrations, each in its own way.

use serde_json::{Value, json};

use super::sheets::write_sheet;
use super::{items, same};
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

const CORRECTED: usize = 100;

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("Correct 100 registrations", |trial| checked(trial, correct))
            .plain_route(|trial| checked(trial, correct_plainly))
            .targets(&[Calls(1), SpeedUp(2.0)]),
    ]
}

/// The job gets a new form of 250 people, and the new last names by email.
fn checked(trial: &mut Trial, job: fn(&mut Trial, &Value, &[(&str, String)]) -> Result) -> Result {
    let form = trial.lab.fixture("registrations", json!({"count": 250}));
    let emails = items(&form["registrations"]).filter_map(|person| person["email"].as_str());
    let names: Vec<_> = emails.zip(0..CORRECTED).map(|(email, number)| (email, format!("Corrected{number}"))).collect();
    job(trial, &form, &names)?;
    let corrected = format!(
        "select count(distinct last_name) from event_registration.registrations
         where registration_form_id = {} and last_name like 'Corrected%'",
        form["form_id"]
    );
    same("corrected", trial.count(&corrected)?, CORRECTED)
}

fn correct(trial: &mut Trial, form: &Value, names: &[(&str, String)]) -> Result {
    trial.toolsets = "participants";
    let (_folder, file) =
        write_sheet(trial, "Email,Last name", names.iter().map(|(email, name)| format!("{email},{name}")))?;
    let sheet = json!({"event_id": form["event_id"], "form_id": form["form_id"], "file_path": file});
    trial.call("update_registration", sheet).map(drop)
}

fn correct_plainly(trial: &mut Trial, form: &Value, names: &[(&str, String)]) -> Result {
    let (event_id, form_id) = (&form["event_id"], &form["form_id"]);
    let everyone = trial.plain(&format!("/api/checkin/event/{event_id}/forms/{form_id}/registrations/"), None)?;
    for person in items(&everyone) {
        if let Some((_, name)) = names.iter().find(|(email, _)| person["email"] == *email) {
            let path = format!("/event/{event_id}/manage/registration/{form_id}/registrations/{}/edit", person["id"]);
            trial.plain_json(&path, &json!({"last_name": name}))?;
        }
    }
    Ok(())
}
