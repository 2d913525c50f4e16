//! A room or a person that is needed twice at once.

use std::collections::{BTreeMap, BTreeSet};

use indico_model::text::fold;

use super::outline::{Outline, Role};
use super::{Problem, ProblemKind};
use crate::{Key, Period, Programme};

/// What only one activity at a time can use.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Resource {
    /// A named room, or the unnamed one of a block or of the top level.
    Room(String, Option<Key>),
    Person(String),
}

/// The clashes in which at least one side is `of_interest`.
pub(super) fn find(outline: &Outline, of_interest: impl Fn(Key) -> bool) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (resource, mut uses) in uses(outline) {
        uses.sort();
        // By their ends. Each activity is paired with one, so a pile of n gives n problems, not n².
        let mut running = Vec::<(Period, Key, bool)>::new();
        for (period, key) in uses {
            let is_of_interest = of_interest(key);
            running.retain(|(other, ..)| other.end > period.start);
            let rivals =
                running.iter().rev().filter(|(other, _, too)| other.overlaps(period) && (is_of_interest || *too));
            // A person may clash both as a chair and as a speaker.
            let (blocks, others): (Vec<_>, _) = rivals.partition(|(_, other, _)| {
                matches!(resource, Resource::Person(_)) && outline.programme[*other].is_block()
            });
            let clash_with = |(slot, other, _): &(Period, Key, bool)| {
                clash(outline, &resource, [*other, key], slot.shared_with(period))
            };
            problems.extend([blocks, others].into_iter().filter_map(|rivals| rivals.into_iter().find_map(clash_with)));
            let position = running.partition_point(|(other, ..)| other.end <= period.end);
            running.insert(position, (period, key, is_of_interest));
        }
    }
    problems
}

fn uses(outline: &Outline) -> BTreeMap<Resource, Vec<(Period, Key)>> {
    let (programme, mut uses) = (outline.programme, BTreeMap::<_, Vec<_>>::new());
    for (key, activity, own_period) in programme.scheduled() {
        let period = programme.shown_period(key).unwrap_or(own_period);
        if activity.parent.is_none() || !programme.is_poster(key) {
            // What is in its block's room clashes with its neighbours; the block answers for it to the outside.
            let room = programme.room_of(key);
            let inside = activity.parent.filter(|block| programme.is_in_room(*block, room));
            uses.entry(Resource::Room(fold(room), inside)).or_default().push((period, key));
        }
        let needs_its_people =
            activity.is_contribution() || outline.get(key).is_some_and(|it| it.role == Role::Sitting);
        let names: BTreeSet<_> = activity.speakers().filter(|_| needs_its_people).map(|it| fold(&it.name())).collect();
        for name in names {
            uses.entry(Resource::Person(name)).or_default().push((period, key));
        }
    }
    uses
}

fn clash(outline: &Outline, resource: &Resource, keys: [Key; 2], period: Period) -> Option<Problem> {
    let (programme, [one, other]) = (outline.programme, keys);
    match resource {
        Resource::Person(name) => person_clash(programme, name, keys, period),
        Resource::Room(..)
            if outline.get(one).zip(outline.get(other)).is_some_and(|(a, b)| !outline.share_a_room(a, b)) =>
        {
            None
        }
        Resource::Room(room, _) => {
            let place = if room.is_empty() { String::new() } else { format!(" in {}", programme.room_of(one)) };
            let message = format!("The {} and {} overlap{place}.", programme.describe(one), programme.describe(other));
            Some(Problem { kind: ProblemKind::RoomOverlap, keys: keys.into(), period: Some(period), message })
        }
    }
}

fn person_clash(programme: &Programme, name: &str, mut keys: [Key; 2], period: Period) -> Option<Problem> {
    keys.sort_by_key(|key| !programme[*key].is_block());
    let [one, other] = keys;
    let (kind, is_one_place) = match programme[one].is_block() {
        // A session's conveners are often named on each of its parallel blocks.
        true if programme[other].is_block() => return None,
        true => (ProblemKind::ChairOverlap, programme[other].parent == Some(one)),
        false => {
            (ProblemKind::SpeakerOverlap, programme.is_poster(one) && programme[one].parent == programme[other].parent)
        }
    };
    if is_one_place {
        return None;
    }
    let named = |key: Key| programme[key].speakers().find(|person| fold(&person.name()) == name);
    let (person, namesake) = (named(one)?, named(other)?);
    if person.known_email().zip(namesake.known_email()).is_some_and(|(one, other)| one != other) {
        return None;
    }
    let (name, first, second) = (person.name(), programme.describe(one), programme.describe(other));
    let message = match kind {
        ProblemKind::ChairOverlap => format!("{name} chairs {first} and speaks in {second}."),
        _ => format!("{name} speaks in both {first} and {second}."),
    };
    Some(Problem { kind, keys: keys.into(), period: Some(period), message })
}
