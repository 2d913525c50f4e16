//! What the command line tells a newcomer: help, examples and client snippets.

use std::process::Command;

use indico_mcp::CATALOGUE;

use crate::support::*;

/// With a token that Indico refuses, an example is checked in full and writes nothing.
#[test]
fn every_command_is_listed_and_has_examples_that_it_accepts() {
    let person = Person::manager().with("INDICO_TOKEN", "indp_refused").with("INDICO_ALLOW_DELETE", "1");
    let overview = Person::without_settings().runs("commands").out;
    let mut refused = Vec::new();
    for name in CATALOGUE.tools().iter().map(|(_, tool)| tool.name.replace('_', "-")).chain([String::new()]) {
        assert_mentions(&overview, &format!("\n  {name} "));
        let help = person.runs(&format!("{name} --help")).out;
        let examples = help.split_once("\nExamples\n").unwrap().1.lines();
        let examples: Vec<_> = examples.filter_map(|line| line.strip_prefix("  indico-mcp ")).collect();
        assert!(!examples.is_empty(), "{help}");
        // The manual's test signs in.
        for example in examples.into_iter().filter(|example| !example.starts_with("login")) {
            let ran = person.runs(&example.replace("https://indico.example.org", lab().url()));
            refused.extend((ran.code == Some(2)).then(|| format!("{example}\n  {}", ran.err)));
        }
    }
    assert!(refused.is_empty(), "write better examples in src/cli/examples.rs for:\n{}", refused.concat());
}

#[test]
fn a_client_snippet_has_the_settings_and_no_token() {
    let person = Person::manager().with("INDICO_READ_ONLY", "yes").with("INDICO_ACCESS_KEY", "key-to-keep");
    // The system's Python may be too old to read TOML.
    let to_json = "import json, sys, tomllib; print(json.dumps(tomllib.loads(sys.argv[1])))";
    let clients = [
        ("claude-code", "mcpServers", json!("${INDICO_TOKEN:-}")),
        ("claude-desktop", "mcpServers", json!("")),
        ("vscode", "servers", json!("${input:INDICO_TOKEN}")),
        ("cursor", "mcpServers", json!("${env:INDICO_TOKEN}")),
        ("codex", "mcp_servers", Value::Null),
    ];
    for (client, key, token) in clients {
        let Ran { out, err, .. } = person.runs(&format!("config {client}"));
        assert!([lab().token("manager"), "key-to-keep"].iter().all(|secret| !format!("{out}{err}").contains(secret)));
        let snippet: Value = serde_json::from_str(&out).unwrap_or_else(|_| {
            let mut python = Command::new(lab::tool("python-mcp-2").join("bin/python"));
            serde_json::from_slice(&python.args(["-c", to_json, &out]).output().unwrap().stdout).unwrap()
        });
        let server = &snippet[key]["indico"];
        assert_eq!(server["env"]["INDICO_TOKEN"], token, "{out}");
        assert!(client != "vscode" || server["type"] == "stdio", "{out}");

        let settings = server["env"].as_object().unwrap().iter().filter(|(name, _)| *name != "INDICO_TOKEN");
        let settings: Vec<_> = settings.map(|(name, value)| (name.as_str(), value.as_str().unwrap())).collect();
        assert_eq!(settings, [("INDICO_URL", lab().url()), ("INDICO_READ_ONLY", "yes")]);
        assert!(!lab::Mcp::start(server["command"].as_str().unwrap(), &settings).list_tools().is_empty());
    }
    let blank = Person::without_settings().gets("config cursor");
    assert_eq!(blank["mcpServers"]["indico"]["env"]["INDICO_URL"], "https://indico.example.org");
}
