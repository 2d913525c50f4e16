//! Starting and stopping the lab's servers.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::Lab;

/// The root of this checkout.
pub fn repository() -> &'static Path {
    let lab = Path::new(env!("CARGO_MANIFEST_DIR"));
    lab.parent().expect("the lab is inside the repository")
}

/// Runs a module of `lab/python` on the system's Python.
fn python(module: &str) -> Command {
    let mut command = Command::new("python3");
    command.args(["-m", module]).env("PYTHONPATH", repository().join("lab/python"));
    command
}

/// The folder of a program named in `lab/python/indico_lab/tools.py`, installed on first use.
pub fn tool(name: &str) -> PathBuf {
    let output = python("indico_lab.tools").arg(name).stderr(Stdio::inherit()).output().expect("python3 runs");
    assert!(output.status.success(), "cannot install {name}; the cause is printed above");
    String::from_utf8_lossy(&output.stdout).trim_end().into()
}

/// Which Indico to serve.
pub struct Options {
    pub version: String,
    /// A path such as `/indico`, or nothing.
    pub prefix: String,
    /// `plain`, or `real-site`: set up and used as real sites are.
    pub profile: String,
    /// With the settings of `thrift.py`, which save CPU time and change no answer.
    pub thrifty: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { version: "3.3.14".into(), prefix: String::new(), profile: "plain".into(), thrifty: true }
    }
}

/// A running Indico with its own copy of the seeded data. It stops when dropped or when this process ends.
pub struct Server {
    supervisor: Child,
    description: PathBuf,
}

impl Server {
    /// Installs and seeds whatever is not cached yet, and returns once Indico answers.
    pub fn start(options: &Options) -> io::Result<Self> {
        let supervisor = python("indico_lab")
            .args(["--indico", &options.version, "--prefix", &options.prefix, "--profile", &options.profile])
            .args((!options.thrifty).then_some("--no-thrift"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| io::Error::other(format!("cannot run python3: {error}")))?;
        let mut server = Self { supervisor, description: PathBuf::new() };
        let output = server.supervisor.stdout.take().expect("stdout is piped");
        let line = BufReader::new(output).lines().next();
        let failed = || io::Error::other("Indico did not start; the cause is printed above");
        server.description = line.ok_or_else(failed)??.into();
        Ok(server)
    }

    /// The value of `INDICO_LAB` that leads tests to this server.
    pub fn description(&self) -> &Path {
        &self.description
    }

    pub fn lab(&self) -> Lab {
        Lab::open(&self.description)
    }

    /// Blocks until the servers are stopped by a signal.
    pub fn wait(mut self) -> io::Result<()> {
        // `Child::wait` closes stdin, which would ask the servers to stop.
        let _open = self.supervisor.stdin.take();
        self.supervisor.wait().map(drop)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Closing its stdin, as `wait` does, is the supervisor's signal to stop everything.
        let _ = self.supervisor.wait();
    }
}
