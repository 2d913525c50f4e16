//! `INDICO_LOG`.

use lab::Proxy;

use crate::support::*;

#[test]
fn the_log_has_each_request_with_its_status_and_time_and_no_secret() {
    let (proxy, event, token) = (Proxy::start(lab().url()), &lab().seed()["full"]["event_id"], lab().token("manager"));
    // The most detailed level, at which libraries would show headers.
    let person = Person::manager().with("INDICO_URL", proxy.url()).with("INDICO_LOG", "trace");
    let ran = person.runs(&format!("get-event {event}"));
    assert_eq!(serde_json::from_str::<Value>(&ran.out).unwrap()["event_id"], *event);
    assert_eq!(ran.err.lines().count(), proxy.seen().len(), "{}", ran.err);
    assert_mentions(&ran.err, &format!("GET {}/export/event/{event}.json status=200 ms=", proxy.url()));
    assert!(!ran.err.contains(token) && !ran.err.contains('?'), "{}", ran.err);
}

#[test]
fn nothing_is_logged_unless_asked() {
    assert_eq!(Person::manager().runs("whoami").err, "");
    assert_mentions(Person::manager().with("INDICO_LOG", "loud").fails("whoami", 2), "INDICO_LOG");
}
