//! Times agree with Indico's own pages, whatever timezone tables it has.

use lab::{Fault, Proxy, Sighting};

use crate::support::*;

/// Zones and first days of three on which some Indico of the lab and our own tables disagree. On the last three, the
/// clocks change by one of them only.
const DISPUTED: [(&str, [&str; 3]); 5] = [
    ("America/Vancouver", ["2027-01-11", "2027-01-12", "2027-01-13"]),
    ("Asia/Almaty", ["2027-07-05", "2027-07-06", "2027-07-07"]),
    ("America/Mexico_City", ["2027-04-02", "2027-04-03", "2027-04-04"]),
    ("Africa/Cairo", ["2027-04-28", "2027-04-29", "2027-04-30"]),
    ("Europe/Lisbon", ["2027-03-26", "2027-03-27", "2027-03-28"]),
];

fn shown(event: &Value) -> Value {
    lab().fixture("shown_times", json!({"event_id": event}))
}

fn three_days(zone: &str, [first, _, last]: [&str; 3]) -> Value {
    let entries = json!([{"title": "First", "start": format!("{first}T09:00")}, {"title": "Last", "start": format!("{last}T16:40")}]);
    let bounds = json!({"timezone": zone, "start": format!("{first}T09:00"), "end": format!("{last}T17:00")});
    lab().fixture("event", with(&bounds, json!({"entries": entries, "unscheduled": [{"title": "Spare"}]})))
}

/// What Indico shows of [`three_days`].
fn times_of([first, _, last]: [&str; 3]) -> Value {
    let bounds = [format!("{first}T09:00"), format!("{last}T17:00")];
    json!({"event": bounds, "displayed": bounds, "entries": [format!("{first}T09:00"), format!("{last}T16:40")]})
}

#[test]
fn every_zone_reads_as_indico_shows_it() {
    let category = lab().fixture("category", json!({}))["category_id"].clone();
    // From one hemisphere's summer into the other's.
    let events = json!({"category_id": category, "start": "2027-01-15T12:00", "days": 181});
    let expected = lab().fixture("event_in_every_zone", events);
    let year = json!({"category_id": category, "from_date": "2027-01-01", "to_date": "2027-12-31", "limit": 500});
    let rows = Agent::anonymous().all("list_category_events", year, "events");
    let rows = rows.as_array().unwrap();
    let differs =
        |row: &&Value| json!([row["timezone"], row["start"], row["end"]]) != expected[row["event_id"].to_string()];
    assert_eq!(rows.iter().filter(differs).collect::<Vec<_>>(), Vec::<&Value>::new());
    assert!(rows.len() == expected.as_object().unwrap().len() && rows.len() > 400, "{} zones", rows.len());
}

#[test]
fn every_reading_tool_gives_the_time_on_indicos_pages() {
    for (zone, days) in DISPUTED {
        let event = three_days(zone, days);
        let (id, times) = (json!({"event_id": event["event_id"]}), times_of(days));
        let (talk, last) = (&event["talks"]["Last"]["contribution_id"], &times["entries"][1]);
        // Each starts afresh, so that none profits from what another has learned.
        let read = |tool: &str, more: Value| Agent::anonymous().ok(tool, with(&id, more));
        let header = read("get_event", json!({}));
        assert_eq!(json!([header["start"], header["end"]]), times["event"], "{zone}");
        assert_eq!(each(&read("get_timetable", json!({}))["entries"], "start"), times["entries"], "{zone}");
        assert_eq!(read("get_contribution", json!({"contribution_id": talk}))["start"], *last, "{zone}");
        assert_eq!(read("list_contributions", json!({"query": "Last"}))["contributions"][0]["start"], *last, "{zone}");
        assert_eq!(read("search", json!({"query": "Last"}))["results"][0]["start"], *last, "{zone}");
    }
}

#[test]
fn a_talk_lands_at_the_time_that_was_asked() {
    for (zone, days @ [first, second, last]) in DISPUTED {
        let event = three_days(zone, days);
        let (id, talks) = (json!({"event_id": event["event_id"]}), &event["talks"]);
        let starts =
            [format!("{first}T12:00"), format!("{second}T12:00"), format!("{last}T05:00"), format!("{last}T16:40")];
        let write = |tool: &str, more: Value| Agent::manager().ok(tool, with(&id, more));
        write("move_timetable_entry", json!({"entry_id": talks["First"]["entry_id"], "start": starts[0]}));
        write("create_contribution", json!({"title": "New", "start": starts[1], "duration_minutes": 20}));
        write(
            "schedule_contribution",
            json!({"contribution_id": talks["Spare"]["contribution_id"], "start": starts[2]}),
        );
        assert_eq!(shown(&event["event_id"])["entries"], json!(starts), "{zone}");
    }
}

#[test]
fn a_talk_in_the_summer_of_a_year_long_course_lands_at_the_time_that_was_asked() {
    let course = json!({"timezone": "America/Mexico_City", "start": "2027-01-11T09:00", "end": "2027-12-13T17:00", "entries": [{"title": "Only"}]});
    let event = lab().fixture("event", course);
    let (id, talk) = (json!({"event_id": event["event_id"]}), &event["talks"]["Only"]);
    let start = "2027-07-05T12:00";
    Agent::manager().ok("move_timetable_entry", with(&id, json!({"entry_id": talk["entry_id"], "start": start})));
    assert_eq!(shown(&event["event_id"])["entries"], json!([start]));
    let read =
        Agent::anonymous().ok("get_contribution", with(&id, json!({"contribution_id": talk["contribution_id"]})));
    assert_eq!(read["start"], start);
}

#[test]
fn new_moved_and_copied_events_keep_their_local_times() {
    for (zone, days @ [first, _, last]) in DISPUTED {
        let (start, times) = (format!("{first}T09:00"), times_of(days));
        let event = three_days(zone, ["2026-09-14", "2026-09-15", "2026-09-16"]);
        let moving = json!({"event_id": event["event_id"], "start": start});
        let copy = Agent::manager().ok("clone_event", moving.clone())["events"][0].clone();
        assert_eq!((shown(&copy["event_id"]), &copy["start"]), (times.clone(), &json!(start)), "{zone}");
        Agent::manager().ok("update_event", moving);
        assert_eq!(shown(&event["event_id"]), times, "{zone}");

        let new = json!({"category_id": event["category_id"], "title": "New", "timezone": zone, "start": start, "end": format!("{last}T17:00")});
        let created = Agent::manager().ok("create_event", new);
        assert_eq!(shown(&created["event_id"])["event"], times["event"], "{zone}");
        assert_eq!(json!([created["start"], created["end"]]), times["event"], "{zone}");
    }
}

#[test]
fn a_time_is_refused_only_if_the_sites_clocks_skip_it() {
    let category = lab().fixture("category", json!({}))["category_id"].clone();
    let at = |zone: &str, start: &str| json!({"category_id": category, "title": "Night", "timezone": zone, "start": start, "end": format!("{}T06:00", &start[..10])});
    let (mexico, egypt) = (at("America/Mexico_City", "2027-04-04T02:30"), at("Africa/Cairo", "2027-04-30T00:30"));
    let (skipped, kept) = if lab().is_real_site() { (mexico, egypt) } else { (egypt, mexico) };
    let refusal = Agent::manager().fails("create_event", skipped.clone(), "invalid_input");
    assert_mentions(refusal, skipped["start"].as_str().unwrap());
    let created = Agent::manager().ok("create_event", kept.clone());
    assert_eq!(shown(&created["event_id"])["event"][0], kept["start"]);
}

#[test]
fn displayed_dates_follow_the_timetable() {
    let event = three_days("Europe/Zurich", ["2027-05-07", "2027-05-08", "2027-05-09"])["event_id"].clone();
    lab()
        .fixture("displayed_dates", json!({"event_id": event, "start": "2027-05-08T10:00", "end": "2027-05-09T12:00"}));
    let mut agent = Agent::manager();
    let moved = agent.ok("update_event", json!({"event_id": event, "start": "2027-03-26T09:00"}));
    assert_eq!(moved["changed"]["displayed_start"], json!({"from": "2027-05-08T10:00", "to": "2027-03-27T10:00"}));
    agent.ok(
        "update_event",
        json!({"event_id": event, "start": "2027-03-25T09:00", "end": "2027-03-28T17:00", "move_timetable": false}),
    );
    assert_eq!(shown(&event)["displayed"], json!(["2027-03-27T10:00", "2027-03-28T12:00"]));
}

const ONTO_A_CHANGE: [&str; 3] = ["2027-03-26", "2027-03-27", "2027-03-28"];

/// A conference, and the arguments that move or copy it onto a clock change.
fn drifting() -> (Value, Value) {
    let event = three_days("Europe/Zurich", ["2027-05-07", "2027-05-08", "2027-05-09"])["event_id"].clone();
    (event.clone(), json!({"event_id": event, "start": "2027-03-26T09:00"}))
}

#[test]
fn a_cancelled_move_or_copy_is_still_put_on_its_local_times() {
    let proxy = Proxy::start(lab().url());
    let mut agent = Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))]);
    for (tool, route, nth) in
        [("update_event", "POST /event/#/manage/settings/dates", 0), ("clone_event", "POST /event/#/manage/clone", 1)]
    {
        let (event, arguments) = drifting();
        proxy.arm(vec![(Sighting { route: route.to_owned(), nth }, Fault::Stall)]);
        let call = agent.begin(tool, &arguments);
        proxy.wait_until_stalled(1);
        agent.cancel(call);
        proxy.release();
        // This waits for the event's lock, which the cancelled call holds until it ends.
        agent.ok("update_event", json!({"event_id": event, "room_name": "Later"}));
        let newest = stored(&format!("select max(id) from events.events where {event} in (id, cloned_from_id)"));
        assert_eq!(shown(&newest), times_of(ONTO_A_CHANGE), "{tool}");
    }
}

#[test]
fn a_move_is_put_on_its_local_times_although_its_read_back_or_a_correction_fails() {
    let proxy = Proxy::start(lab().url());
    let mut agent = Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))]);
    for (route, failing) in [("GET /event/#/manage/settings/dates", 1..5), ("PATCH /event/#/manage/timetable/#", 0..1)]
    {
        let (event, arguments) = drifting();
        proxy.arm(failing.map(|nth| (Sighting { route: route.to_owned(), nth }, Fault::status(503))).collect());
        agent.ok("update_event", arguments);
        assert!(proxy.seen().iter().any(|seen| seen.route == route), "{:?}", proxy.seen());
        assert_eq!(shown(&event), times_of(ONTO_A_CHANGE), "{route}");
    }
}

#[test]
fn the_log_has_the_time_on_indicos_pages() {
    let event = three_days("America/Vancouver", DISPUTED[1].1)["event_id"].clone();
    lab().sql(&format!("update events.logs set logged_dt = '2027-01-12 20:00' where event_id = {event}"));
    let log = Agent::manager().ok("get_event_log", json!({"event_id": event}));
    let expected = lab().fixture("shown_instant", json!({"event_id": event, "utc": "2027-01-12T20:00"}));
    assert_eq!(log["entries"][0]["time"], expected);
}
