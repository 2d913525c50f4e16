//! Reads and cancellation on a bad network. `faults` has the writes.

use lab::{Fault, Proxy, Sighting};

use crate::support::*;

fn behind(proxy: &Proxy, timeout: &str) -> Agent {
    Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager")), ("INDICO_TIMEOUT", timeout)])
}

/// A proxy, an agent behind it, and a small timetable's one request.
fn reading() -> (Proxy, Agent, Value, Sighting) {
    let proxy = Proxy::start(lab().url());
    let (mut agent, event) = (behind(&proxy, "60"), json!({"event_id": lab().seed()["chicago"]["event_id"]}));
    agent.ok("get_timetable", event.clone());
    let request = proxy.seen().remove(0);
    (proxy, agent, event, request)
}

fn times(count: usize, request: &Sighting, fault: &Fault) -> Vec<(Sighting, Fault)> {
    (0..count).map(|nth| (Sighting { nth, ..request.clone() }, fault.clone())).collect()
}

#[test]
fn a_read_is_repeated_through_passing_faults_but_not_for_ever() {
    let (proxy, mut agent, event, request) = reading();
    let whole = agent.ok("get_timetable", event.clone());
    for fault in
        [Fault::Reset, Fault::CutShort, Fault::status(429), Fault::status(502), Fault::status(503), Fault::status(504)]
    {
        proxy.arm(times(2, &request, &fault));
        assert_eq!(agent.ok("get_timetable", event.clone()), whole, "{fault:?}");
    }
    proxy.arm(times(9, &request, &Fault::status(503)));
    assert_mentions(agent.fails("get_timetable", event, "unavailable"), "503");
    assert_eq!(proxy.seen().len(), 4);
}

#[test]
fn a_long_retry_after_is_passed_on_instead_of_ignored() {
    let (proxy, mut agent, event, request) = reading();
    proxy.arm(times(1, &request, &Fault::Status(429, "Retry-After: 600\r\n".to_owned())));
    assert_mentions(agent.fails("get_timetable", event, "unavailable"), "600 s");
    assert_eq!(proxy.seen().len(), 1);
}

#[test]
fn a_timeout_and_an_unreachable_server_are_explained() {
    let (proxy, _, event, request) = reading();
    proxy.arm(times(1, &request, &Fault::Stall));
    let said = behind(&proxy, "0.3").fails("get_timetable", event.clone(), "unavailable");
    assert_mentions_all(said, &["0.3 s", "INDICO_TIMEOUT"]);
    let closed = format!("http://{}/", std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let said = Agent::at(&closed, &[]).fails("get_timetable", event, "unavailable");
    assert_mentions_all(said, &[&closed, "Connection refused"]);
}

#[test]
fn a_bot_check_page_is_named_and_the_token_is_not_blamed() {
    let (proxy, mut agent, event, request) = reading();
    for status in [200, 401, 403] {
        proxy.arm(times(1, &request, &Fault::status(status)));
        let said = agent.fails("get_timetable", event.clone(), "unavailable");
        assert!(said.contains("bot-check") && !said.contains("token"), "{said}");
    }
}

#[test]
fn an_event_that_moved_to_another_host_is_reported_and_not_followed() {
    let (proxy, mut agent, event, request) = reading();
    let elsewhere = Proxy::start(lab().url());
    proxy.arm(times(1, &request, &Fault::redirect(&format!("{}/event/7/?signature=hush", elsewhere.url()))));
    let said = agent.fails("get_timetable", event, "unavailable");
    assert!(said.contains(&format!("{}/event/7/", elsewhere.url())) && !said.contains("hush"), "{said}");
    assert_eq!(elsewhere.seen(), []);
}

#[test]
fn a_reply_past_the_limit_is_refused_unread() {
    let (proxy, mut agent, event, request) = reading();
    proxy.arm(times(1, &request, &Fault::Status(200, "Content-Length: 300000000\r\n".to_owned())));
    assert_mentions(agent.fails("get_timetable", event, "too_large"), "200 MiB");
}

#[test]
fn four_requests_go_out_at_a_time_and_a_cancelled_read_frees_its_turn() {
    let (proxy, mut agent, event, request) = reading();
    proxy.arm(times(4, &request, &Fault::Stall));
    let stalled = [(); 4].map(|()| agent.begin("get_timetable", &event));
    proxy.wait_until_stalled(4);
    let waiting = agent.begin("get_timetable", &event);
    agent.ok("list_instances", json!({}));
    assert_eq!(proxy.seen().len(), 4);

    agent.cancel(stalled[0]);
    assert_eq!(agent.mcp.response(waiting)["result"]["isError"], false);
}

#[test]
fn a_cancelled_write_finishes_its_step_and_starts_no_other() {
    let proxy = Proxy::start(lab().url());
    let (mut agent, event) =
        (behind(&proxy, "60"), lab().fixture("event", json!({"title": "Kept"}))["event_id"].clone());
    agent.ok("update_event", json!({"event_id": event, "room_name": "First"}));
    let saving_the_place = proxy.seen().into_iter().find(|request| request.route.starts_with("POST")).unwrap();

    proxy.arm(vec![(saving_the_place, Fault::Stall)]);
    let call = agent.begin("update_event", &json!({"event_id": event, "room_name": "Second", "title": "Never"}));
    proxy.wait_until_stalled(1);
    agent.cancel(call);
    proxy.release();
    // This waits for the event's lock, which the cancelled call holds until it ends.
    agent.ok("update_event", json!({"event_id": event, "keywords": []}));
    assert_eq!(
        stored(&format!("select title || ' ' || room_name from events.events where id = {event}")),
        "Kept Second"
    );
}
