//! Problems by the cards that they are about. The page words them, for their messages are meant for agents.

use std::collections::BTreeMap;

use indico_agenda::checks::{self, Problem, ProblemKind};
use indico_agenda::{Key, Period, Programme};
use serde::Serialize;

use super::{Places, Times, times};

#[derive(Serialize)]
pub struct DrawnProblem {
    kind: ProblemKind,
    cards: Vec<usize>,
    times: Option<Times>,
    /// Beside a change: whether it was there before, and no smaller.
    is_old: bool,
}

impl DrawnProblem {
    pub fn new(problem: &Problem, programme: &Programme, places: &Places) -> Self {
        let cards = problem.keys.iter().filter_map(|key| places.get(key).copied()).collect();
        Self { kind: problem.kind, cards, times: times(programme, problem.period), is_old: false }
    }
}

/// What does not fit together after a change. What a programme merely lacks so far is left to a check.
pub fn clashes(before: &Programme, after: &Programme, places: &Places) -> Vec<DrawnProblem> {
    use ProblemKind::{Gap, NoMaterial, NoSpeaker, Unscheduled};
    let found = |programme| {
        let all = checks::problems(programme, None).into_iter();
        all.filter(|problem| !matches!(problem.kind, Gap | Unscheduled | NoSpeaker | NoMaterial))
    };
    let identity =
        |problem: &Problem| (problem.kind, problem.keys.iter().min().copied(), problem.keys.iter().max().copied());
    let extent = |problem: &Problem| problem.period.map(Period::length);
    let earlier: BTreeMap<_, _> = found(before).map(|problem| (identity(&problem), extent(&problem))).collect();
    // In a pile, a third entry can change which two are paired.
    let is_as_before = |key: &Key| {
        before.known(*key).is_some_and(|old| {
            let new = &after[*key];
            (old.period(), old.parent, &old.people) == (new.period(), new.parent, &new.people)
                && old.subcontributions == new.subcontributions
                && before.is_in_room(*key, after.room_of(*key))
        })
    };
    let drawn = |problem: Problem| {
        let is_old = earlier.get(&identity(&problem)).is_some_and(|was| *was >= extent(&problem))
            || problem.keys.iter().all(is_as_before);
        DrawnProblem { is_old, ..DrawnProblem::new(&problem, after, places) }
    };
    found(after).map(drawn).collect()
}
