//! What the timetable page draws: cards, what changes of them, and the problems between them.

mod card;
mod change;
mod problem;
mod subcontributions;

use std::collections::{BTreeMap, BTreeSet};

use indico::timetable::Entry;
use indico_agenda::checks::{self, Problem, ProblemKind};
use indico_agenda::{ItemOutcome, Key, Period, Programme};
use indico_model::time::{Date, LocalTime, Zone};
use serde::Serialize;

use crate::workflows::timetable::{Outcome, TimetableChange};
use card::Card;
use problem::DrawnProblem;

#[derive(Serialize)]
pub struct Drawing {
    title: String,
    purpose: Purpose,
    timezone: Zone,
    /// The only day to show.
    day: Option<Date>,
    /// What else narrows it, each in words that follow "Filtered:".
    filters: Vec<String>,
    /// The only problems that were looked for, if not all.
    kinds: Vec<ProblemKind>,
    /// Cards and problems refer to a card by its place in this list.
    cards: Vec<Card>,
    problems: Vec<DrawnProblem>,
    /// The call's warnings that `problems` already tell in words for people.
    retold: Vec<String>,
    omits_subcontributions: bool,
    #[serde(skip)]
    has_subcontributions: bool,
    /// Of the whole event, if it was all read.
    #[serde(skip)]
    talk_count: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Purpose {
    Timetable,
    Check,
    Preview,
    Saved,
}

type Times = [LocalTime; 2];
/// Where each activity's card is in the list.
type CardIndices = BTreeMap<Key, usize>;

impl Drawing {
    /// An entry whose block is not among them stands by itself. `talk_count` is the whole event's.
    pub fn of_entries(
        title: String,
        zone: &Zone,
        day: Option<Date>,
        entries: &[&Entry],
        talk_count: Option<usize>,
    ) -> Self {
        let indices: BTreeMap<_, _> = entries.iter().map(|entry| entry.id).zip(0..).collect();
        let card = |entry: &&Entry| Card::of_entry(entry, zone, entry.parent.and_then(|id| indices.get(&id).copied()));
        Self { day, talk_count, ..Self::new(title, Purpose::Timetable, zone, entries.iter().map(card).collect()) }
    }

    pub fn of_problems(title: &str, programme: &Programme, day: Option<Date>, problems: &[Problem]) -> Self {
        let at_fault: BTreeSet<_> = problems.iter().flat_map(|problem| &problem.keys).collect();
        let indices = indices(programme, |key| at_fault.contains(&key));
        let problems = problems.iter().map(|problem| DrawnProblem::new(problem, programme, &indices)).collect();
        Self { day, problems, ..Self::of_programme(title, Purpose::Check, programme, &indices) }
    }

    /// The timetable after an agenda, with what that changes and with any clashes.
    pub fn of_change(planned: &TimetableChange, items: &[ItemOutcome], outcome: &Outcome, is_preview: bool) -> Self {
        let (title, before, after) = (&planned.live.event.title, &planned.plan.before, &outcome.programme);
        let change = |(key, _)| Some((key, change::of_activity(before, outcome, key)?));
        let mut changes: BTreeMap<_, _> = after.activities().filter_map(change).collect();
        let indices = indices(after, |key| changes.contains_key(&key));
        let purpose = if is_preview { Purpose::Preview } else { Purpose::Saved };
        let mut drawing = Self::of_programme(title, purpose, after, &indices);
        drawing.problems = problem::clashes(before, after, &indices);
        drawing.retold = checks::new_overlaps(before, after).into_iter().map(|warning| warning.message).collect();
        drawing.has_subcontributions |= has_subcontributions(before);
        for (key, card) in indices.keys().zip(&mut drawing.cards) {
            card.change = changes.remove(key).map(|change| change.placed(&indices));
            card.subcontributions = change::of_subcontributions(before.known(*key), &after[*key]);
        }
        for item in items {
            if let Some(card) = indices.get(&item.key).and_then(|place| drawing.cards.get_mut(*place)) {
                card.note_assumptions(item);
            }
        }
        drawing
    }

    pub fn filtered(self, filters: impl IntoIterator<Item = String>) -> Self {
        Self { filters: filters.into_iter().collect(), ..self }
    }

    pub fn only_of(self, kinds: &[ProblemKind]) -> Self {
        Self { kinds: kinds.to_vec(), ..self }
    }

    fn of_programme(title: &str, purpose: Purpose, programme: &Programme, indices: &CardIndices) -> Self {
        let cards = indices.keys().map(|key| Card::of_activity(programme, *key, indices)).collect();
        Self {
            has_subcontributions: has_subcontributions(programme),
            talk_count: Some(programme.activities().filter(|(_, it)| it.is_contribution()).count()),
            ..Self::new(title.to_owned(), purpose, &programme.zone, cards)
        }
    }

    fn new(title: String, purpose: Purpose, zone: &Zone, cards: Vec<Card>) -> Self {
        Self {
            title,
            purpose,
            timezone: zone.clone(),
            day: None,
            filters: Vec::new(),
            kinds: Vec::new(),
            cards,
            problems: Vec::new(),
            retold: Vec::new(),
            omits_subcontributions: false,
            has_subcontributions: false,
            talk_count: None,
        }
    }
}

/// A card for all that is scheduled, and for what else `is_notable`.
fn indices(programme: &Programme, is_notable: impl Fn(Key) -> bool) -> CardIndices {
    let drawn = programme.activities().filter(|(key, activity)| activity.start.is_some() || is_notable(*key));
    drawn.map(|(key, _)| key).zip(0..).collect()
}

fn has_subcontributions(programme: &Programme) -> bool {
    programme.activities().any(|(_, activity)| !activity.subcontributions.is_empty())
}

fn times(programme: &Programme, period: Option<Period>) -> Option<Times> {
    period.map(|period| [period.start, period.end].map(|time| programme.zone.local(time)))
}
