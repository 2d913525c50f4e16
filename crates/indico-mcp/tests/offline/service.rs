//! What the HTTP server turns away before any tool runs.

use lab::HttpServer;

use crate::NO_INDICO;
use crate::common::connections::{half_sent, last_words};
use crate::common::*;

fn serve(flags: &[&str]) -> HttpServer {
    HttpServer::start(lab::program(PROGRAM, &[("INDICO_URL", NO_INDICO)]).args(flags))
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let private = serve(&[]);
    let public = serve(&["--allowed-host", PUBLIC_NAME]);
    for (header, value, statuses) in [
        ("Host", "localhost", [200, 200]),
        ("Host", PUBLIC_NAME, [403, 200]),
        ("Host", "mcp.example.org.example.net", [403, 403]),
        ("Origin", &format!("http://{}", private.address()), [200, 403]),
        ("Origin", "https://mcp.example.org", [403, 200]),
        ("Origin", "https://mcp.example.org:8443", [403, 403]),
        ("Origin", "http://mcp.example.org", [403, 403]),
        ("Origin", "https://example.net", [403, 403]),
        ("Origin", "null", [403, 403]),
    ] {
        let status = |server: &HttpServer| server.caller(&[(header, value)]).post("tools/list", json!({})).unwrap().0;
        assert_eq!([&private, &public].map(status), statuses, "{header}: {value}");
    }
}

#[test]
fn a_request_over_4_mib_is_refused_and_one_just_under_is_read() {
    let server = serve(&[]);
    let post = |bytes: usize| {
        let call = json!({"name": "indico_list_instances", "arguments": {}, "_meta": {"padding": "x".repeat(bytes)}});
        server.caller(&[]).post("tools/call", call).unwrap().0
    };
    assert_eq!([post(4 << 20), post((4 << 20) - 200)], [413, 200]);
}

#[test]
fn half_sent_requests_do_not_keep_the_server_from_stopping() {
    let server = serve(&["--read-timeout", "3600"]);
    let connections = half_sent(&server);
    // Connections are accepted in order, so the others are by now.
    server.caller(&[]).call("indico_list_instances", json!({})).ok();
    server.ask_to_stop();
    assert_eq!(connections.map(last_words), ["", "", ""]);
    assert!(server.wait().0.success());
}
