//! A small blocking MCP client that talks to a child process over stdio.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const PROTOCOL: &str = "2025-11-25";

/// Long enough for any call; it only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(900);

const DATA_HOME: &str = "XDG_DATA_HOME";

/// A command for the program with exactly these `INDICO_*` settings, whatever the developer's own shell has set.
pub fn program(binary: impl AsRef<OsStr>, settings: &[(&str, &str)]) -> Command {
    let mut command = Command::new(binary);
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"INDICO_") {
            command.env_remove(name);
        }
    }
    // Not in the developer's own history.
    command.env(DATA_HOME, crate::repository().join("target/tmp/data"));
    // Nor in their keyring.
    command.env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/dev/null");
    // Whose "today" it is must not depend on the machine that runs the tests.
    command.env("TZ", "UTC");
    command.envs(settings.iter().copied());
    command
}

pub(crate) fn kill(server: &mut Child) {
    // Either fails only if the server is already gone.
    let _ = server.kill();
    let _ = server.wait();
}

/// The result of `tools/call`.
#[derive(Debug, Clone)]
pub struct ToolResult {
    pub is_error: bool,
    /// All text content, joined.
    pub text: String,
    /// `structuredContent`, or null.
    pub structured: Value,
    /// The whole result as it was sent.
    pub raw: Value,
}

impl From<Value> for ToolResult {
    fn from(raw: Value) -> Self {
        let content = raw["content"].as_array().into_iter().flatten();
        Self {
            is_error: raw["isError"] == true,
            text: content.filter_map(|part| part["text"].as_str()).collect(),
            structured: raw["structuredContent"].clone(),
            raw,
        }
    }
}

impl ToolResult {
    /// The structured result of a call that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(!self.is_error, "the call failed: {}", self.text);
        self.structured
    }

    /// The message of a call that must have failed.
    #[track_caller]
    pub fn error(self) -> String {
        assert!(self.is_error, "the call succeeded: {}", self.text);
        self.text
    }
}

/// The server is killed when this is dropped.
pub struct Mcp {
    server: Child,
    lines: Receiver<String>,
    /// Messages that arrived while another was awaited.
    inbox: Vec<Value>,
    last_id: u64,
    data_home: Option<TempDir>,
}

impl Mcp {
    /// Starts the program with these settings and an empty history, and completes the handshake.
    pub fn start(binary: impl AsRef<OsStr>, settings: &[(&str, &str)]) -> Self {
        let data_home = TempDir::new().expect("there is room for a history");
        let mut client = Self::spawn(program(binary, settings).env(DATA_HOME, data_home.path()));
        client.data_home = Some(data_home);
        client.initialize();
        client
    }

    /// Starts a server and says nothing to it yet. Its stderr goes wherever the command sends it.
    pub fn spawn(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the server starts");
        let output = BufReader::new(server.stdout.take().expect("stdout is piped"));
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            let mut lines = output.lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        Self { server, lines, inbox: Vec::new(), last_id: 0, data_home: None }
    }

    /// The handshake of protocol 2025-11-25. Returns the server's side of it.
    pub fn initialize(&mut self) -> Value {
        let hello = json!({
            "protocolVersion": PROTOCOL,
            "capabilities": {},
            "clientInfo": {"name": "lab", "version": env!("CARGO_PKG_VERSION")},
        });
        let result = self.result_of("initialize", hello);
        self.notify("notifications/initialized", json!({}));
        result
    }

    pub fn list_tools(&mut self) -> Vec<Value> {
        let tools = self.result_of("tools/list", json!({}))["tools"].take();
        serde_json::from_value(tools).expect("tools/list gives a list")
    }

    /// Calls a tool by its full name.
    #[track_caller]
    pub fn call(&mut self, name: &str, arguments: Value) -> ToolResult {
        let call = json!({"name": name, "arguments": arguments});
        self.result_of("tools/call", call).into()
    }

    /// Sends a request and returns the whole response, which has `result` or `error`.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.response(id)
    }

    /// Sends a request without waiting, and returns its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let id = self.last_id;
        let request = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        self.send_line(&request.to_string());
        id
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_line(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    fn send_line(&mut self, line: &str) {
        let input = self.server.stdin.as_mut().expect("stdin is piped");
        writeln!(input, "{line}").expect("the server is still reading");
    }

    /// Waits for the response to an earlier [`send`](Self::send).
    pub fn response(&mut self, id: u64) -> Value {
        self.response_within(id, PATIENCE).expect("the server answers")
    }

    pub fn response_within(&mut self, id: u64, patience: Duration) -> Option<Value> {
        self.receive_within(patience, |message| message["id"] == id && message.get("method").is_none())
    }

    /// Waits for the first message that matches, such as a progress notification.
    pub fn receive(&mut self, matches: impl Fn(&Value) -> bool) -> Value {
        self.receive_within(PATIENCE, matches).expect("the server answers")
    }

    fn receive_within(&mut self, patience: Duration, matches: impl Fn(&Value) -> bool) -> Option<Value> {
        loop {
            if let Some(position) = self.inbox.iter().position(&matches) {
                return Some(self.inbox.remove(position));
            }
            let line = match self.lines.recv_timeout(patience) {
                Err(RecvTimeoutError::Timeout) => return None,
                line => line.expect("the server answers before it ends"),
            };
            let message = serde_json::from_str(&line);
            let message = message.unwrap_or_else(|_| panic!("not JSON on stdout: {line}"));
            self.inbox.push(message);
        }
    }

    /// Takes the messages that arrived before the last awaited one: notifications, mostly.
    pub fn take_messages(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.inbox)
    }

    pub fn pid(&self) -> u32 {
        self.server.id()
    }

    /// Closes the server's input, and waits while it finishes the writes under way.
    pub fn close(mut self) {
        self.server.wait().expect("the server is our child");
    }

    /// Ends the server at once, as a crash would.
    pub fn kill(&mut self) {
        kill(&mut self.server);
    }

    #[track_caller]
    fn result_of(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.request(method, params);
        assert!(response["error"].is_null(), "{method} failed: {response}");
        response["result"].take()
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        self.kill();
    }
}
