//! The result of `apply_agenda`, cut to fit however long the agenda is.

use std::collections::BTreeMap;

use indico_agenda::{Agenda, ItemKind, ItemOutcome, Plan, Skipped, Status};
use indico_model::people::StoredPerson;
use indico_model::time::{LocalTime, Zone};

use crate::runtime::result_size;
use crate::tools::prelude::*;
use crate::workflows::timetable::{Outcome, TimetableChange};

/// With more items, only those that change are listed.
const MOST_ITEMS_IN_FULL: usize = 100;
/// Bytes for the items and steps. The rest of a result is left to its warnings.
const ROOM: usize = 19_000;
const ROOM_FOR_SKIPPED: usize = 4000;
/// What the items of a preview leave to its steps.
const ROOM_FOR_STEPS: usize = 2000;

#[derive(Serialize)]
pub struct Applied {
    event_id: EventId,
    timezone: Zone,
    url: String,
    created: usize,
    updated: usize,
    unchanged: usize,
    /// How many of the created and updated talks have no slot.
    unscheduled: Option<usize>,
    /// For each field, how many items get a value that they do not give.
    assumed: BTreeMap<&'static str, usize>,
    new_sessions: Vec<NewSession>,
    skipped: Vec<Skipped>,
    items: Vec<ItemRow>,
    steps: Vec<String>,
}

#[derive(Serialize)]
struct NewSession {
    session_id: Option<SessionId>,
    title: String,
}

#[derive(Serialize)]
struct ItemRow {
    tab: Option<String>,
    /// Its row in the sheet, or else its index in `items`.
    row: Option<usize>,
    index: Option<usize>,
    status: Status,
    /// Left out for a talk.
    kind: Option<ItemKind>,
    title: Option<String>,
    start: Option<LocalTime>,
    /// Only if it is false.
    scheduled: Option<bool>,
    #[serde(flatten)]
    details: Option<ItemDetails>,
    assumed: Vec<&'static str>,
    contribution_id: Option<ContributionId>,
    subcontribution_id: Option<SubcontributionId>,
    entry_id: Option<EntryId>,
    session_block_id: Option<SessionBlockId>,
    /// Of an item that is updated.
    changed: Option<Changes>,
}

/// How an item was understood, for a preview.
#[derive(Serialize, Default)]
struct ItemDetails {
    duration_minutes: i64,
    session: String,
    room_name: String,
    track: String,
    r#type: String,
    board_number: String,
    persons: Vec<StoredPerson>,
}

impl Applied {
    pub fn of(
        client: &Client,
        TimetableChange { live, plan, .. }: &TimetableChange,
        (agenda, outcomes): (&Agenda, &[ItemOutcome]),
        outcome: &Outcome,
        is_preview: bool,
    ) -> Self {
        let count = |status| outcomes.iter().filter(|item| item.status == status).count();
        let lists_all = !is_preview && outcomes.len() <= MOST_ITEMS_IN_FULL;
        let listed = outcomes.iter().enumerate().filter(|(_, item)| lists_all || item.status != Status::Unchanged);
        let row = |(index, item)| ItemRow::of(plan, outcome, item, (agenda, index), is_preview);
        let mut items: Vec<_> = listed.map(row).collect();
        let mut assumed = BTreeMap::new();
        items.iter().flat_map(|item| &item.assumed).for_each(|field| *assumed.entry(*field).or_default() += 1);
        let unscheduled = items.iter().filter(|it| it.scheduled.is_some() && it.status != Status::Unchanged).count();
        let skipped = first_skipped(&agenda.skipped);
        let new_sessions = outcome.programme.sessions().skip(plan.before.sessions().count());
        let new_sessions = new_sessions.map(|(_, it)| NewSession { session_id: it.id, title: it.title.clone() });
        let new_sessions: Vec<_> = new_sessions.collect();
        let room = ROOM.saturating_sub(result_size(&skipped) + result_size(&new_sessions));
        let mut steps = Vec::new();
        if is_preview {
            keep_the_most_telling(client, &mut items, room.saturating_sub(ROOM_FOR_STEPS));
            steps = plan.in_words(room.saturating_sub(result_size(&items)));
        } else {
            keep_the_ids(client, &mut items, room);
        }
        Self {
            event_id: live.event.id,
            timezone: outcome.programme.zone.clone(),
            url: indico::timetable::url(client, live.event.id),
            created: count(Status::Created),
            updated: count(Status::Updated),
            unchanged: count(Status::Unchanged),
            unscheduled: Some(unscheduled).filter(|count| *count > 0),
            assumed,
            new_sessions,
            skipped,
            items,
            steps,
        }
    }
}

impl ItemRow {
    fn of(
        plan: &Plan,
        Outcome { programme, details }: &Outcome,
        item: &ItemOutcome,
        (agenda, index): (&Agenda, usize),
        is_preview: bool,
    ) -> Self {
        let (key, activity) = (item.key, &programme[item.key]);
        let part = item.subcontribution.and_then(|position| activity.subcontributions.get(position));
        let kind = if part.is_some() { ItemKind::Subcontribution } else { activity.kind.into() };
        let changed = || match item.subcontribution {
            Some(position) => plan.subcontribution_changes(key, position),
            None => {
                let mut changed = details.get(&key).cloned().unwrap_or_default();
                changed.merge(plan.label_changes(key));
                changed.merge(plan.slot_changes(key, programme));
                changed
            }
        };
        let shown = |person: &StoredPerson| StoredPerson { speaker: person.speaker.filter(|it| !it), ..person.clone() };
        let details = || match part {
            Some(part) => ItemDetails {
                duration_minutes: part.length.as_mins(),
                persons: part.people.iter().map(shown).collect(),
                ..ItemDetails::default()
            },
            None => ItemDetails {
                duration_minutes: activity.length.as_mins(),
                session: activity.session.map(|session| programme[session].title.clone()).unwrap_or_default(),
                room_name: Some(programme.room_of(key)).filter(|it| *it != programme.room).unwrap_or_default().into(),
                track: activity.labels.track.clone(),
                r#type: activity.labels.kind.clone(),
                board_number: activity.labels.board_number.clone(),
                persons: activity.speakers().map(shown).collect(),
            },
        };
        let period = programme.shown_period(key).filter(|_| part.is_none());
        Self {
            tab: agenda.tab(index).map(str::to_owned),
            row: agenda.row(index),
            index: agenda.row(index).is_none().then_some(index),
            status: item.status,
            kind: Some(kind).filter(|kind| *kind != ItemKind::Contribution),
            title: Some(part.map_or(programme.title(key), |part| &part.title).to_owned()),
            start: period.map(|period| programme.zone.local(period.start)),
            scheduled: (part.is_none() && period.is_none()).then_some(false),
            details: is_preview.then(details),
            assumed: item.assumed.clone(),
            contribution_id: activity.contribution_id,
            subcontribution_id: part.and_then(|part| part.id),
            entry_id: activity.entry_id.filter(|_| part.is_none()),
            session_block_id: activity.block_id,
            changed: (item.status == Status::Updated).then(changed),
        }
    }
}

/// A warning has the numbers of them all.
fn first_skipped(skipped: &[Skipped]) -> Vec<Skipped> {
    let mut used = 0;
    let fits = |row: &&Skipped| {
        used += result_size(row);
        used <= ROOM_FOR_SKIPPED
    };
    skipped.iter().take_while(fits).cloned().collect()
}

/// A preview has whole items: those that overwrite something first, and then those with assumed values.
fn keep_the_most_telling(client: &Client, items: &mut Vec<ItemRow>, room: usize) {
    let mut ranked: Vec<_> = std::mem::take(items).into_iter().enumerate().collect();
    ranked.sort_by_key(|(_, item)| (item.status != Status::Updated, item.assumed.is_empty()));
    let (all, mut used) = (ranked.len(), 0);
    ranked.retain(|(_, item)| {
        let fits = used + result_size(item) < room;
        used += if fits { result_size(item) + 1 } else { 0 };
        fits
    });
    ranked.sort_by_key(|(position, _)| *position);
    items.extend(ranked.into_iter().map(|(_, item)| item));
    if items.len() < all {
        client.warn(format!("Only {} of the {all} new and changed items fit into this preview.", items.len()));
    }
}

/// A result has every item's ids, then as many old and new values as fit, and then the starts with the shortest titles.
/// A title is whole or absent, for a cut one could be handed back.
fn keep_the_ids(client: &Client, items: &mut [ItemRow], room: usize) {
    let take = |item: &mut ItemRow| {
        (item.changed.take(), (item.title.take(), item.start.take(), std::mem::take(&mut item.assumed)))
    };
    let (changes, rest): (Vec<_>, Vec<_>) = items.iter_mut().map(take).unzip();
    let mut used = result_size(&items);
    let mut fits = |size: usize| {
        // Room for the keys.
        used += size + 30;
        used <= room
    };
    let mut left_out = 0;
    for (item, changed) in items.iter_mut().zip(changes).filter(|(_, changed)| changed.is_some()) {
        item.changed = changed.filter(|changed| fits(result_size(changed)));
        left_out += usize::from(item.changed.is_none());
    }
    if left_out > 0 {
        client
            .warn(format!("The old and new values of the last {left_out} updated items do not fit into this result."));
    }
    let mut by_length: Vec<_> = items.iter_mut().zip(rest).collect();
    by_length.sort_by_key(|(_, (title, ..))| title.as_ref().map(String::len));
    for (item, values) in by_length.into_iter().filter(|(_, values)| fits(result_size(values))) {
        (item.title, item.start, item.assumed) = values;
    }
}
