//! Links in place of ids.

use lab::Proxy;

use crate::support::*;

#[test]
fn an_event_is_found_by_any_form_of_link() {
    let (full, url) = (&lab().seed()["full"], lab().url());
    let (id, shortcut) = (&full["event_id"], full["shortcut"].as_str().unwrap());
    let old_id = format!("a{id}");
    lab().sql(&format!("insert into events.legacy_id_map (legacy_event_id, event_id) select '{old_id}', {} on conflict do nothing returning 1", lab().seed()["chicago"]["event_id"]));
    let mut agent = Agent::anonymous();
    let mut found =
        |link: String| agent.ok("get_event", json!({"instance": link, "detail": "events"}))["event_id"].clone();
    for path in [
        format!("event/{id}"),
        format!("event/{id}/timetable/#20270503"),
        format!("e/{id}"),
        format!("e/{shortcut}"),
        format!("conferenceDisplay.py?confId={id}"),
    ] {
        assert_eq!(found(format!("{url}/{path}")), *id, "{path}");
    }
    assert_eq!(found(format!("{url}/event/{old_id}/")), lab().seed()["chicago"]["event_id"]);
    assert_mentions(
        agent.fails("get_event", json!({"instance": format!("{url}/e/no-such-thing")}), "not_found"),
        "no-such-thing",
    );
    assert_eq!(agent.ok("get_timetable", json!({"instance": format!("{url}/e/{shortcut}")}))["event_id"], *id);
}

#[test]
fn a_link_gives_the_instance_and_the_ids() {
    let (made, url) = (lab().fixture("event", json!({"entries": [{"title": "First"}]})), lab().url());
    let (event, talk) = (made["event_id"].clone(), &made["talks"]["First"]["contribution_id"]);
    let other = Proxy::start(url);
    let person = Person::without_settings().with("INDICO_INSTANCES", format!("other={},lab={url}", other.url()));
    let person = person.with("INDICO_TOKEN_LAB", lab().token("manager"));

    assert_eq!(person.gets(&format!("get-timetable --outline {url}/e/{event}"))["event_id"], event);
    assert_eq!(person.gets(&format!("get-event --event-id {url}/event/{event}/timetable/"))["event_id"], event);
    let link = format!("{url}/event/{event}/contributions/{talk}/");
    person.gets(&format!("update-contribution {link} --title Second"));
    assert_eq!(stored(&format!("select title from events.contributions where id = {talk}")), "Second");

    assert_mentions(
        person.fails(&format!("get-contribution {link} --contribution-id 1"), 2),
        &format!("contribution_id {talk}"),
    );
    assert_mentions(person.fails(&format!("get-event {link} --instance other"), 2), "instance");
    assert_mentions(person.fails(&format!("get-event {url}/category/1/"), 2), "/category/1/");
    assert_eq!(other.seen(), []);
}
