//! Pages as images: a PDF's are drawn, and slides are shown from their PDF or else by their pictures.

mod render;
mod same_deck;
mod slide_pictures;

use image::{ImageFormat, RgbImage};
use serde::{Deserialize, Serialize};

use crate::office::{self, Deck};
use crate::picture::{self, ByteBudget, MAX_ENCODED_BYTES};
use crate::{Error, Picture, is_pdf, pdf};
pub use same_deck::Mismatch;
use same_deck::SameDeck;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Images {
    /// How many pages the whole document has.
    pub page_count: usize,
    pub pages: Vec<PageImages>,
    /// The wanted pages for which there was no room.
    pub rest: Vec<usize>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct PageImages {
    pub number: usize,
    pub source: Source,
    pub pictures: Vec<Picture>,
    /// What else is on the page, such as "2 charts".
    pub not_shown: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// The page itself.
    Page,
    /// This page of the PDF that came with the slides, which is without some `lacking` words of the slide.
    PdfPage { number: usize, lacking: Vec<String> },
    /// The pictures placed on a slide, and why the PDF that came with it was of no use.
    SlidePictures(Option<Mismatch>),
}

/// What there is to see of a page, each image with the format that suits it.
struct Pixels {
    images: Vec<(RgbImage, ImageFormat)>,
    not_shown: Vec<String>,
}

/// Whether [`images`] takes the file.
pub fn has_images(bytes: &[u8]) -> bool {
    is_pdf(bytes) || picture::format_of(bytes).is_some() || office::is_slides(bytes)
}

/// Shows the first wanted pages: at `most` so many, and as many as fit into one result. `pdf_beside` may be the
/// export of slides, and is used only if its text bears that out.
pub fn images(
    bytes: Vec<u8>,
    pdf_beside: Option<Vec<u8>>,
    is_wanted: impl Fn(usize) -> bool,
    most: usize,
) -> Result<Images, Error> {
    if let Some(format) = picture::format_of(&bytes) {
        let images = vec![(picture::scaled_on_white(picture::decode(bytes, format)?), format)];
        return collect(1, is_wanted, most, |_| {
            Ok((Source::Page, Pixels { images: images.clone(), not_shown: Vec::new() }))
        });
    }
    if is_pdf(&bytes) {
        let pdf = pdf::open(bytes)?;
        return collect(pdf.pages().len(), is_wanted, most, |number| Ok((Source::Page, render::page(&pdf, number)?)));
    }
    let mut deck = Deck::open(&bytes)?;
    let same = pdf_beside.map(|pdf| SameDeck::check(&deck.slides, office::read(&bytes, &Default::default()), pdf));
    collect(deck.slides.len(), is_wanted, most, |number| {
        let mismatch = match &same {
            None => None,
            Some(Err(mismatch)) => Some(*mismatch),
            Some(Ok(same)) => match same.page_of(number) {
                Err(mismatch) => Some(mismatch),
                Ok((number, lacking)) => {
                    return Ok((Source::PdfPage { number, lacking }, render::page(&same.pdf, number)?));
                }
            },
        };
        Ok((Source::SlidePictures(mismatch), slide_pictures::of(&mut deck, number)))
    })
}

/// A page is never made smaller for the sake of others: it waits for the next result.
fn collect(
    page_count: usize,
    is_wanted: impl Fn(usize) -> bool,
    most: usize,
    mut look_at: impl FnMut(usize) -> Result<(Source, Pixels), Error>,
) -> Result<Images, Error> {
    let mut wanted: Vec<_> = (1..=page_count).filter(|number| is_wanted(*number)).collect();
    if wanted.is_empty() {
        return Err(Error::NoSuchPage { page_count });
    }
    let count = wanted.len().min(most);
    let (mut pages, mut bytes_left) = (Vec::new(), MAX_ENCODED_BYTES);
    for &number in wanted.iter().take(count) {
        let (source, Pixels { images, not_shown }) = look_at(number)?;
        let shares = images.len().max(1);
        let room = ByteBudget { fair: bytes_left / (count - pages.len()) / shares, most: MAX_ENCODED_BYTES / shares };
        let pictures = images.into_iter().map(|(image, format)| picture::encode(image, format, room));
        let pictures = pictures.collect::<Result<Vec<_>, _>>()?;
        let Some(left) = bytes_left.checked_sub(pictures.iter().map(|picture| picture.bytes.len()).sum()) else {
            break;
        };
        bytes_left = left;
        pages.push(PageImages { number, source, pictures, not_shown });
    }
    Ok(Images { page_count, rest: wanted.split_off(pages.len()), pages })
}
