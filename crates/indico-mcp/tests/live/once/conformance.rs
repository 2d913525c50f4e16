//! The official MCP conformance suite, in both protocol eras.
//!
//! Its other scenarios need sessions, logging, or tools, prompts and resources made for the suite itself.

use std::process::Command;

use lab::HttpServer;

use super::service::command;
use crate::support::*;

const IN_BOTH_ERAS: [&str; 5] =
    ["tools-list", "prompts-list", "resources-list", "completion-complete", "dns-rebinding-protection"];

fn passes(version: &str, scenarios: &[&str]) {
    let (server, tools) = (HttpServer::start(&mut command(&[])), lab::tool("conformance"));
    let results = tempfile::tempdir().unwrap();
    // Starting the suite costs far more than running all of it.
    let output = Command::new(tools.join("node"))
        .arg(tools.join("node_modules/.bin/conformance"))
        .args(["server", "--suite", "all", "--url", server.url(), "--spec-version", version, "--output-dir"])
        .arg(results.path())
        .output()
        .unwrap();
    let folders: Vec<_> = results.path().read_dir().unwrap().flatten().collect();

    for scenario in IN_BOTH_ERAS.iter().chain(scenarios) {
        let prefix = format!("server-{scenario}-2");
        let folder = folders.iter().find(|folder| folder.file_name().to_string_lossy().starts_with(&prefix));
        let folder = folder.unwrap_or_else(|| panic!("{scenario} did not run: {output:?}"));
        let checks: Vec<Value> =
            serde_json::from_slice(&std::fs::read(folder.path().join("checks.json")).unwrap()).unwrap();
        let needs_a_diagnostic_tool = |check: &Value| check["errorMessage"].to_string().contains("Not testable");
        let failed: Vec<_> =
            checks.iter().filter(|check| check["status"] == "FAILURE" && !needs_a_diagnostic_tool(check)).collect();
        assert!(failed.is_empty(), "{scenario}: {failed:#?}");
        assert!(checks.iter().any(|check| check["status"] == "SUCCESS"), "{scenario} checked nothing");
    }
}

#[test]
fn the_server_conforms_with_a_handshake() {
    passes("2025-11-25", &["server-initialize", "ping"]);
}

#[test]
fn the_server_conforms_without_a_handshake() {
    let scenarios = [
        "server-stateless",
        "caching",
        "http-header-validation",
        "sep-2164-resource-not-found",
        "server-sse-multiple-streams",
    ];
    passes("2026-07-28", &scenarios);
}
