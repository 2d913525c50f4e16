//! `cargo xtask sweep`: every tool, on events of four shapes, through each front, near and far.

mod optional_tools;
mod report;
mod shapes;
mod tour;
mod usual_tools;

use std::path::Path;

use lab::{Options, Server};

use super::{Method, Testbed, Via};
use crate::{Result, ensure};
use report::Pass;
use shapes::SHAPES;
use tour::Tour;

/// Loopback, and about the way from a European lab to CERN.
const DELAYS: [u32; 2] = [0, 30];
const FRONTS: [Via; 3] = [Via::Stdio, Via::Http, Via::Cli];

/// Sweeps the shapes whose names contain any of the words, or all if there are none.
pub fn run(options: &Options, binary: &Path, words: &[&str], method: &Method) -> Result {
    let is_named = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let shapes: Vec<_> = SHAPES.iter().filter(|shape| is_named(shape.name)).collect();
    ensure(!shapes.is_empty(), format!("the shapes are: {}", SHAPES.map(|shape| shape.name).join("; ")))?;
    let server = Server::start(options)?;
    let testbed = Testbed::new(server.lab(), binary)?;
    // Indico compiles each template and query on first use.
    Tour::take(testbed.trial(Via::Stdio)?, &SHAPES[0])?;
    for shape in shapes {
        let mut passes = Vec::new();
        for delay in method.delay.map_or(DELAYS.into(), |delay| vec![delay]) {
            testbed.set_delay(delay);
            for via in method.via.map_or(FRONTS.into(), |via| vec![via]) {
                passes.push(Pass { via, delay, stops: Tour::take(testbed.trial(via)?, shape)? });
            }
        }
        report::print(shape.name, &passes, method.list_requests);
    }
    Ok(())
}
