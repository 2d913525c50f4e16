//! What the page draws: cards with marks on them.

use std::collections::BTreeMap;

use indico::timetable::Entry;
use indico_agenda::checks::{self, Problem, ProblemKind};
use indico_agenda::{Activity, Key, Programme};
use indico_model::EntryKind;
use indico_model::people::StoredPerson;
use indico_model::text::comma_list;
use indico_model::time::{Date, LocalTime, Zone};
use serde::Serialize;

use crate::workflows::timetable::{Outcome, TimetableChange};

const NAMES_ON_A_CARD: usize = 3;

#[derive(Serialize)]
pub struct Drawing {
    title: String,
    /// What it shows, if not simply the timetable.
    note: Option<&'static str>,
    timezone: Zone,
    /// The only day to show.
    day: Option<Date>,
    cards: Vec<Card>,
}

#[derive(Serialize)]
struct Card {
    kind: EntryKind,
    title: String,
    /// `None` for an unscheduled talk.
    times: Option<[LocalTime; 2]>,
    room: String,
    people: Option<String>,
    session: Option<String>,
    marks: Vec<Mark>,
    /// What is inside a block.
    cards: Vec<Card>,
}

#[derive(Serialize)]
struct Mark {
    kind: MarkKind,
    text: String,
    /// When a problem is.
    times: Option<[LocalTime; 2]>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum MarkKind {
    New,
    Moved,
    Changed,
    #[serde(untagged)]
    Problem(ProblemKind),
}

type Marks = BTreeMap<Key, Vec<Mark>>;

impl Drawing {
    /// An entry whose block is not among them stands by itself.
    pub fn of_entries(title: String, zone: &Zone, day: Option<Date>, entries: &[&Entry]) -> Self {
        let card = |entry: &&Entry| {
            let card = Card {
                kind: entry.kind,
                title: entry.shown_title().to_owned(),
                times: Some([entry.start, entry.end].map(|time| zone.local(time))),
                room: entry.room.clone(),
                people: names(entry.people.iter()),
                session: entry.session.as_ref().map(|session| session.title.clone()),
                marks: Vec::new(),
                cards: Vec::new(),
            };
            (entry.id, entry.parent, card)
        };
        Self { title, note: None, timezone: zone.clone(), day, cards: nest(entries.iter().map(card)) }
    }

    pub fn of_problems(title: &str, programme: &Programme, day: Option<Date>, problems: &[Problem]) -> Self {
        let mut marks = Marks::new();
        problems.iter().for_each(|problem| mark_problem(&mut marks, programme, problem));
        Self { day, ..Self::of_programme(title, programme, marks) }
    }

    /// The timetable after an agenda, with what that changes and with any overlaps.
    pub fn of_change(planned: &TimetableChange, outcome: &Outcome, is_dry_run: bool) -> Self {
        let (title, before, after) = (&planned.live.event.title, &planned.plan.before, &outcome.programme);
        let changes = after.activities().filter_map(|(key, _)| Some((key, vec![change(before, after, key)?])));
        let mut marks: Marks = changes.collect();
        let is_overlap = |it: &&Problem| matches!(it.kind, ProblemKind::RoomOverlap | ProblemKind::SpeakerOverlap);
        checks::problems(after, None).iter().filter(is_overlap).for_each(|it| mark_problem(&mut marks, after, it));
        let note = if is_dry_run { "Preview: nothing is saved yet" } else { "As saved" };
        Self { note: Some(note), ..Self::of_programme(title, after, marks) }
    }

    fn of_programme(title: &str, programme: &Programme, mut marks: Marks) -> Self {
        let card = |(key, activity): (Key, &Activity)| {
            let card = Card {
                kind: activity.kind,
                title: programme.title(key).to_owned(),
                times: programme
                    .shown_period(key)
                    .map(|period| [period.start, period.end].map(|time| programme.zone.local(time))),
                room: programme.room_of(key).to_owned(),
                people: names(activity.speakers()),
                session: activity.session.map(|session| programme[session].title.clone()),
                marks: marks.remove(&key).unwrap_or_default(),
                cards: Vec::new(),
            };
            (card.times.is_some() || !card.marks.is_empty()).then_some((key, activity.parent, card))
        };
        let cards = nest(programme.activities().filter_map(card));
        Self { title: title.to_owned(), note: None, timezone: programme.zone.clone(), day: None, cards }
    }
}

fn names<'a>(people: impl Iterator<Item = &'a StoredPerson>) -> Option<String> {
    let mut names = people.map(StoredPerson::name).peekable();
    names.peek().is_some().then(|| comma_list(names, NAMES_ON_A_CARD))
}

/// Puts each card, given with its id and its block's, into its block.
fn nest<Id: Ord>(cards: impl Iterator<Item = (Id, Option<Id>, Card)>) -> Vec<Card> {
    let (outer, inner): (Vec<_>, Vec<_>) = cards.partition(|(_, parent, _)| parent.is_none());
    let mut outer: BTreeMap<_, _> = outer.into_iter().map(|(id, _, card)| (id, card)).collect();
    for (id, parent, card) in inner {
        match parent.and_then(|parent| outer.get_mut(&parent)) {
            Some(block) => block.cards.push(card),
            None => _ = outer.insert(id, card),
        }
    }
    outer.into_values().collect()
}

fn mark_problem(marks: &mut Marks, programme: &Programme, problem: &Problem) {
    let times = problem.period.map(|period| [period.start, period.end].map(|time| programme.zone.local(time)));
    for key in &problem.keys {
        let mark = Mark { kind: MarkKind::Problem(problem.kind), text: problem.message.clone(), times };
        marks.entry(*key).or_default().push(mark);
    }
}

fn change(before: &Programme, after: &Programme, key: Key) -> Option<Mark> {
    let mark = |kind, text: &str| Some(Mark { kind, text: text.to_owned(), times: None });
    let new = &after[key];
    let Some((old, period)) = before.known(key).and_then(|old| Some((old, old.period()?))) else {
        return new.start.and(mark(MarkKind::New, if before.known(key).is_some() { "in the timetable" } else { "" }));
    };
    if old.start != new.start || !before.is_in_room(key, after.room_of(key)) {
        let (start, room) = (before.zone.local(period.start), before.room_of(key));
        let same_day = new.start.is_some_and(|time| after.day(time) == start.date());
        let time = start.0.strftime(if same_day { "%H:%M" } else { "%-d %b %H:%M" });
        let room = if after.is_in_room(key, room) || room.is_empty() { String::new() } else { format!(", {room}") };
        return mark(MarkKind::Moved, &format!("from {time}{room}"));
    }
    let differences = [
        ("title", old.title != new.title),
        ("length", old.length != new.length),
        ("session", old.session != new.session),
        ("people", old.people != new.people),
        ("description", old.description != new.description),
        ("subcontributions", old.subcontributions != new.subcontributions),
    ];
    let changed: Vec<_> = differences.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect();
    mark(MarkKind::Changed, &changed.join(", ")).filter(|_| !changed.is_empty())
}
