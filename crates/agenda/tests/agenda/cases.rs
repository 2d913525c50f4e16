//! Seeded agendas for any programme, simulated or real, and what applying them has to achieve.

use fastrand::Rng;
use indico_agenda::{Agenda, Item, ItemKind, ItemOutcome, Key, Programme};
use indico_model::time::{LocalTime, SignedDuration};
use serde_json::json;

const SESSIONS: [&str; 3] = ["Optics", "Magnets", "Cryogenics"];
const ROOMS: [&str; 2] = ["Aula", "Library"];

pub fn item(fields: serde_json::Value) -> Item {
    serde_json::from_value(fields).unwrap()
}

/// Some of the programme's activities, changed or not, and some new ones. `tag` keeps the new titles apart.
pub fn agenda(rng: &mut Rng, programme: &Programme, tag: &str) -> Agenda {
    let mut items = Vec::new();
    let share = rng.f32();
    for (key, _) in programme.activities() {
        if rng.f32() < share {
            items.push(edit(rng, programme, key));
        }
    }
    for number in 0..rng.usize(0..10) {
        let kind = *rng.choice(&["contribution", "contribution", "contribution", "break", "session_block"]).unwrap();
        let mut new = item(json!({"title": format!("{kind} {tag}{number}"), "kind": kind}));
        new.session = (rng.bool() || kind == "session_block").then(|| pick(rng, &SESSIONS));
        // After an item that is certain to have an end, an item can do without a start.
        let at = rng.usize(..=items.len());
        let can_follow = items[..at].last().is_some_and(|it: &Item| it.kind != Some(ItemKind::SessionBlock));
        // On the last day it would often run past the event's end, which only a stated time may.
        let last_start = items[..at].iter().rev().find_map(|it| it.start);
        let can_follow = can_follow && last_start.is_none_or(|start| start.date() < *programme.days().end());
        new.start = (!can_follow || rng.bool()).then(|| start(rng, programme));
        new.duration_minutes = (rng.u8(..4) > 0).then(|| minutes(rng));
        new.room_name = (rng.u8(..4) == 0).then(|| pick(rng, &ROOMS));
        if kind == "contribution" && rng.bool() {
            let name = pick(rng, &["Abel", "Brandt", "Costa"]);
            let people = json!([{"last_name": name, "email": format!("{name}@example.org")}]);
            new.persons = serde_json::from_value(people).unwrap();
        }
        items.insert(at, new);
    }
    for number in 0..if programme.is_conference { rng.usize(0..3) } else { 0 } {
        let session = rng.bool().then(|| pick(rng, &SESSIONS));
        items.push(item(json!({"title": format!("poster {tag}{number}"), "scheduled": false, "session": session})));
    }
    Agenda::new(items).unwrap()
}

fn edit(rng: &mut Rng, programme: &Programme, key: Key) -> Item {
    let activity = &programme[key];
    let mut edit = item(json!({"title": programme.title(key), "kind": ItemKind::from(activity.kind)}));
    edit.start = activity.start.map(|start| programme.zone.local(start));
    edit.scheduled = activity.start.is_none().then_some(true);
    edit.duration_minutes = (rng.u8(..4) == 0).then(|| minutes(rng));
    if rng.u8(..5) == 0 {
        // Known by its title, start and session.
        edit.session = activity.session.map(|session| programme[session].title.clone());
        return edit;
    }
    match activity.contribution_id.filter(|_| activity.entry_id.is_none() || rng.u8(..4) > 0) {
        Some(id) => edit.contribution_id = Some(id),
        None => edit.entry_id = activity.entry_id,
    }
    match rng.u8(..6) {
        0 => edit.start = None,
        1 | 2 => edit.start = Some(start(rng, programme)),
        3 => edit.start = edit.start.map(|start| start.shifted(SignedDuration::from_mins(rng.i64(-4..5) * 10))),
        _ => {}
    }
    edit.session = (!activity.is_block() && edit.start.is_some() && rng.u8(..5) == 0).then(|| pick(rng, &SESSIONS));
    edit.room_name = (rng.u8(..8) == 0).then(|| pick(rng, &ROOMS));
    edit
}

fn pick(rng: &mut Rng, names: &[&str]) -> String {
    rng.choice(names).unwrap().to_string()
}

pub fn minutes(rng: &mut Rng) -> indico_agenda::Length {
    (rng.i64(1..7) * 10).try_into().unwrap()
}

pub fn start(rng: &mut Rng, programme: &Programme) -> LocalTime {
    let days = programme.days();
    let day = rng.i64(0..=days.end().duration_since(*days.start()).as_hours() / 24);
    LocalTime(days.start().at(8, 0, 0, 0)).shifted(SignedDuration::from_mins(day * 1440 + rng.i64(0..36) * 10))
}

/// Asserts that `result` is what `agenda` asks of `before`. `outcomes` are those of applying it to `result` again.
pub fn assert_fulfilled(agenda: &Agenda, before: &Programme, result: &Programme, outcomes: &[ItemOutcome]) {
    for (item, outcome) in agenda.items.iter().zip(outcomes) {
        let (key, activity) = (outcome.key, &result[outcome.key]);
        assert_eq!(activity.start.is_some(), item.scheduled.unwrap_or(true), "{item:?}");
        let (start, length) = (result.zone.local(activity.start.unwrap_or_default()), activity.length);
        // A block is never too short for its contents, whatever was given.
        let fits = |order: std::cmp::Ordering| order.is_eq() || activity.is_block() && order.is_ge();
        assert_eq!(Some(result.title(key)), item.title.as_deref());
        assert!(item.start.is_none_or(|wanted| fits(wanted.cmp(&start))), "{item:?} starts at {start}");
        assert!(item.duration_minutes.is_none_or(|it| fits(length.cmp(&it.duration()))), "{item:?} lasts {length}");
        assert!(
            item.session.as_ref().is_none_or(|title| *title == result[activity.session.unwrap()].title),
            "{item:?}"
        );
        assert!(item.room_name.as_ref().is_none_or(|room| room == result.room_of(key)), "{item:?}");
        let names: Vec<_> = activity.speakers().map(|person| person.last_name.as_str()).collect();
        assert!(item.persons.as_ref().is_none_or(|people| people.iter().map(|it| &*it.last_name).eq(names)));
    }
    let titles = |programme: &Programme| {
        let titled = programme.activities().filter(|(_, activity)| !activity.is_block());
        titled.map(|(_, activity)| activity.title.clone()).collect::<Vec<_>>()
    };
    let listed = agenda.items.iter().filter(|item| item.kind != Some(ItemKind::SessionBlock));
    let mut wanted: Vec<_> =
        listed.map(|item| item.title.as_ref().unwrap().to_string()).chain(titles(before)).collect();
    let mut actual = titles(result);
    wanted.sort();
    wanted.dedup();
    actual.sort();
    assert_eq!(actual, wanted, "nothing is lost or doubled");
    for (_, old) in before.activities().filter(|(_, old)| !old.is_block()) {
        let (key, new) = result.activities().find(|(_, new)| new.title == old.title).unwrap();
        let is_listed = |key: Key| outcomes.iter().any(|outcome| outcome.key == key);
        if !is_listed(key) && !new.parent.is_some_and(is_listed) {
            assert_eq!((new.period(), new.entry_id), (old.period(), old.entry_id), "{} is not listed", old.title);
        }
    }
}
