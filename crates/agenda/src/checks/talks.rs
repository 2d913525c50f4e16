//! What is wrong with a talk by itself.

use super::{Problem, ProblemKind};
use crate::Programme;

pub(super) fn find(programme: &Programme) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (key, talk) in programme.activities().filter(|(_, activity)| activity.is_contribution()) {
        let mut report = |kind, fault: &str| {
            let message = format!("The {} {fault}.", programme.name(key));
            problems.push(Problem { kind, keys: vec![key], period: programme.shown_period(key), message });
        };
        let parts = &talk.subcontributions;
        let (minutes, needed) = (talk.length.as_mins(), parts.iter().map(|part| part.length.as_mins()).sum::<i64>());
        if needed > minutes {
            report(ProblemKind::Overrun, &format!("lasts {minutes} minutes, but its subcontributions take {needed}"));
        }
        if talk.start.is_none() {
            report(ProblemKind::Unscheduled, "has no slot");
        }
        if talk.speakers().next().is_none() && parts.iter().all(|part| part.people.is_empty()) {
            report(ProblemKind::NoSpeaker, "has no speaker");
        }
        if talk.start.is_some() && !talk.has_material && !parts.iter().any(|part| part.has_material) {
            report(ProblemKind::NoMaterial, "has no material");
        }
    }
    problems
}
