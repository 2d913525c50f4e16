//! Strangers' files are parsed in a child process, so that none can crash, stall or bloat the server.

use std::io::{Read, Write};
use std::process::{ExitCode, Stdio};
use std::time::Duration;

use indico_model::{Cause, Error, Result};
use serde::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::Semaphore;

pub(super) const DEADLINE: Duration = Duration::from_secs(30);
const MEMORY_BYTES: u64 = 1 << 30;
const LARGEST_OUTPUT: u64 = 32 << 20;
/// Each read of a file goes to another thread and back.
const PIECE_BYTES: usize = 256 << 10;

static CHILDREN: Semaphore = Semaphore::const_new(4);

/// A kind of file that the child parses.
pub(super) struct Parser {
    /// The first argument, which makes the program the child.
    pub command: &'static str,
    /// Runs in the child, on the file and the further arguments, and gives JSON.
    pub parse: fn(Vec<u8>, &[String]) -> serde_json::Result<Vec<u8>>,
    /// The cause of the error for a file that takes too long or says too much.
    pub excess: Cause,
    pub deadline: Duration,
}

impl Parser {
    /// `file` must be at hand, as one of the few turns is taken while it is read.
    pub async fn run<T: DeserializeOwned>(&self, arguments: &[&str], file: impl AsyncRead + Unpin) -> Result<T> {
        let _turn = CHILDREN.acquire().await;
        let mut child = self
            .spawn(arguments)
            .map_err(|error| Error::unavailable(format!("The file reader cannot start: {error}.")))?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or_else(crashed)?;
        let mut json = Vec::new();
        let exchange = async {
            tokio::io::copy_buf(&mut BufReader::with_capacity(PIECE_BYTES, file), &mut input).await?;
            drop(input);
            output.take(LARGEST_OUTPUT).read_to_end(&mut json).await
        };
        let excess = match tokio::time::timeout(self.deadline, exchange).await {
            Err(_) => format!("Reading the file took over {} s.", self.deadline.as_secs()),
            Ok(Ok(size)) if size as u64 == LARGEST_OUTPUT => format!("The text is over {} MiB.", LARGEST_OUTPUT >> 20),
            Ok(_) => return serde_json::from_slice(&json).map_err(|_| crashed()),
        };
        Err(Error::too_large(excess).because(self.excess.clone()))
    }

    fn spawn(&self, arguments: &[&str]) -> std::io::Result<Child> {
        Command::new(std::env::current_exe()?)
            .arg(self.command)
            .args(arguments)
            // It parses strangers' files, so it gets no tokens.
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()
    }

    fn parse_input(&self, arguments: &[String]) -> std::io::Result<()> {
        // Not every system enforces these. The limit on time ends a child whose server has gone.
        #[cfg(unix)]
        for (resource, limit) in [
            (rlimit::Resource::DATA, MEMORY_BYTES),
            (rlimit::Resource::CPU, 2 * self.deadline.as_secs()),
            (rlimit::Resource::CORE, 0),
        ] {
            _ = resource.set(limit, limit);
        }
        let mut bytes = Vec::new();
        std::io::stdin().read_to_end(&mut bytes)?;
        std::io::stdout().write_all(&(self.parse)(bytes, arguments)?)
    }
}

fn crashed() -> Error {
    Error::unsupported(format!(
        "The file cannot be read: it is damaged, or needs over {} MiB of memory.",
        MEMORY_BYTES >> 20
    ))
}

/// Does the child's work, if this process is one.
pub fn run_if_child() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1).filter_map(|argument| argument.into_string().ok());
    let command = arguments.next()?;
    let parser = [super::document::PARSER, super::images::PARSER, super::sheet::PARSER, super::sheet::LIST_PARSER]
        .into_iter()
        .find(|it| it.command == command)?;
    let outcome = parser.parse_input(&arguments.collect::<Vec<_>>());
    Some(if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
