//! `cargo xtask bench`: whole jobs, done by the program and by a baseline against the same Indico.

#![allow(clippy::indexing_slicing, reason = "only JSON values are indexed, and a missing key reads as null")]

mod cpu;
mod figures;
mod front;
mod jobs;
mod memory;
mod report;
mod stand_in;
pub mod sweep;
mod trial;

use std::num::NonZeroUsize;
use std::path::Path;

use lab::{Options, Server};

use figures::Figures;
pub use front::Via;
use report::{Row, Target};
use trial::{Testbed, Trial};

use crate::{Result, ensure};

/// Sets up what it needs, does the job through the [`Trial`], and fails unless the answer is right.
type Attempt = fn(&mut Trial) -> Result;

/// How the jobs are run.
pub struct Method {
    pub via: Option<Via>,
    /// Milliseconds added to each round trip.
    pub delay: Option<u32>,
    pub runs: NonZeroUsize,
    /// Print the program's requests under each row, to see where its time goes.
    pub list_requests: bool,
}

pub struct Job {
    name: &'static str,
    ours: Attempt,
    baselines: Vec<(&'static str, Attempt)>,
    targets: &'static [Target],
    /// Too slow to repeat.
    once: bool,
    /// Whether a baseline is another way to do the job. Every such job counts towards the mean speed-up.
    has_peer: bool,
}

impl Job {
    fn new(name: &'static str, ours: Attempt) -> Self {
        Self { name, ours, baselines: Vec::new(), targets: &[], once: false, has_peer: false }
    }

    /// The requests that a straightforward client sends for this job, replayed with no client around them.
    fn plain_route(self, attempt: Attempt) -> Self {
        self.peer("plain route", attempt)
    }

    fn indico_cli(self, attempt: Attempt) -> Self {
        self.peer("indico-cli", attempt)
    }

    fn peer(self, name: &'static str, attempt: Attempt) -> Self {
        Self { has_peer: true, ..self.beside(name, attempt) }
    }

    /// A yardstick that is no peer, such as the same call with a feature off.
    fn beside(mut self, baseline: &'static str, attempt: Attempt) -> Self {
        self.baselines.push((baseline, attempt));
        self
    }

    fn targets(self, targets: &'static [Target]) -> Self {
        Self { targets, ..self }
    }

    fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// A first round warms Indico up and watches memory, which would disturb the timed rounds. The sides take
    /// turns, so that all meet the same load.
    fn measure(&self, testbed: &Testbed, via: Via, runs: usize) -> Result<Row> {
        let (mut ours, mut theirs) = (Vec::new(), vec![Vec::new(); self.baselines.len()]);
        for round in 0..=if self.once { 0 } else { runs } {
            ours.push(testbed.attempt(self.ours, via, round == 0)?);
            for ((name, attempt), rounds) in self.baselines.iter().zip(&mut theirs) {
                rounds.push(testbed.attempt(*attempt, via, false).map_err(|error| format!("{name}: {error}"))?);
            }
        }
        let baselines = self.baselines.iter().zip(theirs).map(|((name, _), rounds)| (*name, median(rounds)));
        let baseline = baselines.min_by_key(|(_, figures)| figures.time);
        Ok(Row { name: self.name, ours: median(ours), baseline, targets: self.targets })
    }
}

/// The timed round of median duration, with the memory seen in the first round.
fn median(mut rounds: Vec<Figures>) -> Figures {
    let first = rounds.remove(0);
    Figures { memory: first.memory, ..Figures::median(rounds).unwrap_or(first) }
}

/// The jobs whose names contain any of the words, or all if there are none. `peers` names all that have one.
pub fn jobs(words: &[&str]) -> Result<Vec<Job>> {
    let names = |job: &Job, word: &str| match word {
        "peers" => job.has_peer,
        _ => job.name.to_lowercase().contains(&word.to_lowercase()),
    };
    let is_named = |job: &Job| words.iter().any(|word| names(job, word));
    let (wanted, others): (Vec<_>, Vec<_>) = jobs::all().partition(|job| words.is_empty() || is_named(job));
    if wanted.is_empty() {
        let names: Vec<_> = others.iter().map(|job| job.name).collect();
        return Err(format!("no job's name contains any of {words:?}. The jobs are:\n  {}", names.join("\n  ")).into());
    }
    Ok(wanted)
}

pub fn run(options: &Options, binary: &Path, jobs: &[Job], method: &Method) -> Result {
    let Method { via, delay, runs, list_requests } = *method;
    let (via, delay) = (via.unwrap_or(Via::Stdio), delay.unwrap_or(0));
    let server = Server::start(options)?;
    let testbed = Testbed::new(server.lab(), binary)?;
    testbed.set_delay(delay);
    println!(
        "Indico {}, {via}, {delay} ms added to each round trip, median of {runs}.\n\n{}",
        options.version,
        report::HEADER
    );
    let (mut failures, mut speed_ups) = (Vec::new(), Vec::new());
    for job in jobs {
        match job.measure(&testbed, via, runs.get()) {
            Ok(row) => {
                println!("{row}");
                speed_ups.extend(row.speed_up().filter(|_| job.has_peer));
                row.ours.requests.iter().filter(|_| list_requests).for_each(|request| eprintln!("    {request}"));
            }
            Err(error) => failures.push(format!("{} failed: {error}", job.name)),
        }
    }
    if speed_ups.len() > 1 {
        let mean = speed_ups.iter().product::<f64>().powf(1.0 / speed_ups.len() as f64);
        println!("\nGeometric mean of the {} speed-ups over a peer: {mean:.2}×", speed_ups.len());
    }
    ensure(failures.is_empty(), format!("\n{}", failures.join("\n")))
}
