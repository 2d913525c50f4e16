//! Slides, documents, spreadsheets and pictures, read in the child process.

use std::io::Cursor;
use std::path::Path;

use indico::http::{Download, Upload};
use indico_agenda::sheet::SheetText;
use indico_documents::{Document, Error as Refusal, Format, MAX_BYTES, PageSelection};
use indico_model::text::Words;
use indico_model::{Cause, Code, Error, Result};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncSeek, AsyncSeekExt, AsyncWrite, AsyncWriteExt};

use super::child::{DEADLINE, Parser};

pub(super) const PARSER: Parser =
    Parser { command: "extract-document", parse, excess: Cause::DocumentTooLong, deadline: DEADLINE };

/// The last argument for a text that is to be shown as cells.
const SEPARATED: &str = "separated";

#[derive(Serialize, Deserialize)]
pub struct Extract {
    pub document: Document,
    /// Its pages are tabs.
    pub is_sheet: bool,
    pub hidden_tabs: Vec<String>,
}

#[derive(Serialize, Deserialize)]
enum Failure {
    Refused(Refusal),
    SheetTooLarge(String),
    SheetUnreadable(String),
}

/// The wanted `pages` that have all the words of `query`.
pub async fn extract(download: Download, pages: &str, query: &str) -> Result<Extract> {
    // The file waits on disk, with no name, until all of it is here: a slow download must not hold a parser's turn.
    match tempfile::tempfile() {
        Ok(file) => extract_through(tokio::fs::File::from_std(file), download, [pages, query]).await,
        Err(_) => extract_through(Cursor::new(Vec::new()), download, [pages, query]).await,
    }
}

/// The same for a local file. Only its name tells a CSV from other text.
pub async fn extract_local(Upload { name, file, size, .. }: Upload, pages: &str, query: &str) -> Result<Extract> {
    if size > MAX_BYTES {
        return Err(Error::too_large(format!("The file has {size} bytes; the limit is {} MiB.", MAX_BYTES >> 20)));
    }
    let ending = Path::new(&name).extension().unwrap_or_default();
    let is_separated = ["csv", "tsv"].iter().any(|known| ending.eq_ignore_ascii_case(known));
    run(&[pages, query, if is_separated { SEPARATED } else { "" }], tokio::fs::File::from_std(file)).await
}

async fn extract_through(
    mut spool: impl AsyncRead + AsyncWrite + AsyncSeek + Unpin,
    mut download: Download,
    arguments: [&str; 2],
) -> Result<Extract> {
    let no_room = |error| Error::unavailable(format!("The temporary folder cannot take the file: {error}."));
    while let Some(chunk) = download.chunk().await? {
        spool.write_all(chunk.as_ref()).await.map_err(no_room)?;
    }
    // It counts against its token's requests for as long as it lives.
    drop(download);
    spool.flush().await.map_err(no_room)?;
    spool.rewind().await.map_err(no_room)?;
    run(&arguments, spool).await
}

async fn run(arguments: &[&str], file: impl AsyncRead + Unpin) -> Result<Extract> {
    PARSER.run::<Result<_, Failure>>(arguments, file).await?.map_err(|failure| match failure {
        Failure::Refused(refusal) => explain(refusal),
        Failure::SheetTooLarge(message) => Error::too_large(message),
        Failure::SheetUnreadable(message) => Error::unsupported(message),
    })
}

fn parse(bytes: Vec<u8>, arguments: &[String]) -> serde_json::Result<Vec<u8>> {
    let pages = arguments.first().and_then(|pages| pages.parse().ok()).unwrap_or_default();
    let words = Words::new(arguments.get(1).map(String::as_str));
    let mut extract = read(bytes, &pages, arguments.get(2).is_some_and(|kind| kind == SEPARATED));
    if let Ok(Extract { document: Document::Text(text), .. }) = &mut extract {
        // A word may be hyphenated at the end of a line.
        text.pages.retain(|page| words.all_in([&page.text, &page.text.replace("-\n", ""), &page.notes]));
    }
    serde_json::to_vec(&extract)
}

fn read(bytes: Vec<u8>, pages: &PageSelection, is_separated: bool) -> Result<Extract, Failure> {
    let sheet = match indico_documents::format_of(&bytes) {
        Format::Workbook => Some(SheetText::of_workbook(&bytes).map_err(|error| match error.code {
            Code::TooLarge => Failure::SheetTooLarge(error.message),
            _ => Failure::SheetUnreadable(error.message),
        })?),
        // One that makes no table is still a text.
        Format::Text if is_separated => SheetText::of_separated(&bytes),
        _ => None,
    };
    let is_sheet = sheet.is_some();
    let (document, hidden_tabs) = match sheet {
        Some(SheetText { tabs, hidden_tabs }) => (indico_documents::from_pages(tabs, pages), hidden_tabs),
        None => (indico_documents::read(bytes, pages), Vec::new()),
    };
    Ok(Extract { document: document.map_err(Failure::Refused)?, is_sheet, hidden_tabs })
}

fn explain(refusal: Refusal) -> Error {
    let message = format!("Cannot read it: {refusal}.");
    match refusal {
        Refusal::NoSuchPage { .. } => Error::invalid_input(message),
        Refusal::TooLarge(_) => Error::too_large(message),
        _ => Error::unsupported(message).because(Cause::DocumentUnreadable),
    }
}
