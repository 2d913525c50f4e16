//! What is on today, and have I uploaded my slides?

use serde_json::{Value, json};

use super::{items, mentions, same};
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

/// It stands for today, so that no run depends on the hour.
const DAY: &str = "2030-06-04";
const BIG_CONFERENCES_DAY: &str = "2026-10-05";

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("My day of five meetings, and which slides are missing", meetings)
            .plain_route(meetings_by_exports)
            .targets(&[Calls(1)]),
        Job::new("My day at the big conference, and whether my slides are there", conference)
            .plain_route(conference_by_export)
            .targets(&[Calls(1), SpeedUp(3.0)]),
    ]
}

/// The caller speaks in each, and has uploaded slides for the first three.
fn speak_in_five_meetings(trial: &mut Trial) {
    let user = trial.lab.fixture("user", json!({}));
    for nth in 0..5 {
        let files = if nth < 3 { json!([{"title": "slides.txt", "content": "Slides"}]) } else { json!([]) };
        let mut entries = vec![json!({"title": "Mine", "speakers": [{"user_id": user["user_id"]}], "files": files})];
        entries.extend((0..5).map(|other| json!({"title": "Other", "speakers": [format!("Speaker No{other}")]})));
        let start = format!("{DAY}T1{nth}:00");
        trial.lab.fixture("event", json!({"type": "meeting", "start": start, "entries": entries}));
    }
    trial.token = user["token"].as_str().unwrap_or_default().into();
}

/// Gives the id of the caller's talk.
fn speak_at_the_big_conference(trial: &mut Trial) -> Value {
    let speaker =
        trial.shared_fixture("account_of_a_speaker", json!({"event_id": trial.lab.seed()["big"]["event_id"]}));
    trial.token = speaker["token"].as_str().unwrap_or_default().into();
    speaker["contribution_id"].clone()
}

fn my_talks(trial: &mut Trial, day: &str) -> Result<Vec<Value>> {
    let question = json!({"from_date": day, "to_date": day, "timezone": "America/Chicago"});
    let events = trial.list("list_my_events", "events", question)?;
    Ok(events.iter().flat_map(|event| items(&event["talks"])).cloned().collect())
}

/// Who I am, my calendar, and the export of each event in it. A reader gets no addresses, so this goes by name.
fn my_exported_talks(trial: &mut Trial) -> Result<Vec<Value>> {
    let me = trial.plain("/api/user/", None)?;
    let calendar = trial.download(&format!("{}/user/dashboard.ics?include=linked", trial.lab.url()))?;
    let mut talks = Vec::new();
    for entry in std::fs::read_to_string(calendar.path())?.split("UID:indico-event-").skip(1) {
        let id = entry.split('@').next().unwrap_or_default();
        let export = trial.plain(&format!("/export/event/{id}.json?detail=subcontributions&nc=yes"), None)?;
        let is_mine = |talk: &&Value| items(&talk["speakers"]).any(|speaker| speaker["last_name"] == me["last_name"]);
        talks.extend(items(&export["results"][0]["contributions"]).filter(is_mine).cloned());
    }
    Ok(talks)
}

fn check_uploads(uploads: impl Iterator<Item = bool>) -> Result {
    same("uploads", uploads.collect(), vec![true, true, true, false, false])
}

fn meetings(trial: &mut Trial) -> Result {
    speak_in_five_meetings(trial);
    check_uploads(my_talks(trial, DAY)?.iter().map(|talk| talk["has_material"] == true))
}

fn meetings_by_exports(trial: &mut Trial) -> Result {
    speak_in_five_meetings(trial);
    let mut talks = my_exported_talks(trial)?;
    talks.sort_by_key(|talk| talk["db_id"].as_u64());
    check_uploads(talks.iter().map(|talk| items(&talk["folders"]).next().is_some()))
}

fn conference(trial: &mut Trial) -> Result {
    let id = speak_at_the_big_conference(trial);
    let talks = my_talks(trial, BIG_CONFERENCES_DAY)?;
    mentions(talks.iter().find(|talk| talk["contribution_id"] == id).ok_or("my talk is missing")?, "has_material")
}

fn conference_by_export(trial: &mut Trial) -> Result {
    let id = speak_at_the_big_conference(trial);
    same("my talk is there", my_exported_talks(trial)?.iter().any(|talk| talk["db_id"] == id), true)
}
