//! The benchmark's Markdown table.

use std::fmt;
use std::time::Duration;

use super::figures::{Figures, size, time};

pub const HEADER: &str = "\
| Job | Calls | Requests | From Indico | Result | Time | Own CPU | Peak memory | Baseline: requests, bytes, time | Speed-up | Target |
|---|--:|--:|--:|--:|--:|--:|--:|---|--:|---|";

const MEBIBYTE: u64 = 1 << 20;

/// A bound that a job should keep.
#[derive(Clone, Copy)]
pub enum Target {
    Calls(usize),
    Requests(usize),
    ResultKilobytes(usize),
    Milliseconds(u64),
    Mebibytes(u64),
    SpeedUp(f64),
}

pub struct Row {
    pub name: &'static str,
    pub ours: Figures,
    /// The fastest of the job's baselines.
    pub baseline: Option<(&'static str, Figures)>,
    pub targets: &'static [Target],
}

impl Row {
    pub fn speed_up(&self) -> Option<f64> {
        self.baseline.as_ref().map(|(_, theirs)| theirs.time.div_duration_f64(self.ours.time))
    }

    fn verdict(&self, target: Target) -> String {
        let ours = &self.ours;
        let (bound, met) = match target {
            Target::Calls(most) => (counted(most, "call"), Some(ours.calls <= most)),
            Target::Requests(most) => (counted(most, "request"), Some(ours.requests.len() <= most)),
            Target::ResultKilobytes(most) => (format!("{most} KB"), Some(ours.result_bytes <= most * 1000)),
            Target::Milliseconds(most) => (format!("{most} ms"), Some(ours.time <= Duration::from_millis(most))),
            Target::Mebibytes(most) => (format!("{most} MiB"), ours.memory.map(|peak| peak <= most * MEBIBYTE)),
            Target::SpeedUp(least) => (format!("{least}×"), self.speed_up().map(|ratio| ratio >= least)),
        };
        match met {
            Some(true) => bound,
            Some(false) => format!("**{bound} missed**"),
            None => format!("{bound} not measured"),
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ours = &self.ours;
        let baseline = self.baseline.as_ref().map(|(name, theirs)| {
            format!("{name}: {}, {}, {}", theirs.requests.len(), size(theirs.bytes_from_indico()), time(theirs.time))
        });
        let verdicts: Vec<_> = self.targets.iter().map(|target| self.verdict(*target)).collect();
        let cells = [
            self.name.to_owned(),
            ours.calls.to_string(),
            ours.requests.len().to_string(),
            size(ours.bytes_from_indico()),
            size(ours.result_bytes as u64),
            time(ours.time),
            if ours.cpu.is_zero() { String::new() } else { format!("{:.1} %", ours.cpu_percent()) },
            ours.memory.map(|peak| format!("{:.1} MiB", peak as f64 / MEBIBYTE as f64)).unwrap_or_default(),
            baseline.unwrap_or_default(),
            self.speed_up().map(|ratio| format!("{ratio:.2}×")).unwrap_or_default(),
            verdicts.join(", "),
        ];
        write!(f, "| {} |", cells.join(" | "))
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
