//! `cargo xtask installs`: every way to install the program, each followed by a real job.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use lab::{Lab, Mcp, Options, Server, program, repository, tool};
use serde_json::{Value, json};

use crate::{Result, cargo, ensure, succeed, target_folder};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LIBRARIES: [&str; 4] = ["indico-model", "indico", "indico-agenda", "indico-documents"];

struct Installs {
    lab: Lab,
    /// Outside the checkout.
    folder: PathBuf,
    /// Shared by all builds, so that the dependencies are compiled once.
    target: PathBuf,
    profile: &'static str,
}

pub fn run(options: &Options, profile: &'static str) -> Result {
    succeed(Command::new(tool("actionlint").join("bin/actionlint")).current_dir(repository()))?;
    println!("ok: the release workflow");
    let (server, folder) = (Server::start(options)?, tempfile::tempdir()?);
    let installs = Installs { lab: server.lab(), folder: folder.path().into(), target: target_folder()?, profile };
    let git = format!("file://{}", repository().display());

    let from_git = installs.cargo_install("from-git", &["--git", &git, "indico-mcp"])?;
    installs.check("cargo install from git", program(&from_git, &installs.settings()))?;
    installs.check("the Claude Desktop bundle", installs.bundle(&from_git)?)?;
    let from_crates = installs.cargo_install("from-crates", &["--path", &installs.packaged_crates()?])?;
    installs.check("cargo install from the packaged crates", program(from_crates, &installs.settings()))?;
    installs.check("uvx from git", installs.uvx(format!("git+{git}")))?;
    installs.check("uvx from a wheel", installs.uvx(installs.wheel()?))
}

impl Installs {
    fn settings(&self) -> [(&str, &str); 2] {
        [("INDICO_URL", self.lab.url()), ("INDICO_TOKEN", self.lab.token("manager"))]
    }

    /// Has the installed program add a talk, over MCP.
    fn check(&self, what: &str, mut installed: Command) -> Result {
        let mut client = Mcp::spawn(installed.current_dir(&self.folder));
        client.initialize();
        let event = self.lab.fixture("event", json!({}));
        client.call("indico_create_contribution", json!({"event_id": event.get("event_id"), "title": what})).ok();
        let stored = self.lab.sql(&format!("select id from events.contributions where title = '{what}'"));
        ensure(stored.len() == 1, format!("{what}: the talk is not in Indico's database"))?;
        println!("ok: {what}");
        Ok(())
    }

    fn cargo(&self, arguments: &[&str]) -> Command {
        let mut command = cargo(arguments);
        command.env("CARGO_TARGET_DIR", &self.target).current_dir(&self.folder);
        command
    }

    fn cargo_install(&self, name: &str, source: &[&str]) -> Result<PathBuf> {
        succeed(
            self.cargo(&["install", "--quiet", "--locked", "--profile", self.profile, "--root", name]).args(source),
        )?;
        Ok(self.folder.join(name).join("bin/indico-mcp"))
    }

    /// Unpacks the crates as a registry would serve them, and gives the program's folder.
    fn packaged_crates(&self) -> Result<String> {
        let crates = || LIBRARIES.into_iter().chain(["indico-mcp"]);
        let mut package = self.cargo(&["package", "--quiet", "--no-verify", "--allow-dirty"]);
        succeed(package.args(crates().flat_map(|name| ["--package", name])).current_dir(repository()))?;
        for name in crates() {
            let archive = self.target.join(format!("package/{name}-{VERSION}.crate"));
            succeed(Command::new("tar").arg("-xzf").arg(archive).current_dir(&self.folder))?;
        }
        // No registry has the libraries, so the program's crate is pointed at their unpacked copies.
        let patches = LIBRARIES.map(|name| format!("{name} = {{ path = \"../{name}-{VERSION}\" }}\n")).concat();
        let unpacked = format!("indico-mcp-{VERSION}");
        let manifest = self.folder.join(&unpacked).join("Cargo.toml");
        fs::write(&manifest, format!("{}\n[patch.crates-io]\n{patches}", fs::read_to_string(&manifest)?))?;
        succeed(self.cargo(&["update", "--quiet", "--manifest-path"]).arg(manifest).args(LIBRARIES))?;
        Ok(unpacked)
    }

    fn uv(&self) -> Command {
        let programs = tool("uv").join("bin");
        let mut command = program(programs.join("uv"), &self.settings());
        command
            .arg("--quiet")
            .env("UV_PYTHON", programs.join("python"))
            .env("UV_CACHE_DIR", self.folder.join("uv"))
            .env("CARGO_TARGET_DIR", &self.target)
            .env("MATURIN_PEP517_ARGS", format!("--profile {}", self.profile));
        crate::forget_xtask(&mut command);
        command
    }

    /// `uvx` is short for `uv tool run`.
    fn uvx(&self, source: impl AsRef<OsStr>) -> Command {
        let mut command = self.uv();
        command.args(["tool", "run", "--from"]).arg(source).arg("indico-mcp");
        command
    }

    fn wheel(&self) -> Result<PathBuf> {
        let wheels = self.folder.join("wheels");
        succeed(self.uv().args(["build", "--wheel", "--out-dir"]).arg(&wheels).arg(repository()))?;
        let mut files = fs::read_dir(wheels)?.flatten().map(|entry| entry.path());
        Ok(files.find(|file| file.extension() == Some("whl".as_ref())).ok_or("no wheel was built")?)
    }

    /// Packs and unpacks the bundle with the official tool, and gives the command that its manifest describes.
    fn bundle(&self, binary: &Path) -> Result<Command> {
        let (staged, unpacked) = (self.folder.join("bundle"), self.folder.join("unpacked"));
        fs::create_dir_all(staged.join("server"))?;
        fs::copy(binary, staged.join("server/indico-mcp"))?;
        fs::copy(repository().join("packaging/manifest.json"), staged.join("manifest.json"))?;
        let tools = tool("mcpb");
        for arguments in [["pack", "bundle", "indico.mcpb"], ["unpack", "indico.mcpb", "unpacked"]] {
            let mut mcpb = Command::new(tools.join("node"));
            succeed(mcpb.arg(tools.join("node_modules/.bin/mcpb")).args(arguments).current_dir(&self.folder))?;
        }

        let manifest: Value = serde_json::from_slice(&fs::read(unpacked.join("manifest.json"))?)?;
        ensure(manifest.get("version") == Some(&json!(VERSION)), "the bundle's version is not the program's")?;
        let mut launch = manifest.pointer("/server/mcp_config").ok_or("no mcp_config")?.to_string();
        for (name, setting) in manifest.get("user_config").and_then(Value::as_object).into_iter().flatten() {
            let value = match (name.as_str(), setting.get("default")) {
                ("url", _) => self.lab.url().to_owned(),
                ("token", _) => self.lab.token("manager").to_owned(),
                (_, default) => default.ok_or("an optional setting has no default")?.to_string().replace('"', ""),
            };
            launch = launch.replace(&format!("${{user_config.{name}}}"), &value);
        }
        let launch: Value = serde_json::from_str(&launch.replace("${__dirname}", &unpacked.to_string_lossy()))?;
        let variables = launch.get("env").and_then(Value::as_object).into_iter().flatten();
        let settings: Vec<_> = variables.filter_map(|(name, value)| Some((name.as_str(), value.as_str()?))).collect();
        Ok(program(launch.get("command").and_then(Value::as_str).ok_or("no command")?, &settings))
    }
}
