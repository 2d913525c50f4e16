//! Seeded sequences of writes on the real Indico, undone newest first.

use fastrand::Rng;
use indico_agenda::Activity;
use indico_model::time::SignedDuration;

use crate::generated_agendas::{cases, in_database};
use crate::support::*;
use crate::timetable::{on, optics};

const WRITES: usize = 12;

/// A call that may well be refused, or change nothing. `None` if the event has nothing for it.
fn random_call(rng: &mut Rng, event: &Value, tag: &str) -> Option<(&'static str, Value)> {
    let (programme, id) = (in_database(event), &event["event_id"]);
    let mut one = |is_wanted: fn(&Activity) -> bool| {
        rng.choice(programme.activities().map(|(_, it)| it).filter(|it| is_wanted(it)).collect::<Vec<_>>())
    };
    let (entry, talk) = (one(|it| it.start.is_some())?.entry_id, one(Activity::is_contribution)?);
    let (block, pause) =
        (one(Activity::is_block)?.entry_id, one(|it| !it.is_block() && !it.is_contribution())?.entry_id);
    let blocks = format!(
        "select b.id, session_id from events.session_blocks b join events.sessions s on s.id = session_id where event_id = {id} order by b.id"
    );
    let home = rng.choice(lab().sql(&blocks))?;
    let (start, minutes, shift_later) = (cases::start(rng, &programme), cases::minutes(rng), rng.bool());
    let (inside, persons) =
        (rng.bool().then_some(&home["id"]), json!([{"last_name": tag, "email": format!("{tag}@example.org")}]));
    let contribution = talk.contribution_id;
    let later = programme.zone.local(programme.period.start).shifted(SignedDuration::from_hours(rng.i64(1..3) * 24));
    Some(match rng.u8(..16) {
        0..3 => ("apply_agenda", json!({"items": cases::agenda(rng, &programme, tag).items})),
        3 | 4 => (
            "move_timetable_entry",
            json!({"entry_id": entry, "start": start, "session_block_id": inside, "shift_later": shift_later}),
        ),
        5 => (
            "schedule_contribution",
            json!({"contribution_id": contribution, "start": start, "session_block_id": inside}),
        ),
        6 => (
            "create_break",
            json!({"title": tag, "start": start, "duration_minutes": minutes, "shift_later": shift_later}),
        ),
        7 => (
            "create_session_block",
            json!({"session_id": home["session_id"], "start": start, "duration_minutes": minutes, "persons": persons}),
        ),
        8 => (
            "create_contribution",
            json!({"title": tag, "start": start, "session_block_id": inside, "persons": persons}),
        ),
        9 if rng.bool() => (
            "update_break",
            json!({"entry_id": pause, "title": tag, "duration_minutes": minutes, "shift_later": shift_later}),
        ),
        9 => ("update_session_block", json!({"entry_id": block, "room_name": tag, "persons": persons})),
        10 => ("unschedule_timetable_entry", json!({"entry_id": talk.entry_id?})),
        11 => (
            "update_contribution",
            json!({"contribution_id": contribution, "title": tag, "persons": persons, "duration_minutes": minutes, "shift_later": shift_later}),
        ),
        12 => ("update_event", json!({"start": later})),
        13 => ("write_minutes", json!({"contribution_id": contribution, "text": tag})),
        14 => (
            "add_link",
            json!({"contribution_id": contribution, "title": tag, "url": format!("https://example.org/{tag}")}),
        ),
        _ => ("update_access", json!({"contribution_id": contribution, "protection_mode": "protected"})),
    })
}

fn write_and_undo(kind: &str, seed: u64) {
    // The clocks go forward in the second night.
    let header = json!({
        "type": kind, "start": "2027-03-27T09:00", "end": "2027-03-29T13:00", "unscheduled": [{"title": "Loose"}],
        "entries": [{"title": "Welcome", "start": "11:00"}, {"break": true, "title": "Lunch"}],
    });
    let (event, mut agent, rng) = (optics(header, json!({})), Agent::manager(), &mut Rng::with_seed(seed));
    let essence = || lab().essence(event["event_id"].clone());
    let mut history = Vec::new();
    for attempt in 0..WRITES * 4 {
        let Some((tool, mut arguments)) = random_call(rng, &event, &format!("t{attempt}x")) else { continue };
        arguments.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        let (before, arguments) = (essence(), on(&event, arguments));
        let result = agent.mcp.call(&format!("indico_{tool}"), arguments.clone());
        match &result.structured["change_id"] {
            Value::Null => assert_eq!(before.diff(&essence()), [], "seed {seed}: {tool} {arguments}: {}", result.text),
            change => history.push((change.clone(), before, format!("seed {seed}: {tool} {arguments}"))),
        }
        if history.len() == WRITES {
            break;
        }
    }
    assert_eq!(history.len(), WRITES, "seed {seed}: too many calls were refused");
    for (change, before, call) in history.into_iter().rev() {
        let undone = agent.mcp.call("indico_undo", json!({"change_id": change, "reopen": true}));
        assert!(!undone.is_error, "{call}: {}", undone.text);
        let left = before.diff(&essence());
        assert!(left.is_empty(), "{call} left {left:#?}");
    }
}

#[test]
fn random_writes_to_a_conference_are_undone_newest_first() {
    write_and_undo("conference", 1);
}

#[test]
fn random_writes_to_a_meeting_are_undone_newest_first() {
    write_and_undo("meeting", 101);
}
