//! What the program costs before it does anything.

use super::mentions;
use crate::bench::Job;
use crate::bench::Target::*;

pub fn jobs() -> Vec<Job> {
    let start = Job::new("Start and list the tools", |trial| mentions(trial.start_and_list_tools()?, "whoami"));
    vec![start.targets(&[Milliseconds(20), Requests(0), Mebibytes(15)])]
}
