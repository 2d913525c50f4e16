//! Reading the 1,425-talk conference. The plain routes bypass Indico's cache, as a fresh answer must.

use serde_json::{Value, json};

use super::{mentions, same};
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

const MONDAY: &str = "2026-10-05";
const PLENARY_TALKS: usize = 19;

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("Monday's plenary, big conference", plenary).plain_route(timetable_export).targets(&[
            Calls(1),
            ResultKilobytes(8),
            SpeedUp(1.0),
        ]),
        Job::new("Monday's plenary, as a reader", |trial| plenary(trial.as_reader()))
            .plain_route(|trial| timetable_export(trial.as_reader()))
            .targets(&[Calls(1), ResultKilobytes(8), SpeedUp(1.0)]),
        Job::new("`get_event`, big conference", get_event).plain_route(event_export).targets(&[
            ResultKilobytes(25),
            SpeedUp(5.0),
            Mebibytes(50),
        ]),
        Job::new("`get_event`, as a reader", |trial| get_event(trial.as_reader()))
            .plain_route(|trial| event_export(trial.as_reader()))
            .targets(&[ResultKilobytes(25), SpeedUp(3.0), Mebibytes(50)]),
        Job::new("One session's timetable, big conference", session)
            .plain_route(timetable_export)
            .targets(&[SpeedUp(1.5)]),
        Job::new("One session's timetable, as a reader", |trial| session(trial.as_reader()))
            .plain_route(|trial| timetable_export(trial.as_reader()))
            .targets(&[SpeedUp(1.5)]),
    ]
}

pub fn big<'a>(trial: &Trial<'a>) -> &'a Value {
    &trial.lab.seed()["big"]
}

fn talk_count(trial: &Trial) -> Result<usize> {
    trial.count(&format!("select count(*) from events.contributions where event_id = {}", big(trial)["event_id"]))
}

fn plenary(trial: &mut Trial) -> Result {
    let question = json!({"event_id": big(trial)["event_id"], "day": MONDAY, "query": "plenary"});
    let entries = trial.list("get_timetable", "entries", question)?;
    let talks: Vec<_> = entries.iter().filter(|entry| entry["kind"] == "contribution").collect();
    same("talks", talks.len(), PLENARY_TALKS)?;
    same("first start", talks.first().map(|talk| &talk["start"]), Some(&json!(format!("{MONDAY}T08:00"))))
}

fn session(trial: &mut Trial) -> Result {
    let session_id = &big(trial)["sessions"]["Tracking"]["session_id"];
    let question = json!({"event_id": big(trial)["event_id"], "session_id": session_id});
    let entries = trial.list("get_timetable", "entries", question)?;
    let scheduled = format!(
        "select count(*) from events.contributions where session_id = {session_id} and session_block_id is not null"
    );
    same("talks", entries.iter().filter(|entry| entry["kind"] == "contribution").count(), trial.count(&scheduled)?)
}

fn timetable_export(trial: &mut Trial) -> Result {
    let event_id = big(trial)["event_id"].to_string();
    let export = trial.plain(&format!("/export/timetable/{event_id}.json?nc=yes"), None)?;
    let block = format!("s{}", big(trial)["blocks"]["Plenary"]["entry_id"]);
    let talks = &export["results"][event_id][MONDAY.replace('-', "")][block]["entries"];
    same("talks", talks.as_object().map(|talks| talks.len()), Some(PLENARY_TALKS))
}

fn get_event(trial: &mut Trial) -> Result {
    let event = trial.call("get_event", json!({"event_id": big(trial)["event_id"]}))?;
    same("title", &event["title"], &big(trial)["title"])?;
    // Only a manager's list tells the total on its first page.
    let total = (trial.token == trial.lab.token("manager")).then_some(talk_count(trial)?);
    same("total", &event["total"], &json!(total))?;
    same("a next page", event["next_cursor"].is_string(), true)?;
    mentions(&event["contributions"], "the physics programme")
}

fn event_export(trial: &mut Trial) -> Result {
    let path = format!("/export/event/{}.json?detail=contributions&nc=yes", big(trial)["event_id"]);
    let export = trial.plain(&path, None)?;
    same("talks", export["results"][0]["contributions"].as_array().map(Vec::len), Some(talk_count(trial)?))
}
