//! Slides, documents, spreadsheets and pictures, read in the child process.

use std::path::Path;

use indico::http::{Download, Upload};
use indico_agenda::sheet::SheetText;
use indico_documents::{Document, Error as Refusal, Format, PageSelection};
use indico_model::text::Words;
use indico_model::{Cause, Code, Error, Result};
use serde::{Deserialize, Serialize};

use super::Spool;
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
    /// Its pages can also be shown as images.
    pub has_images: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Failure {
    Refused(Refusal),
    /// It has no text, but can be shown as images.
    OnlyPictures(Refusal),
    PictureQueried,
    SheetTooLarge(String),
    SheetUnreadable(String),
}

/// The wanted `pages` that have all the words of `query`.
pub async fn extract(download: Download, pages: &str, query: &str) -> Result<Extract> {
    run(Spool::receive(download).await?, &[pages, query]).await
}

/// The same for a local file. Only its name tells a CSV from other text.
pub async fn extract_local(file: Upload, pages: &str, query: &str) -> Result<Extract> {
    let ending = Path::new(&file.name).extension().unwrap_or_default();
    let is_separated = ["csv", "tsv"].iter().any(|known| ending.eq_ignore_ascii_case(known));
    run(Spool::of_local(file)?, &[pages, query, if is_separated { SEPARATED } else { "" }]).await
}

async fn run(mut file: Spool, arguments: &[&str]) -> Result<Extract> {
    Ok(PARSER.run::<Result<_, Failure>>(arguments, file.content().await?).await??)
}

fn parse(bytes: Vec<u8>, arguments: &[String]) -> serde_json::Result<Vec<u8>> {
    let argument = |place: usize| arguments.get(place).map_or("", String::as_str);
    serde_json::to_vec(&read(bytes, &argument(0).parse().unwrap_or_default(), argument(1), argument(2) == SEPARATED))
}

pub(super) fn read(bytes: Vec<u8>, pages: &PageSelection, query: &str, is_separated: bool) -> Result<Extract, Failure> {
    let sheet = match indico_documents::format_of(&bytes) {
        Format::Workbook => Some(SheetText::of_workbook(&bytes).map_err(|error| match error.code {
            Code::TooLarge => Failure::SheetTooLarge(error.message),
            _ => Failure::SheetUnreadable(error.message),
        })?),
        // One that makes no table is still a text.
        Format::Text if is_separated => SheetText::of_separated(&bytes),
        _ => None,
    };
    let (is_sheet, has_images) = (sheet.is_some(), indico_documents::has_images(&bytes));
    let (document, hidden_tabs) = match sheet {
        Some(SheetText { tabs, hidden_tabs }) => (indico_documents::from_pages(tabs, pages), hidden_tabs),
        None => (indico_documents::read(bytes, pages), Vec::new()),
    };
    let mut document = document.map_err(|refusal| match refusal {
        Refusal::NoText { .. } if has_images => Failure::OnlyPictures(refusal),
        _ => Failure::Refused(refusal),
    })?;
    let words = Words::for_documents(query);
    match &mut document {
        Document::Text(text) => text.pages.retain(|page| words.all_in([&page.text, &page.notes])),
        Document::Picture(_) if words.is_empty() => {}
        Document::Picture(_) => return Err(Failure::PictureQueried),
    }
    Ok(Extract { document, is_sheet, hidden_tabs, has_images })
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let message = |refusal| format!("Cannot read it: {refusal}.");
        match failure {
            Failure::Refused(refusal @ Refusal::NoSuchPage { .. }) => Self::invalid_input(message(refusal)),
            Failure::Refused(refusal @ Refusal::TooLarge(_)) => Self::too_large(message(refusal)),
            Failure::Refused(refusal @ Refusal::NoImages) => {
                Self::unsupported(message(refusal)).because(Cause::OnlyAsText)
            }
            Failure::Refused(refusal) => Self::unsupported(message(refusal)).because(Cause::DocumentUnreadable),
            Failure::OnlyPictures(refusal) => Self::unsupported(message(refusal)).because(Cause::OnlyAsImages),
            Failure::PictureQueried => {
                Self::invalid_input("It is a picture, which has no text to search.").because(Cause::OnlyAsImages)
            }
            Failure::SheetTooLarge(message) => Self::too_large(message),
            Failure::SheetUnreadable(message) => Self::unsupported(message),
        }
    }
}
