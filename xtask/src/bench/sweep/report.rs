//! One shape's Markdown table, slowest call first.

use std::cmp::Reverse;
use std::time::Duration;

use super::tour::Stop;
use crate::bench::Via;
use crate::bench::figures::{Figures, size, time};

/// Own processor time should stay under this share of a call that takes Indico long enough to tell.
const MOST_CPU_PERCENT: f64 = 5.0;
const LONG_ENOUGH: Duration = Duration::from_millis(100);

/// A tour through one front, at one distance.
pub struct Pass {
    pub via: Via,
    pub delay: u32,
    pub stops: Vec<Stop>,
}

impl Pass {
    fn name(&self) -> String {
        if self.delay == 0 { self.via.to_string() } else { format!("{} +{} ms", self.via, self.delay) }
    }

    fn total(&self) -> Figures {
        let sum = |part: fn(&Figures) -> Duration| self.stops.iter().map(|stop| part(&stop.figures)).sum();
        Figures { time: sum(|figures| figures.time), cpu: sum(|figures| figures.cpu), ..Figures::default() }
    }
}

/// Requests and sizes are the first pass's. Each pass has the time and, in brackets, own processor time as a share of it.
pub fn print(shape: &str, passes: &[Pass], list_requests: bool) {
    let Some(first) = passes.first() else { return };
    let cells = |cell: &dyn Fn(&Pass) -> String| passes.iter().map(cell).collect::<Vec<_>>().join(" | ");
    let timing = |figures: &Figures| format!("{} ({:.1} %)", time(figures.time), figures.cpu_percent());
    println!("\n## {shape}\n\n| Call | Requests | From Indico | Result | {} |", cells(&Pass::name));
    println!("|---|{}", "--:|".repeat(3 + passes.len()));
    let mut ranked: Vec<_> = first.stops.iter().collect();
    ranked.sort_by_key(|stop| Reverse(stop.figures.time));
    for Stop { name, figures, .. } in ranked {
        let (received, result) = (size(figures.bytes_from_indico()), size(figures.result_bytes as u64));
        // Not every front has every tool.
        let stop_in = |pass: &Pass| pass.stops.iter().find(|stop| stop.name == *name).map(|stop| timing(&stop.figures));
        let times = cells(&|pass| stop_in(pass).unwrap_or_default());
        println!("| {name} | {} | {received} | {result} | {times} |", figures.requests.len());
        figures.requests.iter().filter(|_| list_requests).for_each(|request| eprintln!("    {request}"));
    }
    println!("| All {} calls | | | | {} |\n", first.stops.len(), cells(&|pass| timing(&pass.total())));
    passes.iter().for_each(print_cpu_misses);
}

fn print_cpu_misses(pass: &Pass) {
    let long: Vec<_> = pass.stops.iter().filter(|stop| stop.figures.indico_time() > LONG_ENOUGH).collect();
    let over = long.iter().filter(|stop| stop.figures.cpu_percent() >= MOST_CPU_PERCENT);
    let over: Vec<_> = over.map(|stop| format!(" {} ({:.1} %)", stop.name, stop.figures.cpu_percent())).collect();
    let (name, count, limit) = (pass.name(), long.len(), time(LONG_ENOUGH));
    print!("- {name}: of {count} calls that take Indico over {limit}, {} use", over.len());
    println!(" {MOST_CPU_PERCENT} % or more.{}", over.join(";"));
}
