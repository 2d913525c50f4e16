//! A sample of the planner's generated cases, on the real Indico.

#[path = "../../../agenda/tests/agenda/cases.rs"]
pub mod cases;

use std::collections::HashMap;

use fastrand::Rng;
use indico_agenda::{Activity, Draft, Period, Programme, Session};
use indico_model::EntryKind;
use indico_model::time::{SignedDuration, Timestamp};

use crate::support::*;

/// The programme as the database has it, and so independently of how the program reads it.
pub fn in_database(event: &Value) -> Programme {
    let id = &event["event_id"];
    let instant = |value: &Value| format!("{}Z", value.as_str().unwrap()).parse::<Timestamp>().unwrap();
    let header = &lab().sql(&format!("SELECT start_dt, end_dt, type FROM events.events WHERE id = {id}"))[0];
    let period = Period { start: instant(&header["start_dt"]), end: instant(&header["end_dt"]) };
    let mut programme = Programme::new("Europe/Zurich".parse().unwrap(), period);
    programme.is_conference = header["type"] == 3;
    let (mut sessions, mut entries) = (HashMap::new(), HashMap::new());
    for row in lab().sql(&format!("SELECT id, title FROM events.sessions WHERE event_id = {id} ORDER BY title")) {
        sessions.insert(row["id"].clone(), programme.add_session(Session::new(row["title"].as_str().unwrap())));
    }
    for row in lab().sql(&format!(
        "SELECT e.id, e.parent_id, e.start_dt, e.type, c.id AS talk, coalesce(c.title, k.title, b.title) AS title,
           extract(epoch FROM coalesce(c.duration, k.duration, b.duration))::int AS seconds,
           coalesce(c.session_id, b.session_id) AS session,
           CASE WHEN NOT coalesce(c.inherit_location, k.inherit_location, b.inherit_location)
             THEN coalesce(c.room_name, k.room_name, b.room_name) END AS room,
           (SELECT coalesce(json_agg(json_build_object('last_name', p.last_name, 'email', p.email, 'speaker', l.is_speaker)), '[]')
             FROM events.contribution_person_links l JOIN events.persons p ON p.id = l.person_id WHERE l.contribution_id = c.id) AS people
         FROM events.timetable_entries e FULL JOIN events.contributions c ON c.id = e.contribution_id
         LEFT JOIN events.breaks k ON k.id = e.break_id LEFT JOIN events.session_blocks b ON b.id = e.session_block_id
         WHERE coalesce(e.event_id, c.event_id) = {id} ORDER BY e.type, title, e.start_dt"
    )) {
        let kind = match row["type"].as_u64() {
            Some(1) => EntryKind::SessionBlock,
            Some(3) => EntryKind::Break,
            _ => EntryKind::Contribution,
        };
        let parent = entries.get(&row["parent_id"]).copied().filter(|_| !row["parent_id"].is_null());
        let key = programme.add(Activity {
            entry_id: serde_json::from_value(row["id"].clone()).unwrap(),
            contribution_id: serde_json::from_value(row["talk"].clone()).unwrap(),
            start: row["start_dt"].is_string().then(|| instant(&row["start_dt"])),
            parent,
            session: sessions.get(&row["session"]).copied().or_else(|| programme[parent?].session),
            room: row["room"].as_str().map(str::to_owned),
            people: serde_json::from_value(row["people"].clone()).unwrap(),
            ..Activity::new(kind, row["title"].as_str().unwrap(), SignedDuration::from_secs(row["seconds"].as_i64().unwrap()))
        });
        entries.insert(row["id"].clone(), key);
    }
    programme
}

fn apply_generated(kind: &str, seed: u64) {
    let header = json!({"type": kind, "start": "2027-03-27T09:00", "end": "2027-03-29T13:00", "unscheduled": [{"title": "abstract"}]});
    let (event, mut agent, rng) = (lab().fixture("event", header), Agent::manager(), &mut Rng::with_seed(seed));
    for tag in ["a", "b", "c", "d"] {
        let before = in_database(&event);
        let is_valid = |agenda: &indico_agenda::Agenda| {
            !agenda.items.is_empty() && Draft::new(before.clone()).apply(agenda, None).is_ok()
        };
        let agenda = std::iter::repeat_with(|| cases::agenda(rng, &before, tag)).find(is_valid).unwrap();
        agent.ok("apply_agenda", json!({"event_id": event["event_id"], "items": agenda.items}));
        let result = in_database(&event);
        let mut again = Draft::new(result.clone());
        cases::assert_fulfilled(&agenda, &before, &result, &again.apply(&agenda, None).unwrap());
        assert_eq!(again.plan().unwrap().steps, [], "seed {seed}, agenda {tag}");
    }
}

#[test]
fn generated_agendas_give_what_was_asked_in_a_conference() {
    (1..3).for_each(|seed| apply_generated("conference", seed));
}

#[test]
fn generated_agendas_give_what_was_asked_in_a_meeting() {
    (101..103).for_each(|seed| apply_generated("meeting", seed));
}
