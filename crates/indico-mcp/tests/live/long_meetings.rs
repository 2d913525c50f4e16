//! A long meeting without sessions, where each of the timetable's dialogs would answer with every talk.

use lab::{Fault, Proxy, Sighting};

use crate::support::*;

/// Forty talks of ten minutes from 09:00 to 15:40, in an event that lasts until 23:00.
fn long_meeting() -> Value {
    let talks: Vec<_> = (0..40).map(|n| json!({"title": format!("Talk {n}"), "minutes": 10})).collect();
    lab().fixture("event", json!({"type": "meeting", "timezone": "UTC", "end": "2027-05-03T23:00", "entries": talks}))
}

pub fn through(proxy: &Proxy) -> Agent {
    Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))])
}

fn count_of(proxy: &Proxy, route_end: &str) -> usize {
    proxy.seen().iter().filter(|request| request.route.ends_with(route_end)).count()
}

/// `09:00 10 Title`, for the talks that start from `time` on or have no slot.
fn talks_from(event: &Value, time: &str) -> Value {
    let rows = lab().sql(&format!(
        "select concat_ws(' ', to_char(start_dt, 'HH24:MI'), extract(epoch from duration)::int / 60, title) as talk
         from events.contributions c left join events.timetable_entries e on e.contribution_id = c.id
         where c.event_id = {} and coalesce(start_dt >= '2027-05-03 {time}', true) order by start_dt",
        event["event_id"]
    ));
    each(&rows.into(), "talk")
}

#[test]
fn new_talks_avoid_the_dialog_unless_they_share_a_title() {
    let (event, proxy) = (long_meeting(), Proxy::start(lab().url()));
    let ann = json!({"first_name": "Ann", "last_name": "Ames", "email": "ann.ames@example.org"});
    let items = json!([
        {"title": "Sensors", "start": "2027-05-03T16:00", "persons": [ann], "room_name": "B7", "description": "*New*"},
        {"title": "Discussion", "duration_minutes": 5},
        {"title": "Cooling", "duration_minutes": 30, "persons": [ann]},
        {"title": "Discussion", "duration_minutes": 5},
    ]);
    let (agenda, mut agent) = (json!({"event_id": event["event_id"], "items": items}), through(&proxy));
    let first = agent.ok("apply_agenda", agenda.clone())["items"][0].take();
    let expected = ["16:00 20 Sensors", "16:20 5 Discussion", "16:25 30 Cooling", "16:55 5 Discussion"];
    assert_eq!(talks_from(&event, "16:00"), json!(expected));
    assert_eq!(count_of(&proxy, "POST /event/#/manage/timetable/add-contribution"), 2);
    let details = stored(&format!(
        "select concat_ws(' ', e.id, room_name, description, email) from events.contributions c
         join events.timetable_entries e on e.contribution_id = c.id
         join events.contribution_person_links l on l.contribution_id = c.id and is_speaker
         join events.persons p on p.id = person_id where c.id = {}",
        first["contribution_id"]
    ));
    assert_eq!(details, format!("{} B7 *New* ann.ames@example.org", first["entry_id"]));
    assert_eq!(agent.changes_only("apply_agenda", agenda, &[])["unchanged"], 4);
}

#[test]
fn a_talk_that_was_created_but_not_scheduled_is_scheduled_by_the_next_run() {
    let (event, proxy) = (long_meeting(), Proxy::start(lab().url()));
    proxy.arm(vec![(Sighting { route: "POST /event/#/manage/timetable/".into(), nth: 0 }, Fault::status(429))]);
    let agenda = json!({"event_id": event["event_id"], "items": [{"title": "Sensors", "start": "2027-05-03T16:00"}]});
    assert_mentions(through(&proxy).fails("apply_agenda", agenda.clone(), "unavailable"), "\"Sensors\"");
    assert_eq!(talks_from(&event, "16:00"), json!(["20 Sensors"]));
    Agent::manager().ok("apply_agenda", agenda);
    assert_eq!(talks_from(&event, "16:00"), json!(["16:00 20 Sensors"]));
}

#[test]
fn talks_change_start_and_length_at_the_events_edge_without_the_dialog() {
    let (event, proxy) = (long_meeting(), Proxy::start(lab().url()));
    let id = &event["talks"]["Talk 39"]["contribution_id"];
    for (start, minutes) in [("22:50", 10), ("21:00", 120), ("22:55", 5)] {
        let item = json!({"contribution_id": id, "title": "Talk 39", "start": format!("2027-05-03T{start}"), "duration_minutes": minutes});
        through(&proxy).ok("apply_agenda", json!({"event_id": event["event_id"], "items": [item]}));
        assert_eq!(talks_from(&event, "15:30"), json!([format!("{start} {minutes} Talk 39")]));
    }
    assert_eq!((count_of(&proxy, "/duration"), count_of(&proxy, "/edit/datetime")), (2, 0));
}

#[test]
fn a_move_that_indico_accepts_and_does_not_make_is_noticed_without_a_second_export() {
    let (event, proxy) = (long_meeting(), Proxy::start(lab().url()));
    let ignored = Fault::Refusal(200, "");
    proxy.arm(vec![(Sighting { route: "PATCH /event/#/manage/timetable/#".into(), nth: 0 }, ignored)]);
    let entry_id = &event["talks"]["Talk 3"]["entry_id"];
    let change = json!({"event_id": event["event_id"], "entry_id": entry_id, "start": "2027-05-03T17:00"});
    through(&proxy).refuses("move_timetable_entry", change, "conflict", "\"Talk 3\"");
    assert_eq!(count_of(&proxy, "/export/timetable/#.json"), 1);
}

#[test]
fn a_talk_is_read_without_the_export_unless_it_has_subcontributions() {
    let talks = json!([{"title": "Whole"}, {"title": "Split", "subcontributions": [{"title": "Part", "minutes": 7}]}]);
    let (event, proxy) =
        (lab().fixture("event", json!({"type": "meeting", "entries": talks})), Proxy::start(lab().url()));
    // Two exports are of the event's header alone: in UTC, and in its zone to learn the site's offset.
    for (title, minutes, exports) in [("Whole", json!(null), 2), ("Split", json!(7), 3)] {
        proxy.arm(Vec::new());
        let talk = json!({"event_id": event["event_id"], "contribution_id": event["talks"][title]["contribution_id"]});
        assert_eq!(through(&proxy).ok("get_contribution", talk)["subcontributions"][0]["duration_minutes"], minutes);
        assert_eq!(count_of(&proxy, "/export/event/#.json"), exports);
    }
}
