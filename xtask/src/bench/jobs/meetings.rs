//! Questions about a weekly meeting.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::{items, mentions, same};
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

const QUARTER: (&str, &str) = ("2026-07-01", "2026-09-30");
const QUARTER_WEEKS: RangeInclusive<usize> = 27..=39;

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("A quarter's minutes", |trial| minutes(trial, &series(trial, 1), QUARTER, QUARTER_WEEKS))
            .plain_route(event_exports)
            .targets(&[Calls(1), ResultKilobytes(12), SpeedUp(2.5)]),
        Job::new("All minutes of 52 meetings", |trial| all_minutes(trial, 1)),
        Job::new("All minutes of 520 meetings", |trial| all_minutes(trial, 10)),
        Job::new("Müller's talks on tracking in 52 meetings, then slide 12", |trial| talks_then_slide(trial, 1)),
        Job::new("Müller's talks on tracking in 520 meetings, then slide 12", |trial| talks_then_slide(trial, 10)),
        Job::new("My week, and one meeting's details", my_week).targets(&[Calls(2)]),
        Job::new("Copy last week's meeting", copy).targets(&[Calls(1)]),
    ]
}

fn series(trial: &Trial, years: usize) -> Value {
    match years {
        1 => trial.lab.seed()["series"].clone(),
        _ => trial.shared_fixture("weekly_series", json!({"weeks": 52 * years})),
    }
}

fn last_day(years: usize) -> String {
    format!("{}-12-31", 2025 + years)
}

fn minutes(trial: &mut Trial, series: &Value, (from, to): (&str, &str), weeks: RangeInclusive<usize>) -> Result {
    let question = json!({"category_id": series["category_id"], "from_date": from, "to_date": to, "limit": 500});
    check_decisions(trial.list("read_minutes", "minutes", question)?, weeks)
}

fn all_minutes(trial: &mut Trial, years: usize) -> Result {
    minutes(trial, &series(trial, years), ("2026-01-01", &last_day(years)), 1..=52 * years)
}

fn check_decisions(minutes: Vec<Value>, mut weeks: RangeInclusive<usize>) -> Result {
    same("minutes", minutes.len(), weeks.clone().count())?;
    let text = Value::from(minutes).to_string();
    weeks.try_for_each(|week| mentions(&text, &format!("Decision {week}:")))
}

fn event_exports(trial: &mut Trial) -> Result {
    let (category_id, (from, to)) = (&series(trial, 1)["category_id"], QUARTER);
    let listing = trial.plain(&format!("/export/categ/{category_id}.json?from={from}&to={to}&nc=yes"), None)?;
    let mut minutes = Vec::new();
    for event in items(&listing["results"]) {
        let path = format!("/export/event/{}.json?detail=contributions&nc=yes", event["id"].as_str().unwrap_or("0"));
        minutes.push(trial.plain(&path, None)?["results"][0]["note"].clone());
    }
    check_decisions(minutes, QUARTER_WEEKS)
}

fn talks_then_slide(trial: &mut Trial, years: usize) -> Result {
    let question = json!({
        "query": "tracking",
        "speaker": "Müller",
        "category_id": series(trial, years)["category_id"],
        "from_date": "2026-01-01",
        "to_date": last_day(years),
        "limit": 500,
    });
    let talks = trial.list("search", "results", question)?;
    same("talks", talks.len(), 13 * years)?;
    let talk = talks.first().ok_or("no talk")?;
    let owner = json!({"event_id": talk["event_id"], "contribution_id": talk["contribution_id"]});
    let slides = &trial.call("list_material", owner)?["material"][0];
    let page = json!({"event_id": talk["event_id"], "attachment_id": slides["attachment_id"], "pages": "12"});
    mentions(trial.call("read_material", page)?, "92 percent in layer 12")
}

fn my_week(trial: &mut Trial) -> Result {
    let user = trial.lab.fixture("user", json!({}));
    let talk = json!({"title": "My talk", "speakers": [{"user_id": user["user_id"]}]});
    for day in 1..=5 {
        let start = format!("2030-04-0{day}T09:00");
        trial.lab.fixture("event", json!({"type": "meeting", "start": start, "room": "B7", "entries": [talk]}));
    }
    trial.token = user["token"].as_str().unwrap_or_default().into();
    let events = trial.list("list_my_events", "events", json!({"from_date": "2030-04-01", "to_date": "2030-04-07"}))?;
    same("events", events.len(), 5)?;
    let first = events.first().ok_or("no event")?;
    mentions(trial.call("get_event", json!({"event_id": first["event_id"], "detail": "events"}))?, "B7")
}

fn copy(trial: &mut Trial) -> Result {
    let category_id = &trial.lab.fixture("category", json!({}))["category_id"];
    let original = &series(trial, 1)["event_ids"][51];
    trial
        .call("clone_event", json!({"event_id": original, "start": "2027-01-05T09:00", "category_id": category_id}))?;
    let copied = trial.count(&format!(
        "select count(*) from events.timetable_entries entry join events.events event on event.id = entry.event_id
         where category_id = {category_id} and event.start_dt = '2027-01-05 08:00'"
    ))?;
    same("copied talks", copied, 4)
}
