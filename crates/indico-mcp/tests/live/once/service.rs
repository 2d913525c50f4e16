//! One server for many people, over HTTP. `replicas` has several behind a proxy.

use std::process::Command;
use std::thread;

use lab::{Fault, HttpCaller, HttpServer, Proxy, Sighting, program, web};

use crate::common::connections::{half_sent, last_words};
use crate::support::*;

const KEY: &str = "the-key-of-this-server";

pub fn command(settings: &[(&str, &str)]) -> Command {
    program(PROGRAM, &[&[("INDICO_URL", lab().url())], settings].concat())
}

fn serve(settings: &[(&str, &str)]) -> HttpServer {
    HttpServer::start(&mut command(settings))
}

fn bearer(secret: &str) -> String {
    format!("Bearer {secret}")
}

/// The seeded user whom Indico takes a caller for, or `nobody`.
fn who(caller: &HttpCaller, instance: &str) -> String {
    let identity = caller.call("indico_whoami", json!({"instance": instance})).ok();
    identity["user"]["email"].as_str().unwrap_or("nobody").trim_end_matches("@example.org").to_owned()
}

fn status(server: &HttpServer, headers: &[(&str, &str)]) -> u16 {
    server.caller(headers).post("tools/list", json!({})).unwrap().0
}

#[test]
fn the_most_specific_token_of_a_request_wins_and_serves_only_that_request() {
    let instances = format!("my_lab={}", lab().url());
    let server = serve(&[("INDICO_INSTANCES", &instances), ("INDICO_TOKEN_MY_LAB", lab().token("manager"))]);
    let authorization = bearer(lab().token("reader"));
    let headers = [
        ("X-Indico-Token-My-Lab", lab().token("coordinator")),
        ("X-Indico-Token", lab().token("speaker")),
        ("Authorization", &authorization),
    ];
    let users = [0, 1, 2, 3].map(|left_out| who(&server.caller(&headers[left_out..]), "my_lab"));
    assert_eq!(users, ["coordinator", "speaker", "reader", "manager"]);
}

#[test]
fn a_token_goes_to_its_own_instance_and_one_that_fits_none_is_refused() {
    let other = Proxy::start(lab().url());
    let instances = format!("here={},there={}", lab().url(), other.url());
    let server = serve(&[("INDICO_INSTANCES", &instances), ("INDICO_TOKEN_HERE", lab().token("manager"))]);
    let token = lab().token("reader");
    let caller = server.caller(&[("X-Indico-Token-There", token)]);
    assert_eq!([who(&caller, "here"), who(&caller, "there")], ["manager", "reader"]);
    assert_eq!(who(&server.caller(&[("X-Indico-Token-Here", token)]), "there"), "nobody");

    // None of these may fall back on the configured token.
    for (header, value, words) in [
        ("X-Indico-Token-Her", token, "x-indico-token-here"),
        ("X-Indico-Token", token, "x-indico-token-there"),
        ("Authorization", &bearer(token), "x-indico-token-here"),
        ("X-Indico-Token-Here", "", "empty"),
        ("X-Indico-Token-Here", "${INDICO_TOKEN}", "${INDICO_TOKEN}"),
    ] {
        let said = server.caller(&[(header, value)]).call("indico_whoami", json!({"instance": "here"})).error();
        assert!(said.starts_with("[auth]") && said.contains(words) && !said.contains(token), "{header}: {said}");
    }
}

#[test]
fn the_access_key_guards_everything_but_the_health_check_and_is_no_token() {
    let server = serve(&[("INDICO_ACCESS_KEY", KEY)]);
    let (key, token) = (bearer(KEY), lab().token("reader"));
    assert_eq!(status(&server, &[]), 401);
    assert_eq!(status(&server, &[("X-Indico-Token", token)]), 401);
    for wrong in [KEY, &bearer(token), &bearer(&KEY[1..]), &format!("Basic {KEY}")] {
        assert_eq!(status(&server, &[("Authorization", wrong)]), 401, "{wrong}");
    }
    let (status, said) = server.caller(&[("Authorization", "Bearer ${KEY}")]).post("tools/list", json!({})).unwrap();
    assert!(status == 401 && said.contains("${KEY}"), "{said}");
    assert_eq!(who(&server.caller(&[("Authorization", &key)]), ""), "nobody");
    assert_eq!(who(&server.caller(&[("Authorization", &key), ("X-Indico-Token", token)]), ""), "reader");
    let health = web::read(web::agent().get(format!("http://{}/healthz", server.address())).call());
    assert_eq!(health.unwrap(), (200, "ok\n".into()));
}

#[test]
fn a_configured_token_is_not_served_to_others_without_an_access_key() {
    let token = ("INDICO_TOKEN", lab().token("manager"));
    let start = |settings: &[_]| HttpServer::try_start(command(settings).args(["--allowed-host", PUBLIC_NAME]));
    let said = start(&[token]).err().unwrap();
    assert!(said.starts_with("[auth]") && said.contains("INDICO_ACCESS_KEY") && !said.contains(token.1), "{said}");
    let guarded = start(&[token, ("INDICO_ACCESS_KEY", KEY)]).unwrap();
    assert_eq!(who(&guarded.caller(&[("Authorization", &bearer(KEY))]), ""), "manager");
}

#[test]
fn each_call_is_logged_in_one_line_without_secrets_or_text() {
    let server = serve(&[("INDICO_ACCESS_KEY", KEY)]);
    let caller = server.caller(&[("Authorization", &bearer(KEY)), ("X-Indico-Token", lab().token("reader"))]);
    caller
        .call("indico_get_timetable", json!({"event_id": lab().seed()["chicago"]["event_id"], "query": "Sensor"}))
        .ok();
    caller.call("indico_get_timetable", json!({"event_id": "private words"})).error();
    server.ask_to_stop();

    let (_, log) = server.wait();
    let lines: Value = log.iter().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
    assert_eq!(each(&lines, "outcome"), json!(["ok", "invalid_input"]));
    for line in lines.as_array().unwrap() {
        assert!(line.as_object().unwrap().keys().eq(["time", "tool", "outcome", "ms"]), "{line}");
        assert_eq!(line["tool"], "get_timetable");
    }
}

#[test]
fn a_write_under_way_finishes_when_the_server_is_stopped() {
    let event_id = &lab().fixture("event", json!({}))["event_id"];
    let proxy = Proxy::start(lab().url());
    let server = serve(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))]);
    let create =
        |title| server.caller(&[]).call("indico_create_session", json!({"event_id": event_id, "title": title}));
    create("Rehearsal").ok();
    // Stalling the call's first request leaves all of its writing for after the signal.
    let first: Sighting = proxy.seen().remove(0);
    proxy.arm(vec![(first, Fault::Stall)]);

    let created = thread::scope(|scope| {
        let call = scope.spawn(|| create("Last minute"));
        proxy.wait_until_stalled(1);
        server.ask_to_stop();
        while std::net::TcpStream::connect(server.address()).is_ok() {
            thread::sleep(std::time::Duration::from_millis(10));
        }
        proxy.release();
        call.join().unwrap().ok()
    });
    assert_eq!(
        stored(&format!("select title from events.sessions where id = {}", created["session_id"])),
        "Last minute"
    );
    assert!(server.wait().0.success());
}

#[test]
fn callers_cannot_save_files_on_the_server() {
    let (folder, full) = (tempfile::tempdir().unwrap(), &lab().seed()["full"]);
    let server = serve(&[("INDICO_DOWNLOAD_DIR", folder.path().to_str().unwrap())]);
    let file = json!({"event_id": full["event_id"], "attachment_id": full["files"]["event.pdf"]["attachment_id"]});
    let said = server.caller(&[]).call("indico_read_material", with(&file, json!({"save": true}))).error();
    assert!(said.starts_with("[disabled]"), "{said}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    assert_mentions(server.caller(&[]).call("indico_read_material", file).ok(), "First page of the event");
}

#[test]
fn a_kept_page_is_never_served_to_another_token() {
    let (server, user) = (serve(&[]), lab().fixture("user", json!({})));
    let talks = json!([{"title": "First secret"}, {"title": "Second secret"}]);
    let event = lab().fixture("event", json!({"protected": true, "reader_ids": [user["user_id"]], "entries": talks}));
    let token = user["token"].as_str().unwrap();
    let page = |headers: &[_], cursor: &Value| {
        let question = json!({"event_id": event["event_id"], "limit": 1, "cursor": cursor});
        server.caller(headers).call("indico_get_timetable", question)
    };
    let cursor = &page(&[("X-Indico-Token", token)], &Value::Null).ok()["next_cursor"];
    let requests = lab().requests_by(token).len();
    assert_mentions(page(&[("X-Indico-Token", token)], cursor).ok(), "Second secret");
    assert_eq!(lab().requests_by(token).len(), requests, "the page was not kept, so this test proves nothing");

    for stranger in [&[("X-Indico-Token", lab().token("reader"))][..], &[]] {
        let said = page(stranger, cursor).error();
        assert!(!said.contains("secret") && !said.starts_with("[conflict]"), "{said}");
    }
}

#[test]
fn twenty_concurrent_edits_of_one_talk_all_land() {
    let (server, event) = (serve(&[]), lab().fixture("event", json!({"entries": [{"title": "Crowded"}]})));
    let talk = json!({"event_id": event["event_id"], "contribution_id": event["talks"]["Crowded"]["contribution_id"]});
    thread::scope(|scope| {
        for number in 0..20 {
            let caller = server.caller(&[("X-Indico-Token", lab().token(["manager", "admin"][number % 2]))]);
            let edit = with(&talk, json!({"add_persons": [{"last_name": format!("Speaker{number}")}]}));
            scope.spawn(move || caller.call("indico_update_contribution", edit).ok());
        }
    });
    let talk_id = &talk["contribution_id"];
    assert_eq!(
        stored(&format!("select count(*) from events.contribution_person_links where contribution_id = {talk_id}")),
        20
    );
}

#[test]
fn a_half_sent_request_is_dropped_after_the_read_timeout_and_a_slow_call_is_not() {
    let proxy = Proxy::start(lab().url());
    let server = HttpServer::start(command(&[("INDICO_URL", proxy.url())]).args(["--read-timeout", "2"]));
    let read = || server.caller(&[]).call("indico_get_event", json!({"event_id": lab().seed()["chicago"]["event_id"]}));
    read().ok();
    proxy.arm(vec![(proxy.seen().remove(0), Fault::Stall)]);
    std::thread::scope(|scope| {
        let slow = scope.spawn(read);
        proxy.wait_until_stalled(1);
        let said = half_sent(&server).map(last_words);
        proxy.release();
        assert_eq!(said, ["", "", "HTTP/1.1 408 Request Timeout"]);
        slow.join().unwrap().ok();
    });
}
