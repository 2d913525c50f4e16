//! Time with nothing on in blocks that have contents.

use indico_model::time::SignedDuration;

use super::outline::{Outline, Role};
use super::{Problem, ProblemKind};
use crate::Period;

/// Programmes leave this much for questions, or for changing rooms.
const CHANGEOVER: SignedDuration = SignedDuration::from_mins(10);

pub(super) fn find(outline: &Outline) -> Vec<Problem> {
    let (programme, mut problems) = (outline.programme, Vec::new());
    for block in outline.with_role(Role::Sitting).filter(|block| !block.contents.is_empty()) {
        let bounds = block.period;
        // A block may stay open through everybody's break.
        let breaks = outline.with_role(Role::Break).map(|it| it.period).filter(|period| period.overlaps(bounds));
        let mut periods: Vec<_> = block.contents.iter().map(|(period, _)| *period).chain(breaks).collect();
        periods.sort();
        let mut free_from = bounds.start;
        for period in periods.into_iter().chain([Period { start: bounds.end, ..bounds }]) {
            let gap = Period { start: free_from, end: period.start };
            if gap.length() > CHANGEOVER {
                let message =
                    format!("The {} has nothing on from {}.", programme.name(block.key), programme.times(gap));
                problems.push(Problem { kind: ProblemKind::Gap, keys: vec![block.key], period: Some(gap), message });
            }
            free_from = free_from.max(period.end);
        }
    }
    problems
}
