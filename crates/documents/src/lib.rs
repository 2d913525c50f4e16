//! Turns a file's bytes into text by page, or into images small enough for an agent.
//!
//! The format is told from the content, never from a name. Parsers of untrusted files can be made to
//! spin or to exhaust memory or stack, so a server should call [`read`] and [`images`] in a process it can kill.

mod html;
mod images;
mod notebook;
mod office;
mod pages;
mod pdf;
mod picture;
mod plain;
mod scripts;
mod symbols;

use serde::{Deserialize, Serialize};

pub use images::{Images, Mismatch, PageImages, Source, has_images, images};
pub use pages::{InvalidPages, Page, PageSelection, Text, as_ranges};
pub use picture::Picture;

/// Raise this whenever the text extracted from any file changes: text that was kept is keyed by it.
pub const EDITION: u32 = 4;

/// The largest file that is read.
pub const MAX_BYTES: u64 = 200 << 20;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Document {
    Text(Text),
    Picture(Picture),
}

#[derive(Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    #[error("the file is protected by a password")]
    Encrypted,
    #[error("the pages that were read, of {page_count} in all, hold no text: they are blank, scanned or only pictures")]
    NoText { page_count: usize },
    #[error("only a PDF, PPTX or ODP slides, and a picture can be shown as images")]
    NoImages,
    #[error("none of the pages asked for exists: the last is page {page_count}")]
    NoSuchPage { page_count: usize },
    #[error("the file is damaged: {0}")]
    Broken(String),
    #[error("the file is too large to read: {0}")]
    TooLarge(String),
    #[error(
        "the file is {0}; only PDF, PPTX, DOCX, ODP, ODT, XLSX, XLS, ODS, HTML, notebooks, text, PNG, JPEG, GIF and \
        WebP can be read"
    )]
    Unsupported(String),
}

impl Error {
    fn broken(cause: impl ToString) -> Self {
        Self::Broken(cause.to_string())
    }
}

/// Reads the `wanted` pages of a document, or a picture.
pub fn read(bytes: Vec<u8>, wanted: &PageSelection) -> Result<Document, Error> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::TooLarge(format!("the limit is {} MiB", MAX_BYTES >> 20)));
    }
    if let Some(format) = picture::format_of(&bytes) {
        let picture = wanted.contains(1).then(|| picture::fit(bytes, format));
        return picture.unwrap_or(Err(Error::NoSuchPage { page_count: 1 })).map(Document::Picture);
    }
    let text = if is_pdf(&bytes) {
        pdf::read(bytes, wanted)
    } else if office::is_office(&bytes) {
        office::read(&bytes, wanted)
    } else {
        plain::read(&bytes, wanted)
    };
    text.map(Document::Text)
}

fn is_pdf(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().starts_with(b"%PDF-")
}

/// What a caller may want to read as cells, and hand to [`from_pages`].
#[derive(Debug, PartialEq)]
pub enum Format {
    /// [`read`] refuses it.
    Workbook,
    /// Or anything unknown.
    Text,
    Other,
}

pub fn format_of(bytes: &[u8]) -> Format {
    match office::is_office(bytes) {
        true if office::is_workbook(bytes) => Format::Workbook,
        false if !is_pdf(bytes) && picture::format_of(bytes).is_none() => Format::Text,
        _ => Format::Other,
    }
}

/// The `wanted` pages of a text that was extracted elsewhere.
pub fn from_pages(pages: Vec<String>, wanted: &PageSelection) -> Result<Document, Error> {
    wanted.extract(pages, |text| Ok(text.into())).map(Document::Text)
}
