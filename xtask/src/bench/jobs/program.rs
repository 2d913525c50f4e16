//! What the program costs before it does anything.

use super::mentions;
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

pub fn jobs() -> Vec<Job> {
    let jobs = [Job::new("Start and list the tools", start), Job::new("Start with stored settings", start_signed_in)];
    jobs.map(|job| job.targets(&[Milliseconds(20), Requests(0), Mebibytes(15)])).into()
}

fn start(trial: &mut Trial) -> Result {
    mentions(trial.start_and_list_tools()?, "timetable")
}

fn start_signed_in(trial: &mut Trial) -> Result {
    let _stored = trial.sign_in()?;
    start(trial)
}
