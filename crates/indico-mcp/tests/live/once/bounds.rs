//! The program's own bounds on long walks. The pages that they read are tested on every set-up with less data.

use crate::support::*;

#[test]
fn a_search_past_hundreds_of_other_events_goes_on_in_the_index_or_says_where_it_stopped() {
    let category = lab().fixture("category", json!({}))["category_id"].clone();
    let talks = json!([{"title": "Dunnart diet", "speakers": ["Anna Müller"]}]);
    let old = json!({"category_id": category, "type": "meeting", "title": "Dunnart day", "start": "1990-01-01T09:00", "entries": talks});
    let old = lab().fixture("event", old);
    let headers: Vec<_> =
        (0..601).map(|n| json!({"start": format!("1991-01-01T{:02}:{:02}", n / 60, n % 60)})).collect();
    lab().fixture("meetings", json!({"category_id": category, "headers": headers}));
    let mut agent = Agent::anonymous();

    let events = agent.ok("search_events", json!({"query": "dunnart", "to_date": "1991-12-31"}));
    assert_eq!(each(&events["events"], "event_id"), json!([old["event_id"]]));
    assert_mentions(&events["warnings"], "index");
    let talks = agent.ok("search", json!({"query": "dunnart", "speaker": "muller", "category_id": category}));
    assert_eq!(each(&talks["results"], "title"), json!(["Dunnart diet"]));
    let stopped = agent.ok("search_events", json!({"query": "dunnart", "category_id": category}));
    assert_mentions_all(&stopped["warnings"], &["600", "1991-01-01"]);
}

#[test]
fn free_rooms_are_paged_past_the_first_hundred() {
    let rooms: Value =
        (0..110).map(|n| json!({"name": format!("Cell {n}"), "seats": n + 1, "from_hour": 10 + n % 2})).collect();
    let made = lab().fixture("rooms", json!({"rooms": rooms}));
    let when = json!({"start": "2036-05-07T10:00", "end": "2036-05-07T11:00", "query": made["location"], "limit": 25});
    let found = Agent::of(&account("Bea Booker")).all("find_rooms", when, "rooms");
    assert_eq!(each(&found, "capacity"), (1..110).step_by(2).collect::<Value>());
}
