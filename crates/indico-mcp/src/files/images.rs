//! Pages as images, made in the child process.

use std::time::Duration;

use indico_documents::{Document, Images, PageSelection};
use indico_model::{Cause, Result};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;

use super::Spool;
use super::child::Parser;
use super::document::{self, Failure};

/// A few pages take far less time than the text of a whole book.
pub(super) const PARSER: Parser =
    Parser { command: "extract-images", parse, excess: Cause::PagesTooIntricate, deadline: Duration::from_secs(10) };

#[derive(Serialize, Deserialize)]
struct Request {
    pages: String,
    query: String,
    most: usize,
    /// Where in the input the PDF beside the file begins.
    pdf_start: Option<usize>,
}

/// At `most` so many of the wanted `pages` that have all the words of `query`.
pub async fn images(
    file: &mut Spool,
    pdf_beside: Option<&mut Spool>,
    pages: &str,
    query: &str,
    most: usize,
) -> Result<Images> {
    let pdf_start = pdf_beside.is_some().then_some(file.size as usize);
    let request = serde_json::json!(Request { pages: pages.into(), query: query.into(), most, pdf_start }).to_string();
    let (arguments, content) = ([request.as_str()], file.content().await?);
    let outcome: Result<Images, Failure> = match pdf_beside {
        Some(pdf) => PARSER.run(&arguments, content.chain(pdf.content().await?)).await?,
        None => PARSER.run(&arguments, content).await?,
    };
    Ok(outcome?)
}

fn parse(bytes: Vec<u8>, arguments: &[String]) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec(&show(bytes, serde_json::from_str(arguments.first().map_or("", String::as_str))?))
}

fn show(mut bytes: Vec<u8>, Request { pages, query, most, pdf_start }: Request) -> Result<Images, Failure> {
    let pdf_beside = pdf_start.map(|start| bytes.split_off(start.min(bytes.len())));
    let pages: PageSelection = pages.parse().unwrap_or_default();
    let mut matching = None;
    if !query.is_empty()
        && let Document::Text(text) = document::read(bytes.clone(), &pages, &query, false)?.document
    {
        if text.pages.is_empty() {
            return Ok(Images { page_count: text.page_count, ..Images::default() });
        }
        matching = Some(text.pages.iter().map(|page| page.number).collect::<Vec<_>>());
    }
    let is_wanted = |page| matching.as_ref().map_or(pages.contains(page), |numbers| numbers.contains(&page));
    indico_documents::images(bytes, pdf_beside, is_wanted, most).map_err(Failure::Refused)
}
