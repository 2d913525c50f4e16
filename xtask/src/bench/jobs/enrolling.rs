//! Registering a list of people.

use serde_json::{Value, json};

use super::same;
use super::sheets::write_sheet;
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

const PEOPLE: usize = 200;

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("Register 200 people from a sheet", |trial| checked(trial, register))
            .plain_route(|trial| checked(trial, register_plainly))
            .targets(&[Calls(2)]),
    ]
}

/// The job gets a new form, and everyone's last name and email.
fn checked(trial: &mut Trial, job: fn(&mut Trial, &Value, &[[String; 2]]) -> Result) -> Result {
    let form = trial.lab.fixture("registrations", json!({}));
    let person = |number| [format!("Number{number}"), format!("guest{number}.f{}@example.org", form["form_id"])];
    job(trial, &form, &Vec::from_iter((0..PEOPLE).map(person)))?;
    let registered = format!(
        "select count(distinct last_name) from event_registration.registrations
         where registration_form_id = {} and first_name = 'Guest'",
        form["form_id"]
    );
    same("registered", trial.count(&registered)?, PEOPLE)
}

fn register(trial: &mut Trial, form: &Value, people: &[[String; 2]]) -> Result {
    trial.toolsets = "participants";
    let rows = people.iter().map(|[last_name, email]| format!("Guest,{last_name},{email}"));
    let (_folder, file) = write_sheet(trial, "First name,Last name,Email", rows)?;
    let sheet = json!({"event_id": form["event_id"], "form_id": form["form_id"], "file_path": file});
    while trial.call("register", sheet.clone())?.get("left").is_some() {}
    Ok(())
}

fn register_plainly(trial: &mut Trial, form: &Value, people: &[[String; 2]]) -> Result {
    let path = format!("/event/{}/manage/registration/{}/registrations/create", form["event_id"], form["form_id"]);
    people.iter().try_for_each(|[last_name, email]| {
        trial.plain_json(&path, &json!({"first_name": "Guest", "last_name": last_name, "email": email}))
    })
}
