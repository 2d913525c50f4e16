//! The program serving MCP over HTTP on a free loopback port, and a caller of it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::JoinHandle;

use serde_json::{Value, json};

use crate::mcp::PROTOCOL;
use crate::{ToolResult, web};

/// The server is killed when this is dropped.
pub struct HttpServer {
    server: Child,
    url: String,
    log: Option<JoinHandle<Vec<String>>>,
}

impl HttpServer {
    /// Adds the transport to a [`program`](crate::program) command, and returns once the server names its address.
    pub fn start(command: &mut Command) -> Self {
        Self::try_start(command).unwrap_or_else(|said| panic!("the server did not start: {said}"))
    }

    /// The error is what a server said before it ended.
    pub fn try_start(command: &mut Command) -> Result<Self, String> {
        let server = command.args(["--transport", "http", "--port", "0"]).stderr(Stdio::piped()).spawn();
        let mut started = Self { server: server.expect("the program runs"), url: String::new(), log: None };
        let stderr = BufReader::new(started.server.stderr.take().expect("stderr is piped"));
        let (mut lines, mut said) = (stderr.lines().map_while(Result::ok), String::new());
        while let Some(line) = lines.next() {
            if let Some((_, url)) = line.split_once("serving MCP at ") {
                started.url = url.into();
                started.log = Some(std::thread::spawn(move || lines.collect()));
                return Ok(started);
            }
            said += &line;
        }
        Err(said)
    }

    /// The MCP endpoint.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Its host and port.
    pub fn address(&self) -> &str {
        self.url.split('/').nth(2).expect("the URL has a host")
    }

    pub fn pid(&self) -> u32 {
        self.server.id()
    }

    /// A caller that sends these headers with every request.
    pub fn caller(&self, headers: &[(&str, &str)]) -> HttpCaller {
        HttpCaller::new(&self.url, headers)
    }

    /// Sends SIGTERM, as a service manager does.
    pub fn ask_to_stop(&self) {
        let sent = Command::new("sh").args(["-c", &format!("kill -TERM {}", self.pid())]).status();
        assert!(sent.is_ok_and(|status| status.success()), "the server is already gone");
    }

    /// Waits for the end, and gives the lines that followed the address on stderr.
    pub fn wait(mut self) -> (ExitStatus, Vec<String>) {
        let status = self.server.wait().expect("the server is our child");
        (status, self.log.take().and_then(|log| log.join().ok()).unwrap_or_default())
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        crate::mcp::kill(&mut self.server);
    }
}

/// Sends MCP requests with no handshake before them, over a connection of its own.
pub struct HttpCaller {
    agent: ureq::Agent,
    url: String,
    headers: Vec<(String, String)>,
}

impl HttpCaller {
    pub fn new(url: &str, headers: &[(&str, &str)]) -> Self {
        let headers = headers.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        Self { agent: web::agent(), url: url.into(), headers }
    }

    /// The HTTP status and body that answer a request.
    pub fn post(&self, method: &str, params: Value) -> Result<(u16, String), ureq::Error> {
        let request = self
            .agent
            .post(&self.url)
            .content_type("application/json")
            .header("Accept", "application/json, text/event-stream")
            .header("MCP-Protocol-Version", PROTOCOL);
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        web::read(request.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()))
    }

    /// The whole response, which has `result` or `error`.
    #[track_caller]
    pub fn request(&self, method: &str, params: Value) -> Value {
        let (status, body) = self.post(method, params).expect("the server answers");
        // The body is the response itself, or a stream of events that ends with it.
        let mut messages = body.lines().rev().map(|line| serde_json::from_str(line.trim_start_matches("data:")));
        messages.find_map(Result::ok).unwrap_or_else(|| panic!("{method} got HTTP {status}: {body}"))
    }

    /// Calls a tool by its full name.
    #[track_caller]
    pub fn call(&self, name: &str, arguments: Value) -> ToolResult {
        let mut response = self.request("tools/call", json!({"name": name, "arguments": arguments}));
        assert!(response["error"].is_null(), "{name} failed: {response}");
        response["result"].take().into()
    }
}
