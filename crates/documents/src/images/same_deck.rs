//! Whether a PDF is the export of some slides, and which of its pages is which slide.

use hayro_interpret::hayro_syntax::Pdf;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::office::Slide;
use crate::{Error, PageSelection, Text, pdf};

/// An export lacks some words: what lies beside the slide, and formulas or shadowed titles, which become pictures.
const LEAST_PERCENT_OF_WORDS: usize = 80;

/// Why a PDF does not show a slide.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Mismatch {
    #[error("it cannot be read")]
    Unreadable,
    #[error("its page count is {0}, which does not fit the slides")]
    PageCount(usize),
    #[error("its text does not bear out that it has the same slides")]
    OtherText,
    #[error("it leaves out the hidden slides")]
    Hidden,
    #[error("it has the slides in another order")]
    OtherOrder,
}

pub(super) struct SameDeck {
    pub pdf: Pdf,
    /// One for each page of the PDF.
    pairs: Vec<Pair>,
}

/// A slide, and the page at its place.
struct Pair {
    slide: usize,
    slide_text: String,
    page_letters: String,
}

impl SameDeck {
    pub fn check(slides: &[Slide], text: Result<Text, Error>, bytes: Vec<u8>) -> Result<Self, Mismatch> {
        let pdf = pdf::open(bytes.clone()).map_err(|_| Mismatch::Unreadable)?;
        let page_count = pdf.pages().len();
        // Whether hidden slides are exported is the author's choice.
        let has_hidden = page_count == slides.len();
        if !has_hidden && page_count != slides.iter().filter(|slide| !slide.is_hidden).count() {
            return Err(Mismatch::PageCount(page_count));
        }
        let (Ok(text), Ok(pdf_text)) = (text, pdf::read(bytes, &PageSelection::default())) else {
            return Err(Mismatch::OtherText);
        };
        let exported = (1..).zip(slides).filter(|(_, slide)| has_hidden || !slide.is_hidden);
        let pairs = (1..).zip(exported).map(|(page, (slide, _))| Pair {
            slide,
            slide_text: text_on(&text, slide).to_owned(),
            page_letters: letters_and_digits(text_on(&pdf_text, page)),
        });
        let pairs: Vec<_> = pairs.collect();
        let worded = pairs.iter().filter(|pair| pair.words().next().is_some());
        let (alike, unlike): (Vec<_>, Vec<_>) = worded.partition(|pair| pair.is_on(pair));
        if alike.len() >= unlike.len().max(1) { Ok(Self { pdf, pairs }) } else { Err(Mismatch::OtherText) }
    }

    /// The page's number, and the slide's words that are not in its text.
    pub fn page_of(&self, slide: usize) -> Result<(usize, Vec<String>), Mismatch> {
        let (page, pair) = (1..).zip(&self.pairs).find(|(_, pair)| pair.slide == slide).ok_or(Mismatch::Hidden)?;
        if self.pairs.iter().any(|other| pair.has_moved_to(other) || other.has_moved_to(pair)) {
            return Err(Mismatch::OtherOrder);
        }
        Ok((page, pair.lacking_on(pair).map(str::to_owned).collect()))
    }
}

impl Pair {
    /// A single letter is on any page, so it is no word.
    fn words(&self) -> impl Iterator<Item = &str> {
        self.slide_text.split_whitespace().filter(|word| letters_and_digits(word).chars().nth(1).is_some())
    }

    fn lacking_on<'a>(&'a self, page: &'a Self) -> impl Iterator<Item = &'a str> {
        self.words().filter(|word| !page.page_letters.contains(&letters_and_digits(word)))
    }

    fn is_on(&self, page: &Self) -> bool {
        100 * self.lacking_on(page).count() <= (100 - LEAST_PERCENT_OF_WORDS) * self.words().count()
    }

    /// Whether the slide fits better on a page that is not fully its own slide's.
    fn has_moved_to(&self, other: &Self) -> bool {
        self.lacking_on(other).count() < self.lacking_on(self).count()
            && self.is_on(other)
            && other.lacking_on(other).next().is_some()
    }
}

fn text_on(text: &Text, number: usize) -> &str {
    text.pages.iter().find(|page| page.number == number).map_or("", |page| &page.text)
}

/// The two formats differ in where words and lines break.
fn letters_and_digits(text: &str) -> String {
    text.nfkd().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
