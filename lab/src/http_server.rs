//! The program serving MCP over HTTP, on a free loopback port.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::mcp::PROTOCOL;
use crate::web;

/// The server is killed when this is dropped.
pub struct HttpServer {
    server: Child,
    url: String,
}

impl HttpServer {
    /// Adds the transport to a [`program`](crate::program) command, and returns once the server names its address.
    pub fn start(command: &mut Command) -> Self {
        let server = command.args(["--transport", "http", "--port", "0"]).stderr(Stdio::piped()).spawn();
        let mut started = Self { server: server.expect("the server starts"), url: String::new() };
        let mut lines =
            BufReader::new(started.server.stderr.take().expect("stderr is piped")).lines().map_while(Result::ok);
        let address = lines.find_map(|line| {
            let address = line.split_whitespace().find(|word| word.starts_with("http://")).map(str::to_owned);
            if address.is_none() {
                eprintln!("{line}");
            }
            address
        });
        started.url = address.expect("the server listens");
        // Each call is logged as a line of JSON; only complaints are worth passing on.
        std::thread::spawn(move || lines.filter(|line| !line.starts_with('{')).for_each(|line| eprintln!("{line}")));
        started
    }

    /// The MCP endpoint.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn pid(&self) -> u32 {
        self.server.id()
    }

    /// Sends one request, with no handshake before it, and returns the whole response.
    pub fn request(&self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let reply = web::agent()
            .post(&self.url)
            .content_type("application/json")
            .header("Accept", "application/json, text/event-stream")
            .header("MCP-Protocol-Version", PROTOCOL)
            .send(request.to_string());
        let (status, body) = web::read(reply).expect("the server answers");
        // The body is the response itself, or a stream of events that ends with it.
        let mut messages = body.lines().rev().map(|line| serde_json::from_str(line.trim_start_matches("data:")));
        messages.find_map(Result::ok).unwrap_or_else(|| panic!("{method} got HTTP {status}: {body}"))
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        crate::mcp::kill(&mut self.server);
    }
}
