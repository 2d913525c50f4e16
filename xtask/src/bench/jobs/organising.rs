//! The main lists of the access, rooms and participants toolsets, at real size.

use serde_json::{Value, json};

use super::conference::big;
use super::same;
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("Read an access list of 300", access_list).targets(&[Calls(3), Requests(1)]),
        Job::new("Read the latest 30 of 3,000 log entries", log).targets(&[Calls(1), Requests(3), ResultKilobytes(25)]),
        Job::new("List the free rooms among 300", free_rooms).targets(&[Calls(2), Requests(5)]),
        Job::new("Preview a mail to 400 registrants", preview).targets(&[Calls(1), Requests(2), ResultKilobytes(25)]),
    ]
}

fn crowded_event(trial: &Trial) -> Value {
    trial.shared_fixture("crowded_event", json!({"readers": 300, "log_entries": 3000}))
}

fn access_list(trial: &mut Trial) -> Result {
    trial.toolsets = "access";
    let entries = trial.list("get_access", "entries", crowded_event(trial))?;
    same("readers", entries.iter().filter(|entry| entry["permissions"] == json!(["read"])).count(), 300)
}

fn log(trial: &mut Trial) -> Result {
    trial.toolsets = "access";
    let page = trial.call("get_event_log", crowded_event(trial))?;
    same("the 30th entry", &page["entries"][29]["description"], &json!("Step 2970"))
}

fn free_rooms(trial: &mut Trial) -> Result {
    trial.toolsets = "rooms";
    let rooms: Vec<_> = (0..300).map(|n| json!({"name": format!("Room {n}"), "seats": 10 + n})).collect();
    let campus = trial.shared_fixture("rooms", json!({"rooms": rooms}));
    let question =
        json!({"start": "2036-05-07T10:00", "end": "2036-05-07T11:00", "query": campus["location"], "limit": 500});
    same("rooms", trial.list("find_rooms", "rooms", question)?.len(), 300)
}

fn preview(trial: &mut Trial) -> Result {
    trial.toolsets = "participants";
    let (event_id, form_id) = (&big(trial)["event_id"], &big(trial)["form_id"]);
    let letter = json!({"event_id": event_id, "form_id": form_id, "everyone": true, "subject": "Welcome", "text": "Dear {first_name}"});
    let shown = trial.call("email_registrants", letter)?;
    let active = format!(
        "select count(*) from event_registration.registrations where registration_form_id = {form_id} and state not in (3, 4)"
    );
    same("recipients", shown["recipient_count"].clone(), trial.count(&active)?.into())
}
