//! What the program does without a command.

use std::io::IsTerminal;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, value_parser};
use indico_model::Result;

use super::{PROGRAM, settings_for, terminal};
use crate::mcp::{self, HttpOptions};
use crate::runtime::{Front, Runtime};
use crate::tools::CATALOGUE;

pub fn options() -> [Arg; 6] {
    let option =
        |name: &'static str, help: &'static str| Arg::new(name).long(name).value_name(name.to_uppercase()).help(help);
    [
        option("transport", "How to serve MCP").default_value("stdio").value_parser(["stdio", "http"]),
        option("host", "Address to listen on").default_value("127.0.0.1"),
        option("port", "Port to listen on").default_value("8000").value_parser(value_parser!(u16)),
        option("path", "Path of the MCP endpoint").default_value("/mcp"),
        option("allowed-host", "A public name behind a proxy; repeatable").value_name("NAME").action(ArgAction::Append),
        option("read-timeout", "How long to wait for a request's head, and for its body")
            .value_name("SECONDS")
            .default_value("30")
            .value_parser(value_parser!(u64).range(1..=86_400)),
    ]
}

pub async fn run(options: &ArgMatches) -> Result<ExitCode> {
    let text = |name| options.get_one::<String>(name).cloned().unwrap_or_default();
    if text("transport") == "stdio" {
        let settings = settings_for(Front::Stdio)?;
        if std::io::stdin().is_terminal() {
            terminal::tell(format_args!(
                "Waiting for an MCP client on stdin. `{PROGRAM} --help` shows what else it does."
            ));
        }
        mcp::serve_stdio(Runtime::new(&CATALOGUE, settings, Front::Stdio)).await?;
    } else {
        let options = HttpOptions {
            host: text("host"),
            port: options.get_one("port").copied().unwrap_or_default(),
            path: text("path"),
            read_timeout: Duration::from_secs(options.get_one("read-timeout").copied().unwrap_or_default()),
            allowed_hosts: options.get_many("allowed-host").into_iter().flatten().cloned().collect(),
        };
        mcp::serve_http(Runtime::new(&CATALOGUE, settings_for(Front::Http)?, Front::Http), options).await?;
    }
    Ok(ExitCode::SUCCESS)
}
