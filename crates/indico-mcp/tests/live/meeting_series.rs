//! A meeting that comes again: its copies, its labels, its later events and its category.

use lab::{Fault, Proxy, Sighting};

use crate::support::*;

fn column(query: &str) -> Value {
    lab().sql(query).iter().map(|row| row.as_object().unwrap().values().next().unwrap().clone()).collect()
}

/// Each event's start and end and its entries' starts, on its own clock.
fn times(events: &[Value]) -> Value {
    let shown = |at, format| format!("to_char({at} at time zone 'UTC' at time zone e.timezone, '{format}')");
    let (start, end, entry) =
        (shown("e.start_dt", "MM-DD HH24:MI"), shown("e.end_dt", "HH24:MI"), shown("t.start_dt", "HH24:MI"));
    let entries = format!("(select string_agg({entry}, ' ') from events.timetable_entries t where t.event_id = e.id)");
    let of =
        |id| stored(&format!("select concat_ws(' ', {start}, {end}, {entries}) from events.events e where id = {id}"));
    events.iter().map(of).collect()
}

fn series(starts: &[&str], header: Value) -> Vec<Value> {
    lab().fixture("meeting_series", with(&header, json!({"starts": starts}))).as_array().unwrap().clone()
}

fn category(description: Value) -> Value {
    lab().fixture("category", description)["category_id"].clone()
}

fn undo(result: &Value) -> Value {
    json!({"change_id": result["change_id"]})
}

fn talks(event: &Value) -> Value {
    column(&format!("select title from events.contributions where event_id = {event} and not is_deleted order by 1"))
}

#[test]
fn next_weeks_meeting_has_only_the_standing_items() {
    let block = |title, start, entries| json!({"title": title, "start": start, "entries": entries});
    let sessions = json!([
        {"title": "Reports", "blocks": [block("Mixed", "10:00", json!([{"title": "Round table"}, {"title": "Once"}]))]},
        {"title": "Guests", "blocks": [
            block("Early", "11:00", json!([{"title": "Visitor"}, {"title": "Tea", "break": true}])),
            block("Late", "12:00", json!([{"title": "News"}])),
        ]},
        {"title": "Open", "blocks": [block("Discussion", "13:00", json!([]))]},
        {"title": "Closed", "protected": true, "unscheduled": [{"title": "Budget"}],
         "blocks": [block("Board", "14:00", json!([{"title": "Hiring"}]))]},
    ]);
    let meeting = json!({"type": "meeting", "entries": [{"title": "News"}], "sessions": sessions});
    let original = lab().fixture("event", meeting);
    let keep = ["News #2", "Round table", "Budget"].map(|title| original["talks"][title]["contribution_id"].clone());
    let copying = json!({"event_id": original["event_id"], "start": "2027-05-10T09:00", "title": "Week <19>", "keep_talks": keep});
    let mut agent = Agent::deleter();
    agent.refuses("clone_event", with(&copying, json!({"keep_talks": [keep[0], 99_999_999]})), "not_found", "99999999");

    // It needs no leave to delete.
    Agent::manager().opens_nothing("clone_event", copying.clone());
    let result = agent.changes_only("clone_event", copying, &[]);
    let copy = &result["events"][0]["event_id"];
    assert_eq!((&result["events"][0]["title"], &result["talks_left_out"]), (&json!("Week <19>"), &json!(4)));
    assert_eq!(talks(copy), json!(["Budget", "News", "Round table"]));
    let blocks = format!(
        "select b.title from events.session_blocks b join events.timetable_entries t on t.session_block_id = b.id \
         where t.event_id = {copy} order by t.start_dt"
    );
    assert_eq!(column(&blocks), json!(["Mixed", "Discussion", "Board"]));
    agent.ok("undo", undo(&result));
    assert_eq!(stored(&format!("select is_deleted from events.events where id = {copy}")), true);
}

#[test]
fn next_years_conference_has_no_talks_or_just_the_kept_ones_also_across_a_clock_change() {
    let block = json!({"start": "2027-05-09T10:00", "entries": [{"title": "Inside"}]});
    let conference = json!({
        "start": "2027-05-07T09:00", "end": "2027-05-09T17:00", "sessions": [{"title": "Main", "blocks": [block]}],
        "entries": [{"title": "Closing", "start": "2027-05-09T16:40"}],
    });
    let (original, mut agent) = (lab().fixture("event", conference), Agent::manager());
    let mut copy_with = |keep: Value| {
        let copying = json!({"event_id": original["event_id"], "start": "2027-10-29T09:00", "keep_talks": keep});
        let copy = agent.ok("clone_event", copying)["events"][0]["event_id"].clone();
        (talks(&copy), times(&[copy]))
    };
    assert_eq!(copy_with(json!([])), (json!([]), json!(["10-29 09:00 17:00"])));
    let closing = json!([original["talks"]["Closing"]["contribution_id"]]);
    assert_eq!(copy_with(closing), (json!(["Closing"]), json!(["10-29 09:00 17:00 16:40"])));
}

#[test]
fn every_third_wednesday_is_a_series_that_can_move_together() {
    let meeting = json!({"type": "meeting", "start": "2027-01-20T09:00", "end": "2027-01-20T10:00"});
    let (original, mut agent) = (lab().fixture("event", meeting)["event_id"].clone(), Agent::manager());
    let copying = json!({"event_id": original, "start": "2027-02-17T09:00", "repeat": "monthly_weekday", "count": 3});
    let last = agent.ok("clone_event", with(&copying, json!({"start": "2027-03-31T09:00", "dry_run": true})));
    assert_eq!(each(&last["events"], "start"), json!(["2027-03-31T09:00", "2027-04-28T09:00", "2027-05-26T09:00"]));
    assert_mentions(&last["warnings"], "last Wednesday");

    let copies = each(&agent.changes_only("clone_event", copying, &[])["events"], "event_id");
    agent.ok("update_event", json!({"event_id": copies[1], "end": "2027-03-17T10:30", "and_later": true}));
    assert_eq!(
        times(copies.as_array().unwrap()),
        json!(["02-17 09:00 10:00", "03-17 09:00 10:30", "04-21 09:00 10:30"])
    );
    let alone = json!({"event_id": original, "title": "Mine", "and_later": true});
    agent.refuses("update_event", alone, "invalid_input", "and_events");
}

#[test]
fn a_copy_joins_the_series_and_takes_its_number() {
    for (pattern, titles) in [("", ["Group meeting"; 2]), ("Meeting {n}", ["Meeting 2", "Meeting 3"])] {
        let (events, mut agent) = (series(&["2027-05-03T09:00"], json!({"pattern": pattern})), Agent::deleter());
        let copying = json!({"event_id": events[0], "start": "2027-05-10T09:00", "repeat": "weekly", "count": 2});
        let preview = agent.ok("clone_event", with(&copying, json!({"dry_run": true})));
        assert_eq!(preview["changed"]["title"]["to"], titles[0]);
        let result = agent.ok("clone_event", copying);
        let members = format!(
            "select title from events.events where series_id = (select series_id from events.events where id = {}) \
             and not is_deleted order by id",
            events[0]
        );
        assert_eq!(column(&members), json!(["Group meeting", titles[0], titles[1]]));
        agent.ok("undo", undo(&result));
        assert_eq!(column(&members), json!(["Group meeting"]));
    }
}

#[test]
fn a_label_replaces_the_old_one_with_its_message_and_nothing_else() {
    let (event, mut agent) =
        (lab().fixture("full_event", json!({"type": "meeting"}))["event_id"].clone(), Agent::manager());
    let change = |more| with(&json!({"event_id": event}), more);
    agent.refuses("update_event", change(json!({"label": "Off"})), "invalid_input", "\"Cancelled\"");
    agent.refuses("update_event", change(json!({"label": "", "label_message": "Snow"})), "invalid_input", "label");
    agent.is_undone_exactly("update_event", change(json!({"label": ""})), false);
    let both = ["events.label_id", "events.label_message"];
    let result = agent.changes_only("update_event", change(json!({"label": " cancelled"})), &both);
    assert_eq!(result["changed"]["label"], json!({"from": "Updated", "to": "Cancelled"}));
    assert_eq!(result["changed"]["label_message"]["from"], "The room has changed");
    agent.changes_only("update_event", change(json!({"label_message": "Snow"})), &both[1..]);
}

#[test]
fn contribution_types_are_added_once_and_stay_while_they_are_used() {
    let scene = lab().fixture("typed_scene", json!({}));
    let (event, mut agent) = (&scene["event"], Agent::manager());
    let change = |more| with(&json!({"event_id": event}), more);
    let rename = |from, to| change(json!({"rename_contribution_types": [{"from": from, "to": to}]}));
    agent.changes_only("update_event", rename("orla", "Oral"), &["contribution_types.name"]);
    let adding = change(json!({"add_contribution_types": ["ORAL", "Poster  & <demo>", "poster & <demo>"]}));
    let added = agent.changes_only("update_event", adding, &["+contribution_types"]);
    assert_eq!(added["changed"]["contribution_types"]["to"], json!(["Oral", "Poster & <demo>"]));
    agent.refuses("update_event", rename("Keynote", "Plenary"), "invalid_input", "\"Oral\"");
    agent.refuses("update_event", rename("Oral", "poster & <demo>"), "conflict", "poster & <demo>");

    let talk = json!({"title": "Peat", "type": "Poster & <demo>", "start": "2036-05-05T09:00", "duration_minutes": 20});
    let used = agent.ok("apply_agenda", change(json!({"items": [talk]})));
    agent.cannot_undo(&added, event, &["Peat"]);
    agent.ok("undo", undo(&used));
    let call = agent.ok("set_call_for_abstracts", change(json!({"open": true})));
    assert!(call["change_id"].is_string());
    let text = json!({"title": "Bogs", "description": "Wet.", "type": "Poster & <demo>"});
    agent.ok("submit_abstract", change(text));
    agent.cannot_undo(&added, event, &["Bogs"]);
}

#[test]
fn an_hour_later_from_now_on_follows_each_events_own_clock_and_is_undone_as_one() {
    let starts = ["2027-04-06T11:00", "2027-03-16T09:00", "2027-03-23T09:00", "2027-03-30T09:00"];
    let (mut events, mut agent) = (series(&starts, json!({})), Agent::manager());
    events.rotate_left(1);
    let essences = || events.iter().map(|event| lab().essence(event.clone())).collect::<Vec<_>>();
    let before = essences();
    let moving = json!({"event_id": events[1], "start": "2027-03-30T10:00", "room_name": "Shed", "and_later": true});
    let preview = agent.ok("update_event", with(&moving, json!({"dry_run": true})));
    let result = agent.ok("update_event", moving.clone());
    assert_eq!((&result["others"], each(&result["others"], "event_id")), (&preview["others"], json!(events[2..])));
    let moved =
        ["03-16 09:00 18:00 09:00", "03-30 10:00 19:00 10:00", "04-06 10:00 19:00 10:00", "04-13 12:00 21:00 12:00"];
    assert_eq!(times(&events), json!(moved));
    assert_mentions(&agent.ok("update_event", moving)["warnings"], "keep theirs");
    assert_eq!(times(&events), json!(moved));
    agent.ok("undo", undo(&result));
    before.iter().zip(essences()).for_each(|(before, after)| assert_eq!(before.diff(&after), []));
}

#[test]
fn what_one_later_event_cannot_take_changes_none() {
    let (events, mut agent) = (series(&["2027-03-21T01:30", "2027-03-28T01:30"], json!({})), Agent::manager());
    let change = |more| with(&json!({"event_id": events[0], "and_later": true}), more);
    let named = format!("Event {}", events[1]);
    agent.refuses("update_event", change(json!({"start": "2027-03-21T02:30"})), "invalid_input", &named);
    agent.ok(
        "create_break",
        json!({"event_id": events[1], "title": "Tea", "start": "2027-03-28T11:00", "duration_minutes": 30}),
    );
    agent.refuses("update_event", change(json!({"end": "2027-03-21T09:30"})), "rejected", &named);

    let helper = account("");
    agent.ok(
        "update_access",
        json!({"event_id": events[0], "grant": [{"principal": helper["email"], "permissions": ["manage"]}]}),
    );
    let both = json!({"event_id": events[0], "title": "Mine", "and_events": [events[1]]});
    Agent::of(&helper).refuses("update_event", both, "forbidden", &named);
    // The older release shows them the series.
    let named = if is_old_indico() { &named } else { "every event" };
    Agent::of(&helper).refuses("update_event", change(json!({"title": "Mine"})), "forbidden", named);
}

#[test]
fn a_locked_event_stops_all_before_the_first_write_and_in_the_preview() {
    let events = series(&["2027-05-03T09:00", "2027-05-10T09:00", "2027-05-17T09:00"], json!({}));
    lab().sql(&format!("update events.events set is_locked = true where id = {} returning id", events[1]));
    let (before, mut agent) = (times(&events), Agent::manager());
    for change in [
        json!({"event_id": events[0], "start": "2027-05-03T10:00", "and_later": true}),
        json!({"event_id": events[2], "label": "Cancelled", "and_events": [events[1]]}),
        json!({"event_id": events[1], "label": "Cancelled", "and_later": true}),
    ] {
        for dry_run in [true, false] {
            let change = with(&change, json!({"dry_run": dry_run}));
            agent.refuses("update_event", change, "locked", &format!("Event {}", events[1]));
        }
    }
    assert_eq!(times(&events), before);
}

#[test]
fn a_later_event_whose_save_fails_is_named_and_the_rest_can_be_undone() {
    let (events, proxy) = (series(&["2027-05-03T09:00", "2027-05-10T09:00"], json!({})), Proxy::start(lab().url()));
    let (before, mut agent) = (times(&events), Agent::at(proxy.url(), &[("INDICO_TOKEN", lab().token("manager"))]));
    proxy.arm(vec![(Sighting { route: "POST /event/#/manage/settings/dates".to_owned(), nth: 1 }, Fault::Reset)]);
    let moving = json!({"event_id": events[0], "start": "2027-05-03T10:00", "and_later": true});
    assert_mentions(agent.fails("update_event", moving, "unknown_outcome"), &format!("not finished: {}.", events[1]));
    assert_eq!(times(&events), json!(["05-03 10:00 19:00 10:00", "05-10 09:00 18:00 09:00"]));
    let change = agent.ok("list_my_changes", json!({"event_id": events[0]}))["changes"][0].clone();
    agent.ok("undo", undo(&change));
    assert_eq!(times(&events), before);
}

#[test]
fn each_later_meeting_takes_a_lock_check_and_a_save_and_one_read_confirms_them_all() {
    let starts = ["2027-05-03T09:00", "2027-05-10T09:00", "2027-05-17T09:00", "2027-05-24T09:00"];
    let save = |nth| Sighting { route: "POST /event/#/manage/settings/dates".to_owned(), nth };
    let moving = |faults| {
        let (events, proxy) = (series(&starts, json!({})), Proxy::start(lab().url()));
        let agent = Agent::at(proxy.url(), &[("INDICO_TOKEN", lab().token("manager"))]);
        proxy.arm(faults);
        (json!({"event_id": events[0], "start": "2027-05-03T10:00", "and_later": true}), events, agent, proxy)
    };
    for (faults, most) in [(vec![], 2 * 4 + 11), (vec![(save(2), Fault::LostReply)], 2 * 4 + 13)] {
        let (change, events, mut agent, proxy) = moving(faults);
        agent.ok("update_event", change);
        assert_eq!(times(&events[3..]), json!(["05-24 10:00 19:00 10:00"]));
        assert!(proxy.seen().len() <= most, "{:#?}", proxy.seen());
    }
    // A save that is answered as a success, and stores nothing.
    let (change, _, mut agent, proxy) = moving(vec![]);
    proxy.arm(vec![(save(2), Fault::redirect(&format!("{}/event/1/manage/", proxy.url())))]);
    assert_mentions_all(agent.fails("update_event", change, "rejected"), &["does not show", "not finished"]);
}

#[test]
fn meetings_move_into_a_new_subcategory_with_the_readers_that_they_had() {
    let (home, reader, mut agent) = (category(json!({"protected": true})), account(""), Agent::deleter());
    lab().fixture("category_access", json!({"category_id": home, "reader_ids": [reader["user_id"]]}));
    let events = series(&["2027-05-03T09:00", "2027-05-10T09:00"], json!({"category_id": home}));
    let new = json!({"parent_id": home, "title": "Spring <2027>"});
    Agent::of(&reader).fails("create_category", new.clone(), "forbidden");
    let made = agent.ok("create_category", new.clone());
    assert_mentions(agent.fails("create_category", new, "conflict"), &made["category_id"].to_string());

    let moving = json!({"event_id": events[0], "category_id": made["category_id"], "and_later": true});
    let moved = agent.changes_only("update_event", moving, &["events.category_id"]);
    let seen = Agent::of(&reader).ok("get_event", json!({"event_id": events[1]}));
    assert_eq!(seen["category_id"], made["category_id"]);
    agent.cannot_undo(&made, &events[0], &["2 event"]);
    agent.ok("undo", undo(&moved));
    let grant = agent
        .ok("update_access", json!({"category_id": made["category_id"], "grant": [{"principal": reader["email"]}]}));
    agent.cannot_undo(&made, &events[0], &["later work"]);
    agent.ok("undo", with(&undo(&grant), json!({"reopen": true})));
    agent.ok("undo", undo(&made));
    assert_eq!(stored(&format!("select is_deleted from categories.categories where parent_id = {home}")), true);
}

#[test]
fn a_moved_event_is_never_more_open_and_its_return_asks_before_it_opens() {
    let (outsider, mut agent) = (account(""), Agent::manager());
    let with_outsider = |description| {
        let id = category(description);
        lab().fixture("category_access", json!({"category_id": id, "reader_ids": [outsider["user_id"]]}));
        id
    };
    let (closed, open, wider) =
        (category(json!({"protected": true})), category(json!({})), with_outsider(json!({"protected": true})));
    let (inner_circle, with_guests) =
        (category(json!({"parent_id": wider, "protected": true})), with_outsider(json!({"parent_id": closed})));
    // From, to, and whether it needs a protection of its own.
    for (home, target, is_closed) in [
        (&closed, &open, true),
        (&closed, &wider, true),
        (&closed, &with_guests, true),
        (&inner_circle, &wider, true),
        (&with_guests, &closed, false),
        (&open, &closed, false),
    ] {
        let event = lab().fixture("event", json!({"type": "meeting", "category_id": home}))["event_id"].clone();
        let (before, moving) = (lab().essence(event.clone()), json!({"event_id": event, "category_id": target}));
        let moved = agent.opens_nothing_to(&outsider["user_id"], "update_event", moving);
        let place = stored(&format!(
            "select json_build_array(category_id, protection_mode = 2) from events.events where id = {event}"
        ));
        assert_eq!(place, json!([target, is_closed]));
        agent.cannot_undo(&moved, &event, &["reopen"]);
        agent.ok("undo", with(&undo(&moved), json!({"reopen": true})));
        assert_eq!(before.diff(&lab().essence(event)), []);
    }
}

#[test]
fn a_move_that_would_publish_the_event_or_lock_the_user_out_is_refused() {
    let (home, target, user) = (category(json!({})), category(json!({})), account(""));
    lab().fixture("category_access", json!({"category_id": home, "manager_ids": [user["user_id"]]}));
    let moving = |header| json!({"event_id": lab().fixture("event", header)["event_id"], "category_id": target});
    Agent::manager().refuses("update_event", moving(json!({"listed": false})), "invalid_input", "unlisted");
    let (listed, mut agent) = (moving(json!({"category_id": home})), Agent::of(&user));
    agent.refuses("update_event", listed.clone(), "forbidden", &target.to_string());
    lab().fixture("category_access", json!({"category_id": target, "anyone_creates": true}));
    agent.refuses("update_event", listed, "conflict", "locked out");

    let own = moving(json!({"category_id": category(json!({})), "manager_id": user["user_id"]}));
    assert_mentions(&agent.changes_only("update_event", own, &["events.category_id"])["cannot_undo"], "Moving back");
}

fn loose(header: Value) -> Value {
    let usual = json!({"type": "meeting", "entries": [{"title": "News"}]});
    lab().fixture("event", with(&usual, header))["event_id"].clone()
}

#[test]
fn five_meetings_in_no_series_move_in_one_call_and_come_back_in_one() {
    let (home, open, mut agent) = (category(json!({"protected": true})), category(json!({})), Agent::manager());
    let events = [(); 6].map(|()| loose(json!({"category_id": home})));
    let before = events.clone().map(|event| lab().essence(event));
    let moving = |others| json!({"event_id": events[0], "category_id": open, "and_events": others});
    agent.refuses("update_event", moving(json!([events[1], 99_999_999])), "not_found", "99999999");
    agent.refuses("update_event", moving(json!(["Weekly"])), "invalid_input", "Weekly");
    let category_link = format!("{}/category/{home}/", lab().url());
    agent.refuses("update_event", moving(json!([category_link])), "invalid_input", "and_events");

    let link = format!("{}/event/{}/timetable/", lab().url(), events[2]);
    let others = json!([events[1], link, format!("{}, {}", events[3], events[4]), events[0], events[1]]);
    let moved = agent.ok("update_event", moving(others));
    assert_eq!(each(&moved["others"], "event_id"), json!(events[1..5]));
    let closed = format!("select id from events.events where category_id = {open} and protection_mode = 2 order by 1");
    assert_eq!(column(&closed), json!(events[..5]));
    agent.ok("undo", with(&undo(&moved), json!({"reopen": true})));
    before.iter().zip(events).for_each(|(before, event)| assert_eq!(before.diff(&lab().essence(event)), []));
}

#[test]
fn events_of_every_sort_shift_together_and_only_some_need_their_form() {
    let events = [
        json!({"start": "2027-05-03T09:00"}),
        json!({"start": "2027-01-11T09:00", "timezone": "America/Chicago"}),
        json!({"start": "2027-05-17T09:00", "entries": []}),
        json!({"start": "2027-05-24T09:00", "type": "lecture", "entries": []}),
        json!({"start": "2027-05-31T09:00", "published": false}),
        json!({"start": "2027-06-07T09:00", "type": "conference"}),
        json!({"start": "2027-10-30T20:00"}),
    ]
    .map(loose);
    let (before, proxy) = (events.clone().map(|event| lab().essence(event)), Proxy::start(lab().url()));
    let mut agent = Agent::at(proxy.url(), &[("INDICO_TOKEN", lab().token("manager"))]);
    let moving = json!({"event_id": events[0], "start": "2027-05-04T10:00", "and_events": events});
    let preview = agent.ok("update_event", with(&moving, json!({"dry_run": true})));
    let loads = proxy.seen().into_iter().filter(|it| it.route == "GET /event/#/manage/settings/dates").count();
    assert_eq!(loads, 3);
    let result = agent.ok("update_event", moving);
    assert_eq!(result["others"], preview["others"]);
    let moved = [
        "05-04 10:00 19:00 10:00",
        "01-12 10:00 19:00 10:00",
        "05-18 10:00 19:00",
        "05-25 10:00 19:00",
        "06-01 10:00 19:00 10:00",
        "06-08 10:00 19:00 10:00",
    ];
    assert_eq!(times(&events[..6]), json!(moved));
    assert_mentions(times(&events[6..]), "10-31 21:00");
    agent.ok("undo", undo(&result));
    before.iter().zip(&events).for_each(|(before, event)| assert_eq!(before.diff(&lab().essence(event.clone())), []));

    agent.ok("update_event", json!({"event_id": events[0], "timezone": "Asia/Tokyo", "and_events": [events[1]]}));
    assert_eq!(stored(&format!("select timezone from events.events where id = {}", events[1])), "Asia/Tokyo");
    assert_eq!(times(&events[1..2]), json!(["01-11 09:00 18:00 09:00"]));
}

#[test]
fn calls_that_name_each_others_events_take_turns() {
    let events = [(); 2].map(|()| loose(json!({"start": "2027-05-03T09:00"})));
    let mut agent = Agent::manager();
    let calls = [(0, 1, "10:00"), (1, 0, "11:00"), (0, 1, "12:00"), (1, 0, "13:00")].map(|(first, other, time)| {
        let moving =
            json!({"event_id": events[first], "start": format!("2027-05-03T{time}"), "and_events": [events[other]]});
        agent.mcp.send("tools/call", json!({"name": "indico_update_event", "arguments": moving}))
    });
    for call in calls {
        let response = agent.mcp.response(call);
        assert!(response["result"].is_object() && response["result"]["isError"] != true, "{response}");
    }
    assert_eq!(times(&events[..1]), times(&events[1..]));
}

#[test]
fn an_old_description_does_not_return_unasked_to_a_further_event_that_was_opened() {
    let events = [(); 2].map(|()| loose(json!({"category_id": category(json!({"protected": true}))})));
    let mut agent = Agent::manager();
    let describe = |text| json!({"event_id": events[0], "description": text, "and_events": [events[1]]});
    agent.ok("update_event", describe("The code is 4711."));
    let cleaned = agent.ok("update_event", describe("Welcome."));
    agent.ok("update_access", json!({"event_id": events[1], "protection_mode": "public"}));
    agent.cannot_undo(&cleaned, &events[1], &[&format!("event {} has been opened", events[1])]);
}

#[test]
fn a_copy_without_talks_names_the_types_that_it_lacks() {
    let (original, mut agent) = (lab().fixture("full_event", json!({}))["event_id"].clone(), Agent::manager());
    let copying = json!({"event_id": original, "start": "2027-10-04T09:00"});
    let bare = agent.ok("clone_event", with(&copying, json!({"keep_talks": []})));
    assert_mentions_all(&bare["warnings"], &["Oral", "Poster", "abstract_settings"]);
    let types =
        format!("select count(*) from events.contribution_types where event_id = {}", bare["events"][0]["event_id"]);
    assert_eq!(stored(&types), 0);
    assert!(!agent.ok("clone_event", with(&copying, json!({"dry_run": true}))).to_string().contains("Poster"));
}

#[test]
fn a_copy_goes_once_its_label_move_and_renamed_type_are_undone() {
    let (original, mut agent) = (lab().fixture("full_event", json!({}))["event_id"].clone(), Agent::deleter());
    let copied = agent.ok("clone_event", json!({"event_id": original, "start": "2027-10-04T09:00"}));
    let copy = &copied["events"][0]["event_id"];
    for (edit, named) in [
        (json!({"label": "Cancelled", "label_message": "Snow"}), "later work"),
        (json!({"category_id": category(json!({}))}), "category_id"),
        (json!({"rename_contribution_types": [{"from": "Poster", "to": "Board"}]}), "Updated type"),
    ] {
        let edited = agent.ok("update_event", with(&edit, json!({"event_id": copy})));
        agent.cannot_undo(&copied, copy, &[named]);
        agent.ok("undo", with(&undo(&edited), json!({"reopen": true})));
        agent.ok("undo", with(&undo(&copied), json!({"dry_run": true})));
    }
    let describe =
        |text| lab().sql(&format!("update events.contribution_types set description = {text} where event_id = {copy}"));
    describe("description || '!'");
    agent.cannot_undo(&copied, copy, &["Updated type"]);
    describe("rtrim(description, '!')");
    agent.ok("undo", undo(&copied));
    assert_eq!(stored(&format!("select is_deleted from events.events where id = {copy}")), true);
}
