//! Lists and long texts come in pages that fit, and lose nothing.

use std::collections::HashSet;

use crate::support::*;

#[test]
fn the_big_timetable_gives_every_entry_once_for_one_request() {
    let (user, event) = (lab().fixture("user", json!({})), &lab().seed()["big"]["event_id"]);
    let entries = Agent::of(&user).all("get_timetable", json!({"event_id": event}), "entries");
    let ids: HashSet<_> = entries.as_array().unwrap().iter().map(|entry| entry["entry_id"].as_u64()).collect();
    assert_eq!(
        stored(&format!("select count(*) from events.timetable_entries where event_id = {event}")),
        entries.as_array().unwrap().len()
    );
    assert_eq!(ids.len(), entries.as_array().unwrap().len());
    assert!(each(&entries, "start").as_array().unwrap().iter().map(Value::as_str).is_sorted());
    assert_eq!(lab().requests_by(user["token"].as_str().unwrap()).len(), 1);
}

#[test]
fn the_big_event_fits_and_counts_all_its_talks() {
    let event = Agent::manager().ok("get_event", json!({"event_id": lab().seed()["big"]["event_id"]}));
    assert_eq!(event["total"], 1425);
    assert!(event["next_cursor"].is_string());
}

#[test]
fn a_cursor_works_in_another_process_until_the_list_changes() {
    let event = lab().fixture("event", json!({"entries": [{"title": "A"}, {"title": "B"}, {"title": "C"}]}));
    let question = json!({"event_id": event["event_id"], "limit": 2});
    let mut agent = Agent::manager();
    let next = with(&question, json!({"cursor": agent.ok("list_contributions", question.clone())["next_cursor"]}));
    assert_eq!(each(&Agent::manager().ok("list_contributions", next.clone())["contributions"], "title"), json!(["C"]));

    agent.ok(
        "update_contribution",
        json!({"event_id": event["event_id"], "contribution_id": event["talks"]["A"]["contribution_id"], "title": "Z"}),
    );
    Agent::manager().fails("list_contributions", next.clone(), "conflict");
    agent.fails("list_contributions", with(&next, json!({"query": "other"})), "conflict");
    agent.fails("list_contributions", with(&next, json!({"cursor": "nonsense"})), "invalid_input");
    agent.fails("list_contributions", with(&question, json!({"limit": 501})), "invalid_input");
    assert_eq!(agent.ok("list_contributions", question)["contributions"][0]["title"], "Z");
}

#[test]
fn a_very_long_abstract_comes_in_pages_that_join_up() {
    let text: String = (0..4000).map(|n| format!("Line {n} of the “abstract”.\n")).collect();
    let event =
        lab().fixture("event", json!({"entries": [{"title": "Long", "description": text, "speakers": ["Ann Ames"]}]}));
    let pages = Agent::anonymous().pages(
        "get_contribution",
        json!({"event_id": event["event_id"], "contribution_id": event["talks"]["Long"]["contribution_id"]}),
    );
    assert_eq!(pages.iter().filter_map(|page| page["description"].as_str()).collect::<String>(), text);
    assert_eq!(pages.iter().filter(|page| page.get("persons").is_some()).count(), 1);
}
