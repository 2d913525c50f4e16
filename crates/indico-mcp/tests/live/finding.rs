//! Finding events and categories.

use crate::support::*;

fn category_with(headers: Value) -> (Value, Vec<Value>) {
    let category = json!({"category_id": lab().fixture("category", json!({}))["category_id"]});
    let ids = lab().fixture("meetings", with(&category, json!({"headers": headers})));
    (category, ids.as_array().unwrap().clone())
}

fn event_ids(agent: &mut Agent, tool: &str, arguments: Value) -> Value {
    each(&agent.all(tool, arguments, "events"), "event_id")
}

#[test]
fn a_category_is_listed_by_each_events_own_dates() {
    let (category, ids) = category_with(json!([
        {"start": "2001-03-01T00:30", "timezone": "Asia/Tokyo", "title": "Réunion"},
        {"start": "2001-03-01T23:00", "end": "2001-03-01T23:45", "timezone": "America/Los_Angeles", "cancelled": true},
        {"start": "2001-03-02T00:30", "timezone": "Asia/Tokyo"},
        {"start": "2101-01-01T09:00"},
    ]));
    let mut agent = Agent::anonymous();
    let day = with(&category, json!({"from_date": "2001-03-01", "to_date": "2001-03-01"}));
    let events = agent.all("list_category_events", day.clone(), "events");
    assert_eq!(each(&events, "start"), json!(["2001-03-01T00:30", "2001-03-01T23:00"]));
    assert_eq!(each(&events, "cancelled"), json!([null, true]));
    assert_eq!(
        event_ids(&mut agent, "list_category_events", with(&day, json!({"newest_first": true}))),
        json!([ids[1], ids[0]])
    );
    assert_eq!(event_ids(&mut agent, "list_category_events", with(&day, json!({"query": "REUNION"}))), json!([ids[0]]));
    assert_eq!(event_ids(&mut agent, "list_category_events", category.clone()), json!([ids[3]]));
    assert_eq!(event_ids(&mut agent, "list_category_events", with(&day, json!({"category_id": 0}))), json!(ids[..2]));
    agent.fails("list_category_events", with(&day, json!({"to_date": "2001-02-28"})), "invalid_input");
}

#[test]
fn events_under_way_at_an_open_ended_bound_are_listed_once() {
    let long =
        |n| json!({"start": format!("2000-01-01T09:{n:02}"), "end": "2000-12-31T09:00", "title": "Long exercise"});
    let short = (1..=3).map(|day| json!({"start": format!("2000-07-0{day}T09:00")}));
    let (category, ids) = category_with((0..40).map(long).chain(short).collect());
    let mut agent = Agent::anonymous();
    assert_eq!(
        event_ids(&mut agent, "list_category_events", with(&category, json!({"from_date": "2000-06-01", "limit": 22}))),
        json!(ids)
    );
    let until = agent.ok("search_events", with(&category, json!({"query": "e", "to_date": "2000-06-01"})));
    assert_eq!(until["total"], 40);
}

#[test]
fn an_empty_a_missing_and_a_forbidden_category_differ() {
    let mut agent = Agent::seeded("reader");
    let category = |protected: bool| json!({"category_id": lab().fixture("category", json!({"protected": protected}))["category_id"]});
    let empty = with(&category(false), json!({"from_date": "today"}));
    assert_eq!(agent.ok("list_category_events", empty), json!({"timezone": "UTC", "events": [], "total": 0}));
    agent.fails("list_category_events", category(true), "forbidden");
    agent.fails("list_category_events", json!({"category_id": 999_999}), "not_found");
}

#[test]
fn paging_reaches_every_visible_event_once_past_forbidden_and_simultaneous_ones() {
    let at = |day: usize, protected: bool| json!({"start": format!("2002-01-{day:02}T09:00"), "protected": protected});
    let mut headers: Vec<_> = (0..30).map(|_| at(1, true)).collect();
    headers.push(json!({"start": "2002-01-02T09:00", "end": "2002-01-30T09:00"}));
    headers.extend((0..28).map(|_| at(3, false)));
    headers.extend((4..12).map(|day| at(day, day % 2 == 0)));
    let (category, ids) = category_with(json!(headers));
    let mut visible: Vec<_> =
        ids.iter().zip(&headers).filter(|(_, header)| header["protected"] != true).map(|(id, _)| id).collect();
    let mut agent = Agent::seeded("reader");
    for newest_first in [false, true] {
        let question = with(&category, json!({"from_date": "2002-01-01", "limit": 16, "newest_first": newest_first}));
        assert_eq!(event_ids(&mut agent, "list_category_events", question), json!(visible));
        visible.reverse();
    }
    // Minutes go through the category by another route.
    for id in &visible {
        lab().fixture("stored_minutes", json!({"event_id": id, "source": "Agreed", "render_mode": "markdown"}));
    }
    let minutes = agent.all("read_minutes", with(&category, json!({"from_date": "2002-01-01"})), "minutes");
    assert_eq!(each(&minutes, "event_id"), json!(visible));
}

#[test]
fn a_long_run_of_closed_events_is_stepped_over_in_bounded_batches() {
    let time = |minute: usize| format!("1995-01-01T{:02}:{:02}", minute / 60, minute % 60);
    let at =
        |minute| json!({"start": time(minute), "end": time(minute + 1), "protected": !(130..160).contains(&minute)});
    let (category, ids) = category_with((0..290).map(at).collect());
    let later = lab().fixture("meetings", with(&category, json!({"headers": [{"start": "1995-02-01T09:00"}]})));
    let user = lab().fixture("user", json!({}));
    let (mut agent, mut visible) = (Agent::of(&user), ids[130..160].to_vec());
    let january = with(&category, json!({"from_date": "1995-01-01", "to_date": "1995-01-15", "limit": 20}));
    assert_eq!(event_ids(&mut agent, "list_category_events", january), json!(visible));
    visible.push(later[0].clone());
    for newest_first in [false, true] {
        let question = with(&category, json!({"from_date": "1995-01-01", "limit": 20, "newest_first": newest_first}));
        assert_eq!(event_ids(&mut agent, "list_category_events", question), json!(visible));
        visible.reverse();
    }
    let requests = lab().requests_by(user["token"].as_str().unwrap());
    let exports: Vec<_> = requests.iter().filter(|request| request.path.contains("offset=")).collect();
    assert!(!exports.is_empty() && exports.iter().all(|request| request.path.contains("limit=")), "{exports:#?}");
}

#[test]
fn event_search_honours_dates_and_copes_with_punctuation_and_accents() {
    let (category, ids) = category_with(json!([
        {"start": "2003-02-01T09:00", "title": "Quokka/Wombat forum"},
        {"start": "2003-06-01T09:00", "title": "Quokka C++ course"},
        {"start": "2003-09-01T09:00", "title": "Quokka's Café \"Zürich\" 100%?"},
        {"start": "2003-10-01T09:00", "title": "Quokka in private", "protected": true},
    ]));
    let mut agent = Agent::anonymous();
    let mut found = |arguments| event_ids(&mut agent, "search_events", arguments);
    assert_eq!(found(json!({"query": "quokka", "limit": 1})), json!([ids[2], ids[1], ids[0]]));
    assert_eq!(found(json!({"query": "QUOKKA/Wombat"})), json!([ids[0]]));
    assert_eq!(found(json!({"query": "quokka C++"})), json!([ids[1]]));
    assert_eq!(found(json!({"query": "quokka's \"zürich\" 100%?"})), json!([ids[2]]));
    assert_eq!(found(json!({"query": "quokka (!) & a:b \\ <*> ../"})), json!([]));
    assert_eq!(found(json!({"query": "quokka", "from_date": "2003-03-01", "to_date": "2003-06-01"})), json!([ids[1]]));
    assert_eq!(
        found(json!({"query": "cafe zurich", "from_date": "2003-01-01", "to_date": "2003-12-31"})),
        json!([ids[2]])
    );
    assert_eq!(found(with(&category, json!({"query": "wombat"}))), json!([ids[0]]));
    agent.fails("search_events", json!({"query": " "}), "invalid_input");
    agent.fails("search_events", json!({"query": "++"}), "invalid_input");
}

#[test]
fn a_search_that_is_cut_off_offers_a_cursor() {
    let mut agent = Agent::anonymous();
    let series = &lab().seed()["series"];
    let first = agent.ok("search_events", json!({"query": "tracker meeting", "limit": 5}));
    assert!(first["next_cursor"].is_string() && first["events"].as_array().unwrap().len() == 5);
    let mut all =
        event_ids(&mut agent, "search_events", json!({"query": "tracker", "category_id": series["category_id"]}));
    all.as_array_mut().unwrap().reverse();
    assert_eq!(all, series["event_ids"]);
}

#[test]
fn categories_come_with_paths_and_creation_rights() {
    let parent = lab().fixture("category", json!({"title": "Numbat group"}))["category_id"].clone();
    for number in 0..11 {
        lab().fixture(
            "category",
            json!({"title": format!("Numbat cell {number}"), "parent_id": parent, "protected": number == 0}),
        );
    }
    let children = Agent::seeded("reader").ok("list_categories", json!({"parent_id": parent}));
    assert_eq!((&children["total"], &children["parent"]["title"]), (&json!(11), &json!("Numbat group")));
    let first = &children["categories"][0];
    assert!(first["path"].as_str().unwrap().ends_with(" > Numbat group > Numbat cell 0"));
    assert_eq!((&first["can_create_events"], &first["forbidden"]), (&json!(false), &json!(true)));

    let mut agent = Agent::manager();
    let found = agent.ok("list_categories", json!({"query": "numbat GROUP"}));
    assert_eq!(
        (&found["categories"][0]["category_id"], &found["categories"][0]["can_create_events"]),
        (&parent, &json!(true))
    );
    assert_mentions(&agent.ok("list_categories", json!({"query": "numbat"}))["warnings"], "parent_id");
    assert_mentions(each(&agent.ok("list_categories", json!({}))["categories"], "title"), "Tracker meetings");
    agent.fails("list_categories", json!({"parent_id": 999_999}), "not_found");
}

#[test]
fn my_week_and_its_zoom_link_take_two_calls() {
    let user = lab().fixture("user", json!({}));
    let me = &user["user_id"];
    let day = |offset: i64| {
        format!("{}T12:00", (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24 * offset)).strftime("%F"))
    };
    let event = |offset, more| {
        lab().fixture("event", with(&json!({"type": "meeting", "start": day(offset)}), more))["event_id"].clone()
    };
    let speaking = event(2, json!({"entries": [{"title": "Mine", "speakers": [{"user_id": me}]}]}));
    let (managed, followed) = (event(3, json!({"manager_id": me})), event(4, json!({})));
    let (past, later) = (event(-20, json!({"manager_id": me})), event(20, json!({"manager_id": me})));
    event(3, json!({}));
    lab().fixture("favourite", json!({"user_id": me, "event_id": followed}));
    lab().fixture("video_call", json!({"event_id": speaking, "url": "https://video.example.org/j/1234?pwd=abc"}));

    let mut agent = Agent::of(&user);
    assert_eq!(
        event_ids(&mut agent, "list_my_events", json!({"to_date": "+7d"})),
        json!([speaking, managed, followed])
    );
    assert_eq!(
        agent.ok("get_event", json!({"event_id": speaking}))["video_call_url"],
        "https://video.example.org/j/1234?pwd=abc"
    );
    assert_eq!(
        event_ids(&mut agent, "list_my_events", json!({"from_date": "-30d"})),
        json!([past, speaking, managed, followed, later])
    );
    Agent::anonymous().fails("list_my_events", json!({}), "auth");
}

#[test]
fn an_empty_list_says_that_it_begins_today_unless_the_call_chose_the_day() {
    let (category, mut agent) = (lab().fixture("category", json!({})), Agent::of(&account("")));
    let category = json!({"category_id": category["category_id"]});
    for (tool, arguments) in [("list_category_events", category), ("list_my_events", json!({}))] {
        assert_mentions(&agent.ok(tool, arguments.clone())["warnings"], "from_date");
        assert_eq!(agent.ok(tool, with(&arguments, json!({"from_date": "-9d"})))["warnings"], Value::Null);
    }
}
