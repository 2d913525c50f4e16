//! Two replicas behind nginx, configured by `deploy/nginx.conf` less its certificate.

use lab::{HttpCaller, HttpServer, Nginx};

use super::service::command;
use crate::support::*;

/// Adds a talk and pages through the timetable, and gives the number of calls that each replica served.
fn calls_served(configure: fn(String) -> String) -> [usize; 2] {
    let replicas = [(); 2].map(|()| HttpServer::start(command(&[]).args(["--allowed-host", PUBLIC_NAME])));
    let nginx = Nginx::start(|address| configure(nginx_example(address, &replicas)));
    let headers = [("Host", PUBLIC_NAME), ("X-Indico-Token", lab().token("manager"))];
    let caller = HttpCaller::new(&format!("http://127.0.0.1:{}/mcp", nginx.port()), &headers);
    let event = lab().fixture("event", json!({"entries": [{"title": "A"}, {"title": "B"}]}));
    let event = json!({"event_id": event["event_id"]});

    caller.call("indico_create_contribution", with(&event, json!({"title": "C", "start": "2027-05-03T11:00"}))).ok();
    let mut cursor = Value::Null;
    for title in ["A", "B", "C"] {
        let mut page = caller.call("indico_get_timetable", with(&event, json!({"limit": 1, "cursor": cursor}))).ok();
        assert_eq!(each(&page["entries"], "title"), json!([title]));
        cursor = page["next_cursor"].take();
    }
    assert_eq!(cursor, Value::Null);

    let mut served = replicas.map(|replica| {
        replica.ask_to_stop();
        replica.wait().1.len()
    });
    served.sort_unstable();
    served
}

#[test]
fn replicas_take_turns_with_one_clients_calls_and_cursors() {
    assert_eq!(calls_served(|example| example), [2, 2]);
}

#[test]
fn the_hash_line_keeps_a_caller_on_one_replica() {
    assert_eq!(calls_served(|example| example.replace("# hash ", "hash ")), [0, 4]);
}
