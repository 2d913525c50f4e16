//! `cargo xtask demo`.

use std::path::Path;

use lab::{Options, Server, program};
use serde_json::json;

use crate::{Result, succeed};

/// The very program that `cargo xtask test` builds, so that neither task compiles it again. `--workspace` and
/// `--examples` add nothing to the build; they make Cargo turn on the features that the tests' dependencies ask for.
pub const BUILD: &[&str] = &["build", "--workspace", "--bin", "indico-mcp", "--examples"];

pub fn run(options: &Options, binary: &Path) -> Result {
    let server = Server::start(options)?;
    let lab = server.lab();
    let (url, token) = (lab.url(), lab.token("manager"));
    let event_id = lab.seed().pointer("/big/event_id").ok_or("the seed has no big conference")?.to_string();

    let question = ["get-timetable", "--event-id", &event_id, "--day", "2026-10-05", "--query", "plenary"];
    println!("\nA real Indico with invented data is at {url}/.");
    println!("\nWhat is in Monday's plenary of its 1,425-talk conference?\n\n$ indico-mcp {}\n", question.join(" "));
    succeed(program(binary, &[("INDICO_URL", url), ("INDICO_TOKEN", token)]).args(question))?;

    let command = binary.to_string_lossy();
    let quoted = format!("'{}'", command.replace('\'', r"'\''"));
    let entry = json!({"command": command, "env": {"INDICO_URL": url, "INDICO_TOKEN": token}});
    println!("\nTo connect Claude Code:\n");
    println!("  claude mcp add indico-demo -e INDICO_URL={url} -e INDICO_TOKEN={token} -- {quoted}");
    println!("\nFor another MCP client, add this to its configuration:\n");
    println!("  {}", json!({"mcpServers": {"indico-demo": entry}}));
    println!("\nThen ask, for example: \"What did the tracker meeting decide in September 2026?\"");
    println!("Indico keeps running until Ctrl-C, and forgets every change then.");
    Ok(server.wait()?)
}
