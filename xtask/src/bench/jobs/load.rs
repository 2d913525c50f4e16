//! The program's own cost, against a stand-in that replays one of Indico's answers at once.

use std::thread;
use std::time::Instant;

use lab::HttpServer;
use serde_json::{Value, json};

use super::{mentions, same};
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial, stand_in};

const CALLERS: usize = 200;
const TOKEN_PREFIX: &str = "secret-of-";

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("Own cost of a call, stand-in, median of 1,001", own_cost).targets(&[Milliseconds(1)]),
        Job::new("200 callers make 2,000 calls over HTTP, stand-in", |trial| crowd(trial, 10)).once(),
        Job::new("200 callers make 20,000 calls over HTTP, stand-in", |trial| crowd(trial, 100))
            .once()
            .targets(&[Mebibytes(150)]),
    ]
}

/// Points the trial at a stand-in whose one talk is titled after the caller's token, and gives the call that reads it.
fn use_stand_in(trial: &mut Trial) -> Result<Value> {
    let event = trial.shared_fixture("event", json!({"entries": [{"title": "CALLER", "speakers": ["Ann Ames"]}]}));
    let address = format!("{}/export/timetable/{}.json", trial.lab.url(), event["event_id"]);
    let (_, export) = trial.off_the_record(|| lab::web::read(lab::web::agent().get(address).call()))?;
    trial.url = stand_in::start(move |token| {
        let body = export.replace("CALLER", token.trim_start_matches(TOKEN_PREFIX));
        stand_in::head(body.len()) + &body
    })?;
    Ok(json!({"event_id": event["event_id"]}))
}

fn own_cost(trial: &mut Trial) -> Result {
    let question = use_stand_in(trial)?;
    trial.token = format!("{TOKEN_PREFIX}someone");
    trial.median_of(1001, |trial| mentions(trial.call("get_timetable", question.clone())?, "someone"))
}

fn crowd(trial: &mut Trial, calls_each: usize) -> Result {
    let question = use_stand_in(trial)?;
    trial.token = String::new();
    let server = HttpServer::start(&mut trial.program());
    let right_answers = |number: usize| {
        let name = format!("caller-{number}");
        let caller = server.caller(&[("X-Indico-Token", &format!("{TOKEN_PREFIX}{name}"))]);
        let answers = (0..calls_each).map(|_| caller.call("indico_get_timetable", question.clone()).structured);
        answers.filter(|answer| answer["entries"][0]["title"] == name).count()
    };
    let right: usize = trial.timed(Instant::now(), server.pid(), CALLERS * calls_each, || {
        thread::scope(|scope| {
            let callers: Vec<_> = (0..CALLERS).map(|number| scope.spawn(move || right_answers(number))).collect();
            callers.into_iter().flat_map(|caller| caller.join()).sum()
        })
    });
    same("calls that got their own caller's answer", right, CALLERS * calls_each)
}
