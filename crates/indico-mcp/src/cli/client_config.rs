//! `config CLIENT`: the snippet that makes an MCP client start this program with the present settings.

use clap::{Arg, ArgMatches, Command};
use indico_model::{Error, Result};
use serde_json::json;

use super::terminal;
use crate::runtime::settings::{CHOICES, DATA_DIR, DOWNLOAD_DIR, UPLOAD_DIR, ValueKind, Variables};
use crate::runtime::{Front, Object, Settings};
use crate::tools::CATALOGUE;

pub const NAME: &str = "config";

struct McpClient {
    name: &'static str,
    place: &'static str,
    token_advice: &'static str,
    snippet: fn(&Launch) -> String,
}

const CLIENTS: &[McpClient] = &[
    McpClient {
        name: "claude-code",
        place: "Add this to .mcp.json in your project.",
        token_advice: "Claude Code takes the token from its environment.",
        snippet: |launch| launch.mcp_servers(|token| format!("${{{token}:-}}")),
    },
    McpClient {
        name: "claude-desktop",
        place: "Add this to claude_desktop_config.json (Settings > Developer > Edit Config).",
        token_advice: "Paste your token between the empty quotes.",
        snippet: |launch| launch.mcp_servers(|_| String::new()),
    },
    McpClient {
        name: "vscode",
        place: "Add this to .vscode/mcp.json.",
        token_advice: "VS Code asks for the token once and keeps it.",
        snippet: vscode,
    },
    McpClient {
        name: "cursor",
        place: "Add this to ~/.cursor/mcp.json.",
        token_advice: "Cursor takes the token from its environment.",
        snippet: |launch| launch.mcp_servers(|token| format!("${{env:{token}}}")),
    },
    McpClient {
        name: "codex",
        place: "Add this to ~/.codex/config.toml.",
        token_advice: "Codex takes the token from its environment.",
        snippet: codex,
    },
];

pub fn command() -> Command {
    let names: Vec<_> = CLIENTS.iter().map(|client| client.name).collect();
    Command::new(NAME)
        .about("Print the snippet that connects an MCP client, without any token")
        .arg_required_else_help(true)
        .arg(Arg::new("client").value_name("CLIENT").required(true).value_parser(names).ignore_case(true))
}

pub fn print(flags: &ArgMatches) -> Result<()> {
    let name = flags.get_one::<String>("client").map(|name| name.to_lowercase()).unwrap_or_default();
    let launch = Launch::as_now()?;
    CLIENTS.iter().filter(|client| client.name == name).try_for_each(|client| {
        terminal::tell(client.place);
        if !launch.tokens.is_empty() {
            terminal::tell(client.token_advice);
        }
        terminal::print(&(client.snippet)(&launch))
    })
}

struct Launch {
    /// The whole path, as desktop programs do not have the shell's `PATH`.
    command: String,
    settings: Object,
    /// The names of the variables that hold tokens.
    tokens: Vec<String>,
}

impl Launch {
    fn as_now() -> Result<Self> {
        let path = std::env::current_exe();
        let path = path.map_err(|error| Error::unavailable(format!("The program cannot find itself: {error}.")))?;
        let command = path.display().to_string();
        // These are no secret and no path, and so are copied as they are.
        let plain = CHOICES.iter().filter(|choice| choice.kind != ValueKind::Folder).map(|choice| choice.variable);
        let copied = ["INDICO_URL", "INDICO_INSTANCES"].into_iter().chain(plain);
        let set =
            |name: &str| Some((name.to_owned(), std::env::var(name).ok().filter(|it| !it.trim().is_empty())?.into()));
        let mut settings: Object = copied.filter_map(set).collect();
        let checked = Settings::load(&CATALOGUE, Front::CommandLine)?;
        if checked.instances.all.is_empty() {
            settings.shift_insert(0, "INDICO_URL".to_owned(), "https://indico.example.org".into());
            return Ok(Self { command, settings, tokens: vec!["INDICO_TOKEN".to_owned()] });
        }
        // A client passes on few of the shell's variables, and the program must find what is stored.
        let is_moved = checked.are_stored() && std::env::var_os("XDG_DATA_HOME").is_some();
        let data_dir = checked.data_dir.or(Variables::of_process().required_data_dir().ok().filter(|_| is_moved));
        let folders = [(UPLOAD_DIR, checked.upload_dir), (DOWNLOAD_DIR, checked.download_dir), (DATA_DIR, data_dir)];
        for (name, folder) in folders {
            settings.extend(folder.map(|folder| (name.to_owned(), folder.display().to_string().into())));
        }
        let tokens =
            checked.instances.all.iter().filter_map(|it| it.credential.variable()).map(str::to_owned).collect();
        Ok(Self { command, settings, tokens })
    }

    /// `refer` gives what stands in place of a token's value.
    fn server(&self, refer: fn(&str) -> String) -> Object {
        let mut env = self.settings.clone();
        env.extend(self.tokens.iter().map(|token| (token.clone(), refer(token).into())));
        Object::from_iter([("command".to_owned(), json!(self.command)), ("env".to_owned(), env.into())])
    }

    fn mcp_servers(&self, refer: fn(&str) -> String) -> String {
        format!("{:#}", json!({"mcpServers": {"indico": self.server(refer)}}))
    }
}

fn vscode(launch: &Launch) -> String {
    let prompt = |token| json!({"type": "promptString", "id": token, "description": token, "password": true});
    let inputs: Vec<_> = launch.tokens.iter().map(prompt).collect();
    let mut server = Object::from_iter([("type".to_owned(), "stdio".into())]);
    server.extend(launch.server(|token| format!("${{input:{token}}}")));
    format!("{:#}", json!({"inputs": inputs, "servers": {"indico": server}}))
}

/// TOML takes JSON's strings and lists as they are.
fn codex(launch: &Launch) -> String {
    let settings: Vec<_> = launch.settings.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    format!(
        "[mcp_servers.indico]\ncommand = {}\nenv_vars = {}\ntool_timeout_sec = 600\n\n[mcp_servers.indico.env]\n{}",
        json!(launch.command),
        json!(launch.tokens),
        settings.join("\n")
    )
}
