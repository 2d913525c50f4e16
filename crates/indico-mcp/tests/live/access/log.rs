//! The event's log, and what it must not show.

use crate::support::*;

#[test]
fn the_access_key_appears_nowhere() {
    let (event, mut agent) = (json!({"event_id": lab().fixture("event", json!({}))["event_id"]}), Agent::manager());
    lab().fixture("protection_settings", with(&event, json!({"access_key": "open-sesame"})));
    let results = [
        agent.ok("update_access", with(&event, json!({"protection_mode": "protected"}))),
        agent.ok("get_access", event.clone()),
        agent.ok("get_event_log", event.clone()),
    ];
    assert_eq!(results[1]["has_access_key"], true);
    assert_mentions(&results[2], r#""Access key":"(not shown)""#);
    assert!(!json!(results).to_string().contains("sesame"));
    assert_eq!(
        stored(&format!("select access_key from events.events where id = {}", event["event_id"])),
        "open-sesame"
    );
}

#[test]
fn the_log_pages_through_every_entry_and_takes_any_query() {
    let event = lab().fixture("crowded_event", json!({"readers": 0, "log_entries": 40}));
    let mut agent = Agent::manager();
    let steps = agent.all("get_event_log", with(&event, json!({"query": "step", "limit": 15})), "entries");
    assert_eq!(each(&steps, "description"), (0..40).rev().map(|step| format!("Step {step}")).collect::<Value>());
    let odd = agent.ok("get_event_log", with(&event, json!({"query": "o'brien & (x:*|\\ - ."})));
    assert_eq!(odd["entries"], json!([]));
    Agent::seeded("reader").fails("get_event_log", event, "forbidden");
}
