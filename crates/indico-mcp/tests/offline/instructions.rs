//! What an agent is told of all that is off, at the start and when it is refused.

use indico_mcp::CATALOGUE;
use lab::{HttpServer, Mcp};
use tempfile::TempDir;

use crate::NO_INDICO;
use crate::common::*;

fn told(settings: &[(&str, &str)]) -> String {
    Mcp::spawn(&mut lab::program(PROGRAM, settings)).initialize()["instructions"].as_str().unwrap().to_owned()
}

fn told_with(settings: &[(&str, &str)]) -> String {
    told(&[&[("INDICO_URL", NO_INDICO)], settings].concat())
}

/// The folder of someone who has signed in, and stored these settings.
fn signed_in(settings: Value) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut stored: Value = serde_json::from_str(include_str!("../stored/settings-1.json")).unwrap();
    stored["instances"] = json!([with(&stored["instances"][0], json!({"url": NO_INDICO}))]);
    stored["settings"] = settings;
    std::fs::write(folder.path().join("settings.json"), stored.to_string()).unwrap();
    folder
}

fn data_dir(folder: &TempDir) -> (&'static str, &str) {
    ("INDICO_DATA_DIR", folder.path().to_str().unwrap())
}

fn toolsets_named(instructions: &str) -> Vec<&str> {
    instructions.lines().filter_map(|line| Some(line.strip_prefix("  ")?.split_once(':')?.0)).collect()
}

#[track_caller]
fn assert_silent_on(text: &str, topics: &[&str]) {
    assert!(!topics.iter().any(|topic| text.contains(topic)), "one of {topics:?} is in: {text}");
}

#[test]
fn each_thing_that_is_off_has_a_line_with_its_variable() {
    let text = told_with(&[]);
    for (what, how) in [
        ("- Uploading (", "set INDICO_UPLOAD_DIR=FOLDER"),
        ("- Saving (", "set INDICO_DOWNLOAD_DIR=FOLDER"),
        ("- Deleting (", "set INDICO_ALLOW_DELETE=true"),
        ("- Each toolset", "set INDICO_TOOLSETS=default,NAME"),
        ("  rooms: ", "book, cancel, approve"),
    ] {
        assert!(text.lines().any(|line| line.starts_with(what) && line.ends_with(how)), "{what}: {text}");
    }
    let optional: Vec<_> = CATALOGUE.toolsets.iter().filter(|set| !set.is_default).map(|set| set.name).collect();
    assert_eq!(toolsets_named(&text), optional);
    assert_silent_on(&text, &["read-only", "history", "indico-mcp settings"]);
}

#[test]
fn with_everything_on_only_the_folders_are_named() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [up, down] = folders.each_ref().map(|folder| folder.path().to_str().unwrap());
    let all = [("INDICO_TOOLSETS", "all"), ("INDICO_ALLOW_DELETE", "1")];
    let text = told_with(&[all[0], all[1], ("INDICO_UPLOAD_DIR", up), ("INDICO_DOWNLOAD_DIR", down)]);
    assert_mentions_all(&text, &[&format!("read from \"{up}\""), &format!("saved in \"{down}\"")]);
    assert_silent_on(&text, &["are off", "INDICO_"]);
}

#[test]
fn read_only_mode_is_named_and_nothing_that_it_makes_moot() {
    let text = told_with(&[("INDICO_READ_ONLY", "1")]);
    assert_mentions_all(&text, &["set INDICO_READ_ONLY=false", "Reading local files", "INDICO_DOWNLOAD_DIR"]);
    assert_eq!(toolsets_named(&text), ["access", "rooms", "abstracts", "papers", "surveys"]);
    assert_silent_on(&text, &["Deleting", "Uploading", "undo", "judge", "cancel"]);
}

#[test]
fn following_a_refusal_adds_the_tool_and_loses_none() {
    for toolsets in ["default", "rooms,default", "events, papers", "history"] {
        let folder = signed_in(json!({"INDICO_TOOLSETS": toolsets}));
        let mut client = Mcp::start(PROGRAM, &[data_dir(&folder)]);
        let (before, refusal) = (client.list_tools(), client.call("indico_list_surveys", json!({})).error());
        let command = refusal.split('`').nth(1).unwrap();
        assert_mentions(told(&[data_dir(&folder)]), &command.replace("surveys", "NAME"));

        let person = Person::without_settings().with("INDICO_DATA_DIR", folder.path().display());
        person.gets(command.strip_prefix("indico-mcp ").unwrap());
        let after = Mcp::start(PROGRAM, &[data_dir(&folder)]).list_tools();
        let (added, kept): (Vec<_>, Vec<_>) =
            after.into_iter().partition(|tool| tool["name"].as_str().unwrap().contains("survey"));
        assert!(!added.is_empty() && kept == before, "{toolsets}: {refusal}");
    }
}

#[test]
fn storing_is_not_advised_where_a_variable_would_win_over_it() {
    let folder = signed_in(json!({}));
    let settings = [data_dir(&folder), ("INDICO_TOOLSETS", "default,rooms")];
    let refusal = Mcp::start(PROGRAM, &settings).call("indico_submit_paper", json!({})).error();
    for text in [told(&settings), refusal] {
        assert_mentions_all(
            &text,
            &["set INDICO_TOOLSETS=default,rooms,", "`indico-mcp settings --upload-dir FOLDER`"],
        );
        assert_silent_on(&text, &["--toolsets"]);
    }
}

#[test]
fn advice_that_names_a_variable_says_how_to_store_it_only_to_one_who_signed_in() {
    let folder = signed_in(json!({}));
    let refusal =
        |setting| Mcp::start(PROGRAM, &[setting]).call("indico_read_material", json!({"file_path": "a.pdf"})).error();
    assert_mentions_all(
        refusal(data_dir(&folder)),
        &["INDICO_UPLOAD_DIR", "`indico-mcp settings --upload-dir FOLDER`"],
    );
    assert_silent_on(&refusal(("INDICO_URL", NO_INDICO)), &["indico-mcp settings"]);
}

#[test]
fn over_http_the_operator_is_asked_and_no_path_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    let settings = [("INDICO_URL", NO_INDICO), ("INDICO_UPLOAD_DIR", path), ("INDICO_DOWNLOAD_DIR", path)];
    let server = HttpServer::start(&mut lab::program(PROGRAM, &settings));
    let text = told_by(&server);
    assert_mentions_all(&text, &["operator", "never possible", "Local files are read", "INDICO_DATA_DIR=FOLDER"]);
    assert_silent_on(&text, &[path, "INDICO_DOWNLOAD_DIR", "ask the user", "change_id"]);
    assert_mentions(server.caller(&[]).call("indico_delete_event", json!({})).error(), "operator");
    assert_silent_on(&server.caller(&[]).call("indico_export_file", json!({})).error(), &["operator", "INDICO_"]);
}

fn told_by(server: &HttpServer) -> String {
    let hello =
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    server.caller(&[]).request("initialize", hello)["result"]["instructions"].as_str().unwrap().to_owned()
}

#[test]
fn a_client_without_a_handshake_is_told_the_same() {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "a", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let mut client = Mcp::spawn(&mut lab::program(PROGRAM, &[("INDICO_URL", NO_INDICO)]));
    assert_eq!(client.request("server/discover", json!({"_meta": meta}))["result"]["instructions"], told_with(&[]));
}

#[test]
fn the_longest_instructions_fit_what_clients_show() {
    let home = tempfile::tempdir().unwrap();
    let long = home.path().join(vec!["é".repeat(100); 5].join("/"));
    let least = json!({"INDICO_TOOLSETS": "history"});
    let server = [("INDICO_URL", NO_INDICO), ("INDICO_TOOLSETS", "history")];
    let mut texts = vec![told_by(&HttpServer::start(&mut lab::program(PROGRAM, &server)))];
    for more in [
        json!({}),
        json!({"INDICO_UPLOAD_DIR": long}),
        json!({"INDICO_DOWNLOAD_DIR": long}),
        json!({"INDICO_UPLOAD_DIR": long, "INDICO_DOWNLOAD_DIR": long}),
    ] {
        texts.push(told(&[data_dir(&signed_in(with(&least, more)))]));
    }
    for text in texts {
        assert_eq!(toolsets_named(&text).len(), CATALOGUE.toolsets.len() - 1, "{text}");
        assert!(text.len() <= 2048, "{} bytes: {text}", text.len());
    }
}
