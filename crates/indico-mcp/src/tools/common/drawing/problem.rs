//! Problems by the cards that they are about. The page words them, for their messages are meant for agents.

use std::collections::{BTreeMap, BTreeSet};

use indico_agenda::checks::{self, Problem, ProblemKind};
use indico_agenda::{Activity, Key, Period, Programme};
use indico_model::time::SignedDuration;
use serde::Serialize;

use super::{CardIndices, Times, times};

#[derive(Serialize)]
pub struct DrawnProblem {
    kind: ProblemKind,
    cards: Vec<usize>,
    times: Option<Times>,
    /// Beside a change: whether it was there before, and no smaller.
    is_old: bool,
}

impl DrawnProblem {
    pub fn new(problem: &Problem, programme: &Programme, indices: &CardIndices) -> Self {
        let cards = problem.keys.iter().filter_map(|key| indices.get(key).copied()).collect();
        Self { kind: problem.kind, cards, times: times(programme, problem.period), is_old: false }
    }
}

/// What does not fit together after a change. What a programme merely lacks so far is left to a check.
pub fn clashes(before: &Programme, after: &Programme, indices: &CardIndices) -> Vec<DrawnProblem> {
    let found = |programme| {
        let all = checks::problems(programme, None).into_iter();
        all.filter(|problem| problem.kind.is_overlap() || problem.kind == ProblemKind::Overrun)
    };
    let earlier: BTreeMap<_, _> = found(before).map(|problem| (identity(&problem), extent(&problem))).collect();
    let was_there = |problem: &Problem| {
        let is_no_larger = match problem.kind {
            ProblemKind::Overrun => {
                problem.keys.iter().all(|key| excess(before.known(*key)) >= excess(after.known(*key)))
            }
            _ => earlier.get(&identity(problem)).is_some_and(|was| *was >= extent(problem)),
        };
        // In a pile, a third entry can change which two are paired.
        is_no_larger || problem.keys.iter().all(|key| is_as_before(before, after, *key))
    };
    let drawn = |problem: &Problem, is_old| DrawnProblem { is_old, ..DrawnProblem::new(problem, after, indices) };
    let is_plenary = |problem: &Problem| problem.kind == ProblemKind::PlenaryOverlap;
    let brought = checks::brought_about(before, after);
    let mut clashes: Vec<_> = brought.iter().map(|it| drawn(it, !is_plenary(it) && was_there(it))).collect();
    let told: BTreeSet<_> = brought.iter().map(identity).collect();
    for mut problem in found(after).filter(|problem| !told.contains(&identity(problem))) {
        if !is_plenary(&problem) {
            clashes.push(drawn(&problem, was_there(&problem)));
            continue;
        }
        // One plenary can have old rivals and new ones.
        if let Some(new) = brought.iter().find(|it| is_plenary(it) && it.keys.first() == problem.keys.first()) {
            problem.keys.retain(|key| new.keys.first() == Some(key) || !new.keys.contains(key));
        }
        clashes.extend((problem.keys.len() > 1).then(|| drawn(&problem, true)));
    }
    clashes
}

fn identity(problem: &Problem) -> (ProblemKind, BTreeSet<Key>) {
    (problem.kind, problem.keys.iter().copied().collect())
}

fn extent(problem: &Problem) -> Option<SignedDuration> {
    problem.period.map(Period::length)
}

/// By how many minutes a talk's subcontributions are longer than it.
fn excess(talk: Option<&Activity>) -> Option<i64> {
    talk.map(|talk| talk.subcontributions.iter().map(|part| part.length.as_mins()).sum::<i64>() - talk.length.as_mins())
}

fn is_as_before(before: &Programme, after: &Programme, key: Key) -> bool {
    before.known(key).is_some_and(|old| {
        let new = &after[key];
        (old.period(), old.parent, &old.people) == (new.period(), new.parent, &new.people)
            && old.subcontributions == new.subcontributions
            && before.is_in_room(key, after.room_of(key))
    })
}
