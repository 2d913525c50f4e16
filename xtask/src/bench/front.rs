//! The three ways to call the program.

use std::fmt;
use std::process::Command;
use std::str::FromStr;

use lab::{HttpCaller, HttpServer, Mcp};
use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Via {
    Stdio,
    Http,
    Cli,
}

impl FromStr for Via {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "stdio" => Ok(Self::Stdio),
            "http" => Ok(Self::Http),
            "cli" => Ok(Self::Cli),
            _ => Err(format!("--via takes stdio, http or cli, not {text:?}")),
        }
    }
}

impl fmt::Display for Via {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stdio => "stdio",
            Self::Http => "HTTP",
            Self::Cli => "command line",
        })
    }
}

/// The program, running as an MCP server.
pub enum Front {
    Stdio(Mcp),
    Http(HttpServer, HttpCaller),
}

impl Front {
    /// The command line has no server to start.
    pub fn start(via: Via, mut program: Command) -> Option<Self> {
        match via {
            Via::Stdio => {
                let mut client = Mcp::spawn(&mut program);
                client.initialize();
                Some(Self::Stdio(client))
            }
            Via::Http => {
                let server = HttpServer::start(&mut program);
                let caller = server.caller(&[]);
                Some(Self::Http(server, caller))
            }
            Via::Cli => None,
        }
    }

    pub fn pid(&self) -> u32 {
        match self {
            Self::Stdio(client) => client.pid(),
            Self::Http(server, _) => server.pid(),
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        match self {
            Self::Stdio(client) => client.request(method, params),
            Self::Http(_, caller) => caller.request(method, params),
        }
    }
}

/// A subcommand with one option for each argument; lists and objects are written as JSON.
pub fn command_line(tool: &str, arguments: &Value) -> Vec<String> {
    let options = arguments.as_object().into_iter().flatten().map(|(name, value)| {
        format!("--{}={}", name.replace('_', "-"), value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    });
    [tool.replace('_', "-")].into_iter().chain(options).collect()
}
