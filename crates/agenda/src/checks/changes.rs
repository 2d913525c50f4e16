//! The overlaps that a change brings about.

use indico_model::{Cause, Warning};

use super::outline::{Outline, Role, TopEntry};
use super::plenaries::{self, Pairs};
use super::{Problem, clashes};
use crate::{Key, Programme};

/// How many overlaps a write's warnings name.
const WARNINGS_SHOWN: usize = 10;

pub fn new_overlaps(before: &Programme, after: &Programme) -> Vec<Warning> {
    let found = brought_about(before, after);
    let mut warnings: Vec<_> =
        found.iter().take(WARNINGS_SHOWN).map(|problem| Warning::from(&problem.message)).collect();
    if found.len() > WARNINGS_SHOWN {
        let more = found.len() - WARNINGS_SHOWN;
        warnings.push(Warning::because(Cause::MoreOverlaps, format!("There are {more} more overlaps.")));
    }
    warnings
}

/// The gravest kinds first.
pub fn brought_about(before: &Programme, after: &Programme) -> Vec<Problem> {
    let (old, new) = (Outline::of(before), Outline::of(after));
    let (old_pairs, mut pairs) = (plenaries::find(&old), plenaries::find(&new));
    add_collisions(&old, &new, &mut pairs);
    pairs.retain(|(one, other), shared| {
        let earlier = old_pairs.get(&(*one, *other)).or(old_pairs.get(&(*other, *one)));
        earlier.is_none_or(|earlier| earlier.length() < shared.length())
    });
    let mut found = new_clashes(before, &new);
    found.extend(plenaries::as_problems(after, pairs));
    found.sort_by_key(|problem| (problem.kind, problem.period));
    found
}

fn new_clashes(before: &Programme, outline: &Outline) -> Vec<Problem> {
    let after = outline.programme;
    let is_changed = |key: Key| {
        before.known(key).is_none_or(|old| {
            let new = &after[key];
            (old.period(), old.parent, &old.people) != (new.period(), new.parent, &new.people)
                || before.room_of(key) != after.room_of(key)
        })
    };
    // Two activities that move together overlap no more than they did.
    let shift = |key: &Key| {
        let (old, new) = (before.known(*key)?, &after[*key]);
        (old.length == new.length && old.parent == new.parent).then_some(new.start?.duration_since(old.start?))
    };
    let mut found = clashes::find(outline, is_changed);
    found.retain(|problem| {
        let [one, other] = [problem.keys.first(), problem.keys.last()].map(|key| key.and_then(shift));
        one.is_none_or(|by| by.is_zero()) || one != other
    });
    found
}

/// Entries that came one after the other, of which one had everybody to itself, and the first of which now ends in
/// the second. The new timetable alone may not show that this is unintended.
fn add_collisions(old: &Outline, new: &Outline, pairs: &mut Pairs) {
    let was_for_all = |entry: &TopEntry| old.beside(entry).next().is_none();
    let known = new.entries().iter().filter(|it| it.role != Role::Backdrop);
    let known: Vec<_> = known.filter_map(|now| old.get(now.key).map(|was| (was, now, was_for_all(was)))).collect();
    for (first_was, first, first_for_all) in &known {
        for (second_was, second, second_for_all) in &known {
            let followed = first_was.period.end <= second_was.period.start;
            if !followed || !first.period.overlaps(second.period) || !(*first_for_all || *second_for_all) {
                continue;
            }
            let shared = first.period.shared_with(second.period);
            let joins_it = shared.length() * 2 > first.period.length() || second.period.start <= first.period.start;
            let is_noticed = new.share_a_room(first, second) || pairs.contains_key(&(second.key, first.key));
            if !joins_it && !is_noticed && !first.pauses_for(second.period) {
                pairs.insert((first.key, second.key), shared);
            }
        }
    }
}
