//! Saving a conference's slides.

use std::path::Path;

use serde_json::{Value, json};

use super::{items, same};
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

const FILES: usize = 300;
const BYTES_EACH: u64 = 500_000;

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("Save a conference's 300 files", save).plain_route(one_by_one).targets(&[Calls(1), SpeedUp(2.0)]),
        Job::new("Save a conference's 300 files again", again).targets(&[Calls(1), Requests(6)]),
    ]
}

fn conference(trial: &mut Trial) -> Value {
    trial.allow_saving();
    trial.as_reader();
    trial.shared_fixture("conference_with_slides", json!({"talks": FILES, "size": BYTES_EACH}))
}

fn save(trial: &mut Trial) -> Result {
    let event = conference(trial);
    same("failures", trial.list("download_material", "failures", event)?, Vec::new())?;
    require_all(trial)
}

fn again(trial: &mut Trial) -> Result {
    save(trial)?;
    trial.start_over();
    save(trial)?;
    same("downloads", trial.requests().iter().filter(|request| request.path.contains(".pdf")).count(), 0)
}

/// `indico-cli` is no rival: it saves an event's first ten files, and each further one takes a process of its own.
fn one_by_one(trial: &mut Trial) -> Result {
    let event = conference(trial);
    let export = trial.plain(&format!("/export/event/{}.json?detail=contributions&nc=yes", event["event_id"]), None)?;
    for talk in items(&export["results"][0]["contributions"]) {
        let file = &talk["folders"][0]["attachments"][0];
        let [url, name] = ["download_url", "filename"].map(|key| file[key].as_str().unwrap_or_default());
        let path = trial.downloads.path().join(name);
        trial.download(url)?.persist(path)?;
    }
    require_all(trial)
}

fn require_all(trial: &Trial) -> Result {
    same("whole files", whole_files(trial.downloads.path())?, FILES)
}

fn whole_files(path: &Path) -> Result<usize> {
    match path.is_dir() {
        true => path.read_dir()?.map(|entry| whole_files(&entry?.path())).sum(),
        false => Ok(usize::from(path.metadata()?.len() == BYTES_EACH)),
    }
}
