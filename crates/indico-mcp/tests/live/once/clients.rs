//! The official MCP clients list the tools and make a read, a write, a failing call and one for images, over both transports.

use std::process::Command;

use lab::{HttpServer, Mcp, ToolResult, program, tool};

use crate::support::*;

pub const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients");

/// How a client is asked to negotiate, and the protocol version that it must end up with.
pub struct Era(pub &'static str, pub &'static str);
pub const HANDSHAKE: Era = Era("legacy", "2025-11-25");
pub const STATELESS: Era = Era("auto", "2026-07-28");

pub fn python(major: u8) -> Command {
    let mut command = Command::new(tool(&format!("python-mcp-{major}")).join("bin/python"));
    command.arg(format!("{SCRIPTS}/client.py"));
    command
}

pub fn typescript(_major: u8) -> Command {
    let folder = tool("typescript-mcp");
    let mut command = Command::new(folder.join("node"));
    command.arg(format!("{SCRIPTS}/client.mjs")).current_dir(folder);
    command
}

fn works_over_both_transports(client: fn(u8) -> Command, major: u8, Era(mode, protocol): Era) {
    let (lab, history) = (lab(), tempfile::TempDir::new().unwrap());
    let data_dir = ("INDICO_DATA_DIR", history.path().to_str().unwrap());
    let settings = [("INDICO_URL", lab.url()), ("INDICO_TOKEN", lab.token("manager")), data_dir];
    let tools: Value = Mcp::start(PROGRAM, &settings).list_tools().iter().map(|tool| tool["name"].clone()).collect();
    let http = HttpServer::start(&mut program(PROGRAM, &settings));
    let event_id = &lab.fixture("event", json!({}))["event_id"];
    let ids = lab.fixture("attach", json!({"event_id": event_id, "paths": [sample("plots.pdf")]}));
    let look = json!({"event_id": event_id, "attachment_id": ids["plots.pdf"], "pages": "2-3", "as_image": true});
    let sent = Mcp::start(PROGRAM, &settings).call("indico_read_material", look.clone());
    let stdio = json!({"command": PROGRAM, "env": Value::from_iter(settings)});

    for mut plan in [stdio, json!({"url": http.url()})] {
        let event = lab.fixture("event", json!({"entries": [{"title": "Opening", "start": "09:30"}]}));
        let (event_id, talk_id) = (&event["event_id"], &event["talks"]["Opening"]["contribution_id"]);
        let edit = json!({"event_id": event_id, "contribution_id": talk_id, "title": "Přivítání"});
        plan["calls"] = json!([
            {"name": "indico_get_timetable", "arguments": {"event_id": event_id}},
            {"name": "indico_update_contribution", "arguments": edit},
            {"name": "indico_get_event", "arguments": {"event_id": 999_999_999}},
            {"name": "indico_read_material", "arguments": look},
        ]);
        (plan["major"], plan["mode"]) = (json!(major), json!(mode));

        let output = client(major).arg(plan.to_string()).env("no_proxy", "127.0.0.1").output().unwrap();
        assert!(output.status.success(), "{plan}\n{}", String::from_utf8_lossy(&output.stderr));
        let seen: Value = serde_json::from_slice(&output.stdout).unwrap();
        let [read, write, failure, images] = [0, 1, 2, 3].map(|call| ToolResult::from(seen["results"][call].clone()));

        assert_eq!(seen["protocol"], protocol);
        assert_eq!(seen["tools"], tools);
        assert_eq!(serde_json::from_str::<Value>(&read.text).unwrap(), read.structured);
        assert_eq!(read.ok()["entries"][0]["start"], "2027-05-03T09:30");
        assert_eq!(write.ok()["changed"]["title"]["from"], "Opening");
        let stored = lab.sql(&format!("select title from events.contributions where id = {talk_id}"));
        assert_eq!(stored, [json!({"title": "Přivítání"})]);
        let message = failure.error();
        assert!(message.starts_with("[not_found]"), "{message}");
        assert_eq!(each(&images.raw["content"], "type"), json!(["text", "image", "image"]));
        assert_eq!(each(&images.raw["content"], "mimeType"), json!([null, "image/png", "image/png"]));
        assert!(each(&images.raw["content"], "data") == each(&sent.raw["content"], "data"));
        assert_eq!((images.text, images.structured), (sent.text.clone(), Value::Null));
    }
}

#[test]
fn python_1_works_with_a_handshake() {
    works_over_both_transports(python, 1, HANDSHAKE);
}

#[test]
fn python_2_works_with_a_handshake() {
    works_over_both_transports(python, 2, HANDSHAKE);
}

#[test]
fn python_2_works_without_a_handshake() {
    works_over_both_transports(python, 2, STATELESS);
}

#[test]
fn typescript_1_works_with_a_handshake() {
    works_over_both_transports(typescript, 1, HANDSHAKE);
}

#[test]
fn typescript_2_works_with_a_handshake() {
    works_over_both_transports(typescript, 2, HANDSHAKE);
}

#[test]
fn typescript_2_works_without_a_handshake() {
    works_over_both_transports(typescript, 2, STATELESS);
}
