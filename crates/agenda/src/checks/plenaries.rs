//! What is meant for everybody, and overlaps something in another room.

use std::collections::{BTreeMap, BTreeSet};

use indico_model::text::{comma_list, fold};
use indico_model::time::{SignedDuration, Timestamp};

use super::outline::{Lane, Outline, Role, TopEntry};
use super::{Problem, ProblemKind};
use crate::period::{MINUTE, later};
use crate::{Key, Period, Programme};

/// How words begin that make a title a plenary's, in several languages.
const PLENARY_WORDS: [&str; 4] = ["plenar", "plenier", "plenum", "keynote"];
/// A break of this length has room for side meetings.
const MEAL: SignedDuration = SignedDuration::from_mins(45);
/// A track that ends at most this long before a break stops for it.
const WAY_TO_A_BREAK: SignedDuration = SignedDuration::from_mins(15);
const RIVALS_NAMED: usize = 2;

/// A plenary or break and what it overlaps, with the time that they share.
pub(super) type Pairs = BTreeMap<(Key, Key), Period>;

pub(super) fn find(outline: &Outline) -> Pairs {
    let named: BTreeSet<_> = outline
        .with_role(Role::Sitting)
        .map(|it| it.key)
        .filter(|key| is_named_a_plenary(outline.programme, *key))
        .collect();
    let mut pairs = Pairs::new();
    for entry in outline.entries() {
        let is_rival = |other: &&TopEntry| !outline.share_a_room(entry, other) && !other.pauses_for(entry.period);
        let rivals = outline.beside(entry).filter(is_rival).filter(|other| !entry.pauses_for(other.period));
        let rivals = match entry.role {
            Role::Backdrop => continue,
            Role::Break => of_break(outline, entry, rivals.collect()),
            Role::Sitting if named.contains(&entry.key) => rivals.filter(|other| !named.contains(&other.key)).collect(),
            Role::Sitting => of_sitting(outline.programme, entry, rivals.collect()),
        };
        for rival in rivals {
            if !pairs.contains_key(&(rival.key, entry.key)) {
                pairs.insert((entry.key, rival.key), entry.period.shared_with(rival.period));
            }
        }
    }
    pairs
}

fn is_named_a_plenary(programme: &Programme, key: Key) -> bool {
    let session = programme[key].session.map_or("", |session| &programme[session].title);
    let title = fold(&format!("{session} {}", programme[key].title));
    title.split(|letter: char| !letter.is_alphabetic()).any(|word| PLENARY_WORDS.iter().any(|it| word.starts_with(it)))
}

/// Without a telling title, a plenary is a talk outside the sessions, or something that mostly runs alone and reaches
/// into them.
fn of_sitting<'a>(programme: &Programme, entry: &TopEntry, mut rivals: Vec<&'a TopEntry>) -> Vec<&'a TopEntry> {
    let is_lone_talk = programme[entry.key].is_contribution() && rivals.iter().all(|it| programme[it.key].is_block());
    if !is_lone_talk {
        rivals.retain(|rival| !entry.is_parallel && !entry.period.contains(rival.period));
    }
    let are_parallel = rivals.iter().zip(rivals.iter().skip(1)).any(|(one, next)| one.period.overlaps(next.period));
    if are_parallel { rivals } else { Vec::new() }
}

/// Nothing is wrong with a break of one track, with tracks that take turns, or with a meeting over lunch.
fn of_break<'a>(outline: &'a Outline, pause: &TopEntry, mut rivals: Vec<&'a TopEntry>) -> Vec<&'a TopEntry> {
    let (programme, period) = (outline.programme, pause.period);
    let tracks = || outline.with_role(Role::Sitting).filter(|it| it.is_parallel);
    let is_in_a_track = || {
        matches!(pause.lane, Lane::Room(_))
            && tracks().any(|it| it.lane == pause.lane && programme.day(it.period.start) == programme.day(period.start))
    };
    if rivals.is_empty() || is_in_a_track() {
        return Vec::new();
    }
    let lanes_at = |time: Timestamp| -> BTreeSet<&Lane> {
        rivals.iter().filter(|it| it.period.overlaps(Period::new(time, MINUTE))).map(|it| &it.lane).collect()
    };
    let (at_first, at_last) = (lanes_at(period.start), lanes_at(later(period.end, -MINUTE)));
    let just_before = later(period.start, -WAY_TO_A_BREAK)..=period.start;
    let a_track_stops = tracks()
        .any(|it| it.pauses_for(period) || just_before.contains(&it.period.end) && !at_first.contains(&it.lane));
    rivals.retain(|rival| {
        let takes_another_turn = a_track_stops && at_first.contains(&rival.lane) && at_last.contains(&rival.lane);
        let is_side_meeting = period.length() >= MEAL && period.contains(rival.period);
        !takes_another_turn && !is_side_meeting
    });
    rivals
}

/// One problem for each plenary or break, however many sessions it overlaps.
pub(super) fn as_problems(programme: &Programme, pairs: Pairs) -> Vec<Problem> {
    let mut rivals = BTreeMap::<Key, Vec<(Period, Key)>>::new();
    for ((key, rival), shared) in pairs {
        rivals.entry(key).or_default().push((shared, rival));
    }
    let problem = |(key, mut rivals): (Key, Vec<(Period, Key)>)| {
        rivals.sort();
        let described = comma_list(rivals.iter().map(|(_, rival)| programme.describe(*rival)), RIVALS_NAMED);
        Problem {
            kind: ProblemKind::PlenaryOverlap,
            keys: [key].into_iter().chain(rivals.iter().map(|(_, rival)| *rival)).collect(),
            period: rivals.iter().map(|(shared, _)| *shared).reduce(Period::hull),
            message: format!("The {} overlaps {described}.", programme.describe(key)),
        }
    };
    rivals.into_iter().map(problem).collect()
}
