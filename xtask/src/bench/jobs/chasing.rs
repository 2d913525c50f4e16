//! Mailing 50 speakers, each about their own talk.

use serde_json::{Value, json};

use super::{items, same};
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

const SPEAKERS: usize = 50;
const SUBJECT: &str = "Your talk";
const TEXT: &str = "Dear {first_name}, {contribution_title} is at {contribution_schedule}.";

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("Mail 50 speakers", |trial| checked(trial, mail))
            .plain_route(|trial| checked(trial, mail_plainly))
            .targets(&[Calls(1), SpeedUp(2.0)]),
    ]
}

fn checked(trial: &mut Trial, job: fn(&mut Trial, &Value) -> Result) -> Result {
    let talk =
        |number| json!({"title": format!("Talk {number}"), "minutes": 10, "speakers": [format!("Sam No{number}")]});
    let event = trial.shared_fixture("event", json!({"entries": (0..SPEAKERS).map(talk).collect::<Vec<_>>()}));
    let mails = format!("select count(*) from events.logs where type = 'email' and event_id = {}", event["event_id"]);
    let before = trial.count(&mails)?;
    job(trial, &event["event_id"])?;
    same("mails", trial.count(&mails)? - before, SPEAKERS)
}

fn mail(trial: &mut Trial, event_id: &Value) -> Result {
    trial.toolsets = "participants";
    let letter = json!({"event_id": event_id, "to": ["speakers"], "subject": SUBJECT, "text": TEXT, "send": true});
    trial.call("email_people", letter).map(drop)
}

fn mail_plainly(trial: &mut Trial, event_id: &Value) -> Result {
    let path = format!("/event/{event_id}/manage/contributions");
    let talks = trial.plain(&format!("{path}/contributions.json"), None)?;
    let offer = trial.plain(&format!("{path}/api/email-roles/metadata"), Some(&[]))?;
    let sender = offer["senders"][0][0].as_str().unwrap_or_default();
    let ids: Vec<_> = items(&talks).map(|talk| talk["id"].to_string()).collect();
    let mut form =
        vec![("recipient_roles", "speaker"), ("sender_address", sender), ("subject", SUBJECT), ("body", TEXT)];
    form.extend(ids.iter().map(|id| ("contribution_id", id.as_str())));
    trial.plain(&format!("{path}/api/email-roles/send"), Some(&form)).map(drop)
}
