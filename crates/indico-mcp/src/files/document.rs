//! Slides, documents and pictures from Indico, read in the child process.

use std::io::Cursor;

use indico::http::Download;
use indico_documents::{Document, Error as Refusal};
use indico_model::text::Words;
use indico_model::{Cause, Error, Result};
use tokio::io::{AsyncRead, AsyncSeek, AsyncSeekExt, AsyncWrite, AsyncWriteExt};

use super::child::Parser;

pub(super) const PARSER: Parser = Parser { command: "extract-document", parse, excess: Cause::DocumentTooLong };

/// The wanted `pages` that have all the words of `query`.
pub async fn extract(download: Download, pages: &str, query: &str) -> Result<Document> {
    // The file waits on disk, with no name, until all of it is here: a slow download must not hold a parser's turn.
    match tempfile::tempfile() {
        Ok(file) => extract_through(tokio::fs::File::from_std(file), download, [pages, query]).await,
        Err(_) => extract_through(Cursor::new(Vec::new()), download, [pages, query]).await,
    }
}

async fn extract_through(
    mut spool: impl AsyncRead + AsyncWrite + AsyncSeek + Unpin,
    mut download: Download,
    arguments: [&str; 2],
) -> Result<Document> {
    let no_room = |error| Error::unavailable(format!("The temporary folder cannot take the file: {error}."));
    while let Some(chunk) = download.chunk().await? {
        spool.write_all(chunk.as_ref()).await.map_err(no_room)?;
    }
    // It counts against its token's requests for as long as it lives.
    drop(download);
    spool.flush().await.map_err(no_room)?;
    spool.rewind().await.map_err(no_room)?;
    PARSER.run::<Result<_, Refusal>>(&arguments, spool).await?.map_err(explain)
}

fn parse(bytes: Vec<u8>, arguments: &[String]) -> serde_json::Result<Vec<u8>> {
    let pages = arguments.first().and_then(|pages| pages.parse().ok()).unwrap_or_default();
    let words = Words::new(arguments.get(1).map(String::as_str));
    let mut document = indico_documents::read(bytes, &pages);
    if let Ok(Document::Text(text)) = &mut document {
        // A word may be hyphenated at the end of a line.
        text.pages.retain(|page| words.all_in([&page.text, &page.text.replace("-\n", ""), &page.notes]));
    }
    serde_json::to_vec(&document)
}

fn explain(refusal: Refusal) -> Error {
    let message = format!("Cannot read it: {refusal}.");
    match refusal {
        Refusal::NoSuchPage { .. } => Error::invalid_input(message),
        Refusal::TooLarge(_) => Error::too_large(message),
        _ => Error::unsupported(message).because(Cause::DocumentUnreadable),
    }
}
