//! Copying and moving whole events.

use crate::support::*;

/// Every entry's start, as the clock in the event's timezone shows it.
fn local_starts(event: &Value) -> Value {
    let query = format!(
        "select to_char(t.start_dt at time zone 'UTC' at time zone e.timezone, 'MM-DD HH24:MI') as start \
         from events.timetable_entries t join events.events e on e.id = t.event_id where e.id = {event} order by 1"
    );
    each(&json!(lab().sql(&query)), "start")
}

fn local_bounds(event: &Value) -> Value {
    let shown = |column| format!("to_char({column} at time zone 'UTC' at time zone timezone, 'MM-DD HH24:MI')");
    stored(&format!("select {} || ' ' || {} from events.events where id = {event}", shown("start_dt"), shown("end_dt")))
}

/// Three days, with a block on the last and a talk that ends with the event.
fn long_weekend(first_day: &str, last_day: &str) -> Value {
    let block = json!({"start": format!("{last_day}T10:00"), "entries": [{"title": "Inside"}]});
    let entries = json!([{"title": "First", "start": format!("{first_day}T09:00")}, {"title": "Last", "start": format!("{last_day}T16:40")}]);
    let bounds = json!({"start": format!("{first_day}T09:00"), "end": format!("{last_day}T17:00")});
    lab().fixture(
        "event",
        with(&bounds, json!({"sessions": [{"title": "Main", "blocks": [block]}], "entries": entries})),
    )["event_id"]
        .clone()
}

#[test]
fn talks_keep_their_local_times_when_an_event_moves_onto_or_off_a_clock_change() {
    let (event, mut agent) = (long_weekend("2027-05-07", "2027-05-09"), Agent::manager());
    for (start, first, last) in
        [("2027-03-26", "03-26", "03-28"), ("2027-10-29", "10-29", "10-31"), ("2027-06-04", "06-04", "06-06")]
    {
        agent.ok("update_event", json!({"event_id": event, "start": format!("{start}T09:00")}));
        assert_eq!(
            local_starts(&event),
            json!([
                format!("{first} 09:00"),
                format!("{last} 10:00"),
                format!("{last} 10:00"),
                format!("{last} 16:40")
            ])
        );
        assert_eq!(local_bounds(&event), format!("{first} 09:00 {last} 17:00"));
    }
    agent.refuses("update_event", json!({"event_id": event, "start": "2027-03-26T01:30"}), "invalid_input", "\"Main\"");
}

#[test]
fn a_copy_across_a_clock_change_keeps_every_local_time_and_leaves_the_original_alone() {
    let event = long_weekend("2027-05-07", "2027-05-09");
    let copies =
        Agent::manager().changes_only("clone_event", json!({"event_id": event, "start": "2027-10-29T09:00"}), &[]);
    let copy = &copies["events"][0];
    assert!(!copies["warnings"].to_string().contains("extended"), "{copies}");
    assert_eq!(local_starts(&copy["event_id"]), json!(["10-29 09:00", "10-31 10:00", "10-31 10:00", "10-31 16:40"]));
    assert_eq!(
        (local_bounds(&copy["event_id"]), &copy["end"]),
        (json!("10-29 09:00 10-31 17:00"), &json!("2027-10-31T17:00"))
    );
}

#[test]
fn a_weekly_meeting_in_another_timezone_stays_at_nine_across_a_clock_change() {
    let category = lab().fixture("category", json!({}))["category_id"].clone();
    let meeting = json!({"type": "meeting", "timezone": "America/Chicago", "category_id": category, "start": "2027-03-02T09:00", "end": "2027-03-02T10:00", "entries": [{"title": "News"}]});
    let series = json!({"event_id": lab().fixture("event", meeting)["event_id"], "start": "2027-03-09T09:00", "repeat": "weekly", "until": "2027-03-23"});
    let events_there = || stored(&format!("select count(*) from events.events where category_id = {category}"));
    let mut agent = Agent::manager();

    let planned = agent.ok("clone_event", with(&series, json!({"dry_run": true})))["events"].clone();
    for (change, code, words) in [
        (json!({"count": 2}), "invalid_input", "count"),
        (json!({"until": "2031-01-01"}), "too_large", "100"),
        (json!({"until": "2027-03-01"}), "invalid_input", "until"),
        (json!({"start": "2027-03-07T02:30"}), "invalid_input", "2027-03-14T02:30"),
        (json!({"category_id": 99_999_999}), "not_found", "99999999"),
    ] {
        assert_mentions(agent.fails("clone_event", with(&series, change), code), words);
    }
    assert_eq!(events_there(), 1);

    let made = agent.ok("clone_event", series)["events"].clone();
    assert_eq!(each(&made, "start"), each(&planned, "start"));
    let starts: Value = made.as_array().unwrap().iter().map(|copy| local_starts(&copy["event_id"])).collect();
    assert_eq!((starts, events_there()), (json!([["03-09 09:00"], ["03-16 09:00"], ["03-23 09:00"]]), json!(4)));
}

#[test]
fn minutes_files_and_registrants_are_copied_only_on_request() {
    let event = lab().fixture("full_event", json!({"type": "meeting"}))["event_id"].clone();
    lab().fixture("registrations", json!({"event_id": event}));
    let mut agent = Agent::manager();
    let mut has_after = |include: Value| {
        let copy = agent.ok("clone_event", json!({"event_id": event, "start": "2027-06-07T09:00", "include": include}))
            ["events"][0]["event_id"]
            .clone();
        let tables =
            ["events.contributions", "events.notes", "attachments.folders", "event_registration.registrations"];
        tables.map(|table| stored(&format!("select count(*) > 0 from {table} where event_id = {copy}")) == true)
    };
    assert_eq!(has_after(json!([])), [true, false, false, false]);
    assert_eq!(has_after(json!(["minutes", "files", "registrants"])), [true; 4]);
}

#[test]
fn a_copy_is_never_more_open_than_its_original() {
    let [closed, open] = [true, false]
        .map(|protected| lab().fixture("category", json!({"protected": protected}))["category_id"].clone());
    let friend = lab().fixture("user", json!({}));
    for (home, protected, target) in
        [(&closed, false, &open), (&closed, false, &closed), (&open, true, &open), (&closed, true, &open)]
    {
        let original = lab().fixture(
            "event",
            json!({"type": "meeting", "category_id": home, "protected": protected, "reader_ids": [friend["user_id"]]}),
        );
        let copying = json!({"event_id": original["event_id"], "start": "2027-06-07T09:00", "category_id": target});
        let copy = json!({"event_id": Agent::manager().ok("clone_event", copying)["events"][0]["event_id"], "detail": "events"});
        Agent::seeded("reader").fails("get_event", copy.clone(), "forbidden");
        assert_eq!(Agent::of(&friend).ok("get_event", copy)["category_id"], *target);
    }
}

#[test]
fn a_copy_that_could_not_be_kept_closed_is_not_made() {
    let [closed, open] = [true, false]
        .map(|protected| lab().fixture("category", json!({"protected": protected}))["category_id"].clone());
    lab().sql(&format!("update categories.categories set event_creation_mode = 3 where id = {open} returning id"));
    let owner = lab().fixture("user", json!({}));
    let original = lab().fixture("event", json!({"category_id": closed, "manager_id": owner["user_id"]}));
    let copying = json!({"event_id": original["event_id"], "start": "2027-06-07T09:00", "category_id": open});
    assert_mentions(Agent::of(&owner).fails("clone_event", copying, "forbidden"), &format!("category {open}"));
    assert_eq!(stored(&format!("select count(*) from events.events where category_id in ({closed}, {open})")), 1);
}
