//! Reads documents in a child process, so that no file can crash, stall or bloat the server.

use std::io::{Read, Write};
use std::process::{ExitCode, Stdio};
use std::time::Duration;

use indico::http::Download;
use indico::text::Words;
use indico::{Error, Result};
use indico_documents::{Document, Error as Refusal, PageSelection};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio::sync::Semaphore;

/// The first argument that makes the program the child. The pages and the query follow it.
const COMMAND: &str = "extract-document";
const DEADLINE: Duration = Duration::from_secs(30);
const MEMORY_BYTES: u64 = 1 << 30;
const LARGEST_TEXT: u64 = 32 << 20;

static CHILDREN: Semaphore = Semaphore::const_new(4);

/// The wanted `pages` that have all the words of `query`. The file passes through this process only in pieces.
pub async fn extract(download: impl Future<Output = Result<Download>>, pages: &str, query: &str) -> Result<Document> {
    let _turn = CHILDREN.acquire().await;
    let mut child = spawn(pages, query)
        .map_err(|error| Error::unavailable(format!("The document reader cannot start: {error}.")))?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or_else(crashed)?;
    let mut download = download.await?;
    while let Some(chunk) = download.chunk().await? {
        input.write_all(chunk.as_ref()).await.map_err(|_| crashed())?;
    }
    drop(input);
    let mut answer = Vec::new();
    let read = tokio::time::timeout(DEADLINE, output.take(LARGEST_TEXT).read_to_end(&mut answer)).await;
    match read {
        Err(_) => {
            Err(Error::too_large(format!("Reading the file took over {} s. Ask for fewer pages.", DEADLINE.as_secs())))
        }
        Ok(Ok(size)) if size as u64 == LARGEST_TEXT => Err(Error::too_large(format!(
            "The text is over {} MiB. Narrow it with pages or query.",
            LARGEST_TEXT >> 20
        ))),
        Ok(_) => serde_json::from_slice::<Result<_, Refusal>>(&answer).map_err(|_| crashed())?.map_err(explain),
    }
}

fn spawn(pages: &str, query: &str) -> std::io::Result<Child> {
    Command::new(std::env::current_exe()?)
        .args([COMMAND, pages, query])
        // It parses strangers' files, so it gets no tokens.
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
}

fn crashed() -> Error {
    Error::unsupported(format!(
        "The file cannot be read: it is damaged, or needs over {} MiB of memory.",
        MEMORY_BYTES >> 20
    ))
}

fn explain(refusal: Refusal) -> Error {
    let message = format!("Cannot read it: {refusal}.");
    match refusal {
        Refusal::NoSuchPage { .. } => Error::invalid_input(message),
        Refusal::TooLarge(_) => Error::too_large(message),
        _ => Error::unsupported(message).and("Open it in another program, by its url or with save."),
    }
}

/// Does the child's work, if this process is one.
pub fn run_if_child() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1).filter_map(|argument| argument.into_string().ok());
    arguments.next().filter(|first| first == COMMAND)?;
    let pages = arguments.next().and_then(|pages| pages.parse().ok()).unwrap_or_default();
    let outcome = answer(&pages, &Words::new(arguments.next().as_deref()));
    Some(if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn answer(pages: &PageSelection, words: &Words) -> std::io::Result<()> {
    // Not every system enforces these. The limit on time ends a child whose server has gone.
    #[cfg(unix)]
    for (resource, limit) in [
        (rlimit::Resource::DATA, MEMORY_BYTES),
        (rlimit::Resource::CPU, 2 * DEADLINE.as_secs()),
        (rlimit::Resource::CORE, 0),
    ] {
        _ = resource.set(limit, limit);
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let mut document = indico_documents::read(bytes, pages);
    if let Ok(Document::Text(text)) = &mut document {
        // A word may be hyphenated at the end of a line.
        text.pages.retain(|page| words.all_in([&page.text, &page.text.replace("-\n", ""), &page.notes]));
    }
    std::io::stdout().write_all(&serde_json::to_vec(&document)?)
}
