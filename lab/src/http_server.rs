//! The program serving MCP over HTTP, on a free loopback port.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::{Value, json};

use crate::mcp::PROTOCOL;
use crate::web;

/// The server is killed when this is dropped.
pub struct HttpServer {
    server: Child,
    url: String,
}

impl HttpServer {
    /// Adds the transport and a port to a [`program`](crate::program) command, and returns once the port is open.
    pub fn start(command: &mut Command) -> Self {
        let probe = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|probe| probe.local_addr());
        let address = probe.expect("a loopback port is free");
        let server = command.args(["--transport", "http", "--port", &address.port().to_string()]).spawn();
        let mut started = Self { server: server.expect("the server starts"), url: format!("http://{address}/mcp") };
        while TcpStream::connect(address).is_err() {
            assert!(matches!(started.server.try_wait(), Ok(None)), "the server ended before it listened");
            std::thread::sleep(Duration::from_millis(1));
        }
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
