//! The command line: serving MCP, or running one tool.

mod export_agenda;
mod subcommand;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use indico::{Error, Result};
use serde_json::Value;

use crate::config::Settings;
use crate::mcp::{self, HttpOptions};
use crate::registry::{Caller, Front, Registry, Tool, Toolset};

/// Commands for people only. They are declared like tools, but no agent sees them and no gate applies.
const OWN_COMMANDS: &[fn() -> Tool] = &[export_agenda::tool];

pub fn main() -> ExitCode {
    if let Some(code) = crate::extractor::run_if_child() {
        return code;
    }
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let shared = Toolset::catalogue().into_iter().map(|(_, tool)| tool);
    let tools: Vec<_> = shared.chain(OWN_COMMANDS.iter().map(|tool| tool())).collect();
    let matches = match command(&tools).try_get_matches() {
        Ok(matches) => matches,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => return Err(Error::invalid_input(error.to_string().trim_start_matches("error: ").trim_end())),
    };
    let settings = Settings::from_env()?;
    for variable in &settings.unused_tokens {
        eprintln!("indico-mcp: no instance uses {variable}, so it is ignored.");
    }
    let runtime =
        tokio::runtime::Runtime::new().map_err(|error| Error::unavailable(format!("Cannot start: {error}.")))?;
    let chosen = matches
        .subcommand()
        .and_then(|(name, flags)| Some((tools.iter().find(|tool| subcommand::name(tool) == name)?, flags)));
    let outcome = runtime.block_on(async {
        match chosen {
            Some((tool, flags)) => run_tool(settings, tool, flags).await,
            None => serve(settings, &matches).await,
        }
    });
    // A blocked read of stdin would otherwise keep the process alive.
    runtime.shutdown_background();
    outcome
}

fn command(tools: &[Tool]) -> Command {
    let option = |name: &'static str, default: &'static str, help: &'static str| {
        Arg::new(name).long(name).default_value(default).help(help)
    };
    // Schemas take a moment to derive, so only the tools named on the command line get their flags.
    let words: Vec<_> = std::env::args_os().collect();
    let subcommands =
        tools.iter().map(|tool| subcommand::build(tool, words.iter().any(|word| *word == *subcommand::name(tool))));
    Command::new("indico-mcp")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Work in Indico. With no command, serves MCP to an AI agent.")
        .arg(option("transport", "stdio", "How to serve MCP").value_parser(["stdio", "http"]))
        .arg(option("host", "127.0.0.1", "Address to listen on"))
        .arg(option("port", "8000", "Port to listen on").value_parser(value_parser!(u16)))
        .arg(option("path", "/mcp", "Path of the MCP endpoint"))
        .arg(
            Arg::new("allowed-host")
                .long("allowed-host")
                .action(ArgAction::Append)
                .help("A public name behind a proxy; repeatable"),
        )
        .args_conflicts_with_subcommands(true)
        .subcommands(subcommands)
}

async fn serve(settings: Settings, matches: &ArgMatches) -> Result<()> {
    let text = |name| matches.get_one::<String>(name).cloned().unwrap_or_default();
    if text("transport") == "stdio" {
        return mcp::serve_stdio(Registry::new(settings, Front::Stdio)).await;
    }
    let options = HttpOptions {
        host: text("host"),
        port: matches.get_one("port").copied().unwrap_or_default(),
        path: text("path"),
        allowed_hosts: matches.get_many("allowed-host").into_iter().flatten().cloned().collect(),
    };
    mcp::serve_http(Registry::new(settings, Front::Http), options).await
}

async fn run_tool(settings: Settings, tool: &Tool, flags: &ArgMatches) -> Result<()> {
    let registry = Registry::new(settings, Front::CommandLine);
    let json =
        Value::Object(registry.call_tool(tool, subcommand::arguments(tool, flags), Caller::default()).await?.json);
    let text =
        if flags.get_flag("json") || !std::io::stdout().is_terminal() { json.to_string() } else { format!("{json:#}") };
    // A reader that has closed the pipe has seen enough.
    _ = writeln!(std::io::stdout(), "{text}");
    Ok(())
}
