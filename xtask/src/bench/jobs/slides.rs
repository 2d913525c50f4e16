//! Reading long PDFs.

use serde_json::json;

use super::mentions;
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("Find a word in a 100-page PDF", |trial| find(trial, 100))
            .targets(&[Milliseconds(1000), Mebibytes(100)]),
        Job::new("Find a word in a 1,000-page PDF", |trial| find(trial, 1000)),
    ]
}

fn find(trial: &mut Trial, pages: usize) -> Result {
    let mut question =
        trial.shared_fixture("long_pdf", json!({"pages": pages, "last_words": "The zeppelin has landed"}));
    question["query"] = json!("zeppelin");
    mentions(trial.call("read_material", question)?, "The zeppelin has landed")
}
