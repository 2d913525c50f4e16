//! Changing a series of meetings.

use serde_json::{Value, json};

use super::{items, same};
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

pub fn jobs() -> Vec<Job> {
    vec![Job::new("Move 30 meetings by an hour", together).plain_route(one_by_one).targets(&[Calls(1), SpeedUp(2.0)])]
}

/// Three a month from February to November, so with both clock changes.
fn days() -> impl Iterator<Item = String> {
    (2..=11).flat_map(|month| [2, 12, 22].map(|day| format!("2027-{month:02}-{day:02}")))
}

/// Gives their category and the first. Each is from 09:00 to 18:00.
fn meetings(trial: &Trial) -> (Value, Value) {
    let category_id = trial.lab.fixture("category", json!({}))["category_id"].clone();
    let starts: Vec<_> = days().map(|day| format!("{day}T09:00")).collect();
    let first = trial.lab.fixture("meeting_series", json!({"starts": starts, "category_id": category_id}))[0].clone();
    (category_id, first)
}

fn together(trial: &mut Trial) -> Result {
    let (category_id, first) = meetings(trial);
    trial.call("update_event", json!({"event_id": first, "start": "2027-02-02T10:00", "and_later": true}))?;
    check(trial, &category_id)
}

/// It loads each form, as a script must that is to keep the other fields.
fn one_by_one(trial: &mut Trial) -> Result {
    let (category_id, first) = meetings(trial);
    let info = trial.plain(&format!("/event/{first}/api/info-for-series"), None)?;
    let series = trial.plain(&format!("/event-series/{}", info["series_id"]), None)?;
    for event in items(&series["events"]) {
        let path = format!("/event/{}/manage/settings/dates", event["id"]);
        let day = event["start_dt"].as_str().and_then(|start| start.split('T').next()).ok_or("no start")?;
        let times = [("start_dt", day), ("start_dt", "10:00"), ("end_dt", day), ("end_dt", "19:00")];
        let form = [times.as_slice(), &[("timezone", "Europe/Zurich"), ("update_timetable", "y")]].concat();
        trial.plain(&path, None)?;
        trial.plain(&path, Some(&form))?;
    }
    check(trial, &category_id)
}

fn check(trial: &Trial, category_id: &Value) -> Result {
    let moved = trial.count(&format!(
        "select count(*) from events.timetable_entries entry join events.events event on event.id = entry.event_id
         where category_id = {category_id} and entry.start_dt = event.start_dt
         and (event.start_dt at time zone 'UTC' at time zone event.timezone)::time = '10:00'"
    ))?;
    same("moved meetings", moved, 30)
}
