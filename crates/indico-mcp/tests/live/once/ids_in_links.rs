//! A link gives the same ids through MCP as on the command line.

use crate::support::*;

/// An event, and the link of the first of its two talks.
fn linked_talk() -> (Value, String) {
    let event = lab().fixture("event", json!({"entries": [{"title": "Linked"}, {"title": "Other"}]}));
    let (id, talk) = (&event["event_id"], &event["talks"]["Linked"]["contribution_id"]);
    let link = format!("{}/event/{id}/contributions/{talk}/", lab().url());
    (event, link)
}

#[test]
fn a_talks_link_names_the_talk_in_every_front() {
    let ((_, link), mut agent) = (linked_talk(), Agent::manager());
    assert_eq!(agent.ok("get_contribution", json!({"event_id": link}))["title"], "Linked");
    assert_eq!(agent.ok("get_contribution", json!({"instance": link}))["title"], "Linked");
    assert_eq!(Person::manager().gets(&format!("get-contribution {link}"))["title"], "Linked");
}

#[test]
fn beside_another_id_a_link_is_refused_as_the_event_and_only_locates_as_the_instance() {
    let ((event, link), mut agent) = (linked_talk(), Agent::manager());
    let other = &event["talks"]["Other"]["contribution_id"];
    let refusal = agent.fails("get_contribution", json!({"event_id": link, "contribution_id": other}), "invalid_input");
    assert_mentions(refusal, "contribution_id");
    assert_eq!(agent.ok("get_contribution", json!({"instance": link, "contribution_id": other}))["title"], "Other");
}
