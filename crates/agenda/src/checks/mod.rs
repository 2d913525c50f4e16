//! What an organiser would want to fix in a timetable. Indico itself refuses none of it.

mod changes;
mod clashes;
mod gaps;
mod outline;
mod plenaries;
mod talks;

use indico_model::time::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use changes::{brought_about, new_overlaps};

use crate::{Key, Period, Programme};
use outline::Outline;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    RoomOverlap,
    PlenaryOverlap,
    SpeakerOverlap,
    ChairOverlap,
    Overrun,
    Gap,
    Unscheduled,
    NoSpeaker,
    NoMaterial,
}

impl ProblemKind {
    /// Whether it is about two activities at once.
    pub fn is_overlap(self) -> bool {
        matches!(self, Self::RoomOverlap | Self::PlenaryOverlap | Self::SpeakerOverlap | Self::ChairOverlap)
    }

    /// Whether finding it takes the talks' subcontributions.
    pub fn needs_subcontributions(self) -> bool {
        matches!(self, Self::Overrun | Self::NoSpeaker | Self::NoMaterial)
    }

    /// Whether the times and rooms of the entries are enough to find it.
    pub fn needs_only_slots(self) -> bool {
        matches!(self, Self::RoomOverlap | Self::PlenaryOverlap | Self::Gap)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    /// The activities that overlap, or the one at fault. A plenary, break or chaired block comes first.
    pub keys: Vec<Key>,
    pub period: Option<Period>,
    pub message: String,
}

/// Every problem, the gravest kinds first. Unscheduled contributions belong to no `day`, so one day's check leaves them
/// out.
pub fn problems(programme: &Programme, day: Option<Date>) -> Vec<Problem> {
    let outline = Outline::of(programme);
    let mut problems = clashes::find(&outline, |_| true);
    problems.extend(plenaries::as_problems(programme, plenaries::find(&outline)));
    problems.extend(gaps::find(&outline));
    problems.extend(talks::find(programme));
    problems.retain(|problem| day.is_none() || problem.period.map(|period| programme.day(period.start)) == day);
    problems.sort_by_key(|problem| (problem.kind, problem.period));
    problems
}
