//! What an organiser would want to fix in a timetable. Indico itself refuses none of it.

use std::collections::{BTreeMap, BTreeSet};

use indico_model::people::StoredPerson;
use indico_model::text::fold;
use indico_model::time::Date;
use indico_model::{Cause, Warning};
use serde::Serialize;

use crate::{Key, Period, Programme};

/// How many overlaps a write's warnings name.
const WARNINGS_SHOWN: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    /// The two activities that overlap, or the one at fault.
    pub keys: Vec<Key>,
    pub period: Option<Period>,
    pub message: String,
}

/// Every problem, the gravest kinds first. Unscheduled contributions belong to no `day`, so one day's check leaves them
/// out.
pub fn problems(programme: &Programme, day: Option<Date>) -> Vec<Problem> {
    let mut problems = overlaps(programme, |_| true);
    problems.extend(gaps(programme));
    for (key, contribution) in programme.activities().filter(|(_, activity)| activity.is_contribution()) {
        let faults = [
            (ProblemKind::Unscheduled, contribution.start.is_none(), "slot"),
            (ProblemKind::NoSpeaker, contribution.speakers().next().is_none(), "speaker"),
            (ProblemKind::NoMaterial, contribution.start.is_some() && !contribution.has_material, "material"),
        ];
        problems.extend(faults.into_iter().filter(|(_, applies, _)| *applies).map(|(kind, _, lack)| Problem {
            kind,
            keys: vec![key],
            period: programme.shown_period(key),
            message: format!("The {} has no {lack}.", programme.name(key)),
        }));
    }
    problems.retain(|problem| day.is_none() || problem.period.map(|period| programme.day(period.start)) == day);
    problems.sort_by_key(|problem| (problem.kind, problem.period));
    problems
}

/// Warnings about the overlaps that a change brings about.
pub fn new_overlaps(before: &Programme, after: &Programme) -> Vec<Warning> {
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
    let mut found = overlaps(after, is_changed);
    found.retain(|problem| {
        let [one, other] = [problem.keys.first(), problem.keys.last()].map(|key| key.and_then(shift));
        one.is_none_or(|by| by.is_zero()) || one != other
    });
    let mut warnings: Vec<_> =
        found.iter().take(WARNINGS_SHOWN).map(|problem| Warning::from(&problem.message)).collect();
    if found.len() > WARNINGS_SHOWN {
        let more = found.len() - WARNINGS_SHOWN;
        warnings.push(Warning::because(Cause::MoreOverlaps, format!("There are {more} more overlaps.")));
    }
    warnings
}

/// What only one activity at a time can use.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Resource {
    /// A named room, or the unnamed one of a block or of the top level.
    Room(String, Option<Key>),
    Speaker(String),
}

/// The overlaps in which at least one side is `of_interest`.
fn overlaps(programme: &Programme, of_interest: impl Fn(Key) -> bool) -> Vec<Problem> {
    let mut uses = BTreeMap::<Resource, Vec<(Period, Key)>>::new();
    for (key, activity, own_period) in programme.scheduled() {
        let block = activity.parent.filter(|_| programme.is_poster(key));
        let period = programme.shown_period(key).unwrap_or(own_period);
        if block.is_none() {
            // What is in its block's room clashes with its neighbours; the block answers for it to the outside.
            let room = programme.room_of(key);
            let inside = activity.parent.filter(|block| programme.is_in_room(*block, room));
            uses.entry(Resource::Room(fold(room), inside)).or_default().push((period, key));
        }
        let names: BTreeSet<_> =
            activity.speakers().filter(|_| activity.is_contribution()).map(|person| fold(&person.name())).collect();
        for name in names {
            uses.entry(Resource::Speaker(name)).or_default().push((period, key));
        }
    }
    let mut problems = Vec::new();
    for (resource, mut uses) in uses {
        uses.sort();
        // Each activity is paired with the one still running that ends last, so a pile of n gives n problems, not n².
        let (mut running, mut running_of_interest) = (None::<(Period, Key)>, None::<(Period, Key)>);
        for (period, key) in uses {
            let is_of_interest = of_interest(key);
            let rival = if is_of_interest { running } else { running_of_interest };
            if let Some((other_period, other)) = rival.filter(|(other, _)| other.overlaps(period)) {
                let shared = Period { start: period.start, end: period.end.min(other_period.end) };
                problems.extend(clash(programme, &resource, [other, key], shared));
            }
            let longest = |so_far: Option<(Period, Key)>| {
                so_far.filter(|(other, _)| other.end > period.end).or(Some((period, key)))
            };
            running = longest(running);
            if is_of_interest {
                running_of_interest = longest(running_of_interest);
            }
        }
    }
    problems.sort_by_key(|problem| (problem.kind, problem.period));
    problems
}

fn clash(programme: &Programme, resource: &Resource, keys: [Key; 2], period: Period) -> Option<Problem> {
    let [one, other] = keys;
    let both = format!("{} and {}", programme.describe(one), programme.describe(other));
    let (kind, message) = match resource {
        Resource::Room(room, _) if room.is_empty() => (ProblemKind::RoomOverlap, format!("The {both} overlap.")),
        Resource::Room(..) => (ProblemKind::RoomOverlap, format!("The {both} overlap in {}.", programme.room_of(one))),
        Resource::Speaker(name) => {
            let speaker = |key: Key| programme[key].speakers().find(|person| fold(&person.name()) == *name);
            let (speaker, namesake) = (speaker(one)?, speaker(other)?);
            let side_by_side = programme.is_poster(one) && programme[one].parent == programme[other].parent;
            if side_by_side || have_other_emails(speaker, namesake) {
                return None;
            }
            (ProblemKind::SpeakerOverlap, format!("{} speaks in both {both}.", speaker.name()))
        }
    };
    Some(Problem { kind, keys: keys.into(), period: Some(period), message })
}

fn have_other_emails(one: &StoredPerson, other: &StoredPerson) -> bool {
    let email = |person: &StoredPerson| person.email.clone().filter(|email| !email.is_empty());
    email(one).zip(email(other)).is_some_and(|(one, other)| one != other)
}

/// Time with nothing on in blocks that have contents.
fn gaps(programme: &Programme) -> Vec<Problem> {
    let mut contents = BTreeMap::<Key, Vec<Period>>::new();
    for (block, period) in programme.scheduled().filter_map(|(_, activity, period)| Some((activity.parent?, period))) {
        contents.entry(block).or_default().push(period);
    }
    let mut problems = Vec::new();
    for (block, mut periods) in contents {
        let shows_posters = programme[block].session.is_some_and(|session| programme[session].is_poster);
        let Some(bounds) = programme[block].period().filter(|_| !shows_posters) else { continue };
        periods.sort();
        let mut free_from = bounds.start;
        for period in periods.into_iter().chain([Period { start: bounds.end, ..bounds }]) {
            if free_from < period.start {
                let gap = Period { start: free_from, end: period.start };
                let message = format!("The {} has nothing on from {}.", programme.name(block), programme.times(gap));
                problems.push(Problem { kind: ProblemKind::Gap, keys: vec![block], period: Some(gap), message });
            }
            free_from = free_from.max(period.end);
        }
    }
    problems
}
