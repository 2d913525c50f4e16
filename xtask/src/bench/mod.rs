//! `cargo xtask bench`: whole jobs, done by the program and by a baseline against the same Indico.

#![allow(clippy::indexing_slicing, reason = "only JSON values are indexed, and a missing key reads as null")]

mod front;
mod jobs;
mod memory;
mod report;
mod stand_in;
mod trial;

use std::num::NonZeroUsize;
use std::path::Path;

use lab::{Options, Server};

pub use front::Via;
use report::{Row, Target};
use trial::{Figures, Stage, Trial};

use crate::{Result, ensure};

/// Sets up what it needs, does the job through the [`Trial`], and fails unless the answer is right.
type Attempt = fn(&mut Trial) -> Result;

/// How the jobs are run.
pub struct Method {
    pub via: Via,
    pub runs: NonZeroUsize,
    /// Print the program's requests under each row, to see where its time goes.
    pub list_requests: bool,
}

pub struct Job {
    name: &'static str,
    ours: Attempt,
    baseline: Option<(&'static str, Attempt)>,
    targets: &'static [Target],
    /// Too slow to repeat.
    once: bool,
}

impl Job {
    fn new(name: &'static str, ours: Attempt) -> Self {
        Self { name, ours, baseline: None, targets: &[], once: false }
    }

    /// The requests that a straightforward client sends for this job, replayed with no client around them.
    fn plain_route(self, attempt: Attempt) -> Self {
        Self { baseline: Some(("plain route", attempt)), ..self }
    }

    fn indico_cli(self, attempt: Attempt) -> Self {
        Self { baseline: Some(("indico-cli", attempt)), ..self }
    }

    fn targets(self, targets: &'static [Target]) -> Self {
        Self { targets, ..self }
    }

    fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// A first round warms Indico up and watches memory, which would disturb the timed rounds. The two sides take
    /// turns, so that both meet the same load.
    fn measure(&self, stage: &Stage, runs: usize) -> Result<Row> {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for round in 0..=if self.once { 0 } else { runs } {
            ours.push(stage.attempt(self.ours, round == 0)?);
            if let Some((name, attempt)) = self.baseline {
                theirs.push(stage.attempt(attempt, round == 0).map_err(|error| format!("{name}: {error}"))?);
            }
        }
        let baseline = self.baseline.map(|(name, _)| (name, median(theirs)));
        Ok(Row { name: self.name, ours: median(ours), baseline, targets: self.targets })
    }
}

/// The timed round of median duration, with the memory seen in the first round.
fn median(mut rounds: Vec<Figures>) -> Figures {
    let first = rounds.remove(0);
    Figures { memory: first.memory, ..Figures::median(rounds).unwrap_or(first) }
}

/// The jobs whose names contain any of the words, or all if there are none.
pub fn jobs(words: &[&str]) -> Result<Vec<Job>> {
    let is_named = |job: &Job| words.iter().any(|word| job.name.to_lowercase().contains(&word.to_lowercase()));
    let (wanted, others): (Vec<_>, Vec<_>) = jobs::all().partition(|job| words.is_empty() || is_named(job));
    if wanted.is_empty() {
        let names: Vec<_> = others.iter().map(|job| job.name).collect();
        return Err(format!("no job's name contains any of {words:?}. The jobs are:\n  {}", names.join("\n  ")).into());
    }
    Ok(wanted)
}

pub fn run(options: &Options, binary: &Path, jobs: &[Job], method: &Method) -> Result {
    let Method { via, runs, list_requests } = *method;
    let server = Server::start(options)?;
    let stage = Stage::new(server.lab(), binary, via);
    println!("Indico {}, through {via}, median of {runs}.\n\n{}", options.version, report::HEADER);
    let mut failures = Vec::new();
    for job in jobs {
        match job.measure(&stage, runs.get()) {
            Ok(row) => {
                println!("{row}");
                row.ours.requests.iter().filter(|_| list_requests).for_each(|request| eprintln!("    {request}"));
            }
            Err(error) => failures.push(format!("{} failed: {error}", job.name)),
        }
    }
    ensure(failures.is_empty(), format!("\n{}", failures.join("\n")))
}
