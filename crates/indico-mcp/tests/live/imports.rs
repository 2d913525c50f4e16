//! Agendas with many new talks outside any session, which are imported.

use lab::{Fault, Proxy, Sighting};

use crate::agendas::counts;
use crate::long_meetings::through;
use crate::support::*;
use crate::timetable::{on, outline};

const IMPORT: &str = "POST /event/#/manage/contributions/import";
const EDIT: &str = "POST /event/#/manage/contributions/#/edit";

/// A token's first write also asks whose it is.
fn requests(proxy: &Proxy) -> Vec<String> {
    proxy.seen().into_iter().map(|request| request.route).filter(|route| !route.ends_with("/api/user/")).collect()
}

fn meeting() -> Value {
    lab().fixture("event", json!({"type": "meeting", "timezone": "UTC", "end": "2027-05-03T23:00"}))
}

fn talks(count: usize) -> Vec<Value> {
    let talk = |n| {
        let speaker =
            json!({"first_name": "Sam", "last_name": format!("S{n}"), "email": format!("sam{n}@example.org")});
        json!({"title": format!("Talk {n}"), "duration_minutes": 5, "persons": [speaker]})
    };
    (0..count).map(talk).collect()
}

fn speakers_who_may_submit(event: &Value) -> Value {
    stored(&format!(
        "select count(*) from events.contributions c
         join events.contribution_person_links l on l.contribution_id = c.id and is_speaker
         join events.persons p on p.id = person_id and c.title = 'Talk ' || substr(p.last_name, 2)
         join events.contribution_principals a on a.contribution_id = c.id and a.email = p.email
         where c.event_id = {} and a.permissions = '{{submit}}'",
        event["event_id"]
    ))
}

#[test]
fn a_meeting_takes_a_lookup_and_a_form_for_each_speaker() {
    // Three reads of the event, two forms and the break. For the longer one, the import and two reads after it.
    for (count, overhead) in [(10, 6), (16, 9)] {
        let (event, proxy, mut items) = (meeting(), Proxy::start(lab().url()), talks(count));
        items.insert(5, json!({"title": "Coffee", "kind": "break", "duration_minutes": 10}));
        through(&proxy).ok("apply_agenda", on(&event, json!({"items": items})));
        let expected = overhead + 2 * count;
        assert_eq!(requests(&proxy).len(), expected, "{:#?}", requests(&proxy));
        assert_eq!(outline(&event)[4..7], ["03 09:20-09:25 Talk 4", "03 09:25-09:35 Coffee", "03 09:35-09:40 Talk 5"]);
        assert_eq!(speakers_who_may_submit(&event), count);
    }
}

#[test]
fn talks_without_details_take_no_request_each_and_keep_their_order() {
    let (event, proxy) = (meeting(), Proxy::start(lab().url()));
    let items: Vec<_> = (0..105).map(|n| json!({"title": format!("Talk {n}"), "duration_minutes": 5})).collect();
    let result = through(&proxy).ok("apply_agenda", on(&event, json!({"items": items})));
    assert_eq!(requests(&proxy).len(), 4 + 2 * 2, "{:#?}", requests(&proxy));
    assert_eq!(counts(&result), [105, 0, 0]);
    let in_order = "select count(*) from events.contributions where title = 'Talk ' || friendly_id - 1";
    assert_eq!(stored(&format!("{in_order} and event_id = {}", event["event_id"])), 105);
}

#[test]
fn every_detail_arrives_and_is_undone() {
    let (event, proxy) = (lab().fixture("full_event", json!({})), Proxy::start(lab().url()));
    let start = stored(&format!(
        "select to_char(start_dt at time zone 'UTC' at time zone timezone, 'YYYY-MM-DD\"T\"HH24:MI')
         from events.events where id = {}",
        event["event_id"]
    ));
    let items = json!([
        {"title": "\"Ça va\", =1; \\", "start": start, "duration_minutes": 5, "description": "*New*"},
        {"title": "Q&A", "duration_minutes": 5, "type": "Oral", "track": "Software"},
        {"title": "Q&A", "duration_minutes": 6, "board_number": "4"},
        {"title": "Elsewhere", "duration_minutes": 5, "room_name": "Shed"},
        {"title": "Two\u{2028}lines", "duration_minutes": 5},
        {"title": "Bare", "duration_minutes": 5},
        {"title": "Bare", "duration_minutes": 6},
        {"title": "Bare", "duration_minutes": 7},
        {"title": "Last", "duration_minutes": 5},
    ]);
    let (agenda, mut agent) = (on(&event, json!({"items": items})), through(&proxy));
    agent.is_undone_exactly("apply_agenda", agenda.clone(), false);
    assert!(requests(&proxy).contains(&IMPORT.to_owned()));

    let result = agent.ok("apply_agenda", agenda.clone());
    let shown = |item: &Value| {
        stored(&format!(
            "select concat_ws('|', title, extract(epoch from duration)::int / 60, nullif(description, ''),
               (select name from events.contribution_types t where t.id = type_id), nullif(board_number, ''),
               nullif(room_name, ''))
             from events.contributions c join events.timetable_entries e on e.contribution_id = c.id
             where c.id = {} and e.id = {}",
            item["contribution_id"], item["entry_id"]
        ))
    };
    let shown: Vec<_> = result["items"].as_array().unwrap().iter().map(shown).collect();
    let expected = [
        "\"Ça va\", =1; \\|5|*New*",
        "Q&A|5|Oral",
        "Q&A|6|4",
        "Elsewhere|5|Shed",
        "Two\u{2028}lines|5",
        "Bare|5",
        "Bare|6",
        "Bare|7",
        "Last|5",
    ];
    assert_eq!(shown, expected);
    assert_eq!(counts(&agent.changes_only("apply_agenda", agenda, &[])), [0, 0, 9]);
}

#[test]
fn talks_that_lack_their_details_are_finished_by_the_next_run() {
    let (event, proxy, mut items) = (meeting(), Proxy::start(lab().url()), talks(16));
    items[5]["room_name"] = json!("Shed");
    proxy.arm(vec![(Sighting { route: EDIT.into(), nth: 0 }, Fault::status(429))]);
    let agenda = on(&event, json!({"items": items}));
    assert_mentions(through(&proxy).fails("apply_agenda", agenda.clone(), "unavailable"), "finishes the job");
    assert_ne!(speakers_who_may_submit(&event), 16);
    assert_eq!(Agent::manager().ok("apply_agenda", agenda)["created"], 0);
    assert_eq!((speakers_who_may_submit(&event), outline(&event).len()), (json!(16), 16));
}

#[test]
fn a_form_that_indico_accepts_and_does_not_keep_is_noticed() {
    let (event, proxy) = (meeting(), Proxy::start(lab().url()));
    let read_back = Sighting { route: "POST /event/#/manage/contributions/contributions.json".into(), nth: 0 };
    proxy.arm(vec![(read_back, Fault::Stall)]);
    let (mut agent, arguments) = (through(&proxy), on(&event, json!({"items": talks(16)})));
    let call = agent.mcp.send("tools/call", json!({"name": "indico_apply_agenda", "arguments": arguments}));
    proxy.wait_until_stalled(1);
    lab().sql(&format!(
        "delete from events.contribution_person_links where contribution_id =
         (select max(id) from events.contributions where event_id = {}) returning id",
        event["event_id"]
    ));
    proxy.release();
    assert_mentions(agent.mcp.response(call).to_string(), "[rejected]");
}

#[test]
fn many_new_names_are_searched_for_only_if_the_event_has_them() {
    let (event, proxy) = (lab().fixture("event", json!({})), Proxy::start(lab().url()));
    Agent::manager().ok("update_event", on(&event, json!({"persons": [{"first_name": "Wéi", "last_name": "Wang"}]})));
    let talk = |title: String, first_name: &str, last_name: String| json!({"title": title, "scheduled": false, "persons": [{"first_name": first_name, "last_name": last_name}]});
    let mut items: Vec<_> = (0..24).map(|n| talk(format!("Talk {n}"), "Sam", format!("S{n}"))).collect();
    items.push(talk("Chair's".into(), "Wei", "Wang".into()));
    let agenda = on(&event, json!({"items": items}));
    let count = |end: &str| requests(&proxy).iter().filter(|route| route.ends_with(end)).count();

    through(&proxy).ok("apply_agenda", with(&agenda, json!({"dry_run": true})));
    assert_eq!((count("/manage/persons/"), count("/persons/search")), (1, 1));
    proxy.arm(Vec::new());
    through(&proxy).ok("apply_agenda", agenda);
    assert_eq!([IMPORT, "/not-scheduled", EDIT, "/persons/search"].map(count), [1, 1, 25, 1]);
    assert_eq!(stored(&format!("select count(*) from events.persons where event_id = {}", event["event_id"])), 25);
}
