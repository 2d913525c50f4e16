//! Pages, and which of them are wanted.

use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::decompose_compatible;

use crate::Error;

const SMALLEST_FIGURE: f64 = 0.15;
/// The words of running text that weigh as much as a picture the size of the page.
const WORDS_OF_A_PAGE: f64 = 220.0;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// How many pages the whole document has.
    pub page_count: usize,
    pub pages: Vec<Page>,
    /// The wanted pages that could not be read, and are not among `pages`.
    pub damaged_pages: Vec<usize>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// The position in the file, from 1; not the number printed on the page.
    pub number: usize,
    pub text: String,
    /// A slide's speaker notes; on a report's last page, its footnotes.
    pub notes: String,
    /// It is mostly pictures or plots, with little running text.
    pub is_figure: bool,
}

/// A page as its format gives it.
#[derive(Default)]
pub(crate) struct RawPage {
    pub text: String,
    pub notes: String,
    /// How much of it pictures and plots take up, from 0 to 1.
    pub figure_share: f64,
}

impl From<String> for RawPage {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

/// Page numbers as a print dialog takes them: `3`, `1-5, 9`, `20-`. The default is every page.
#[derive(Clone, Debug, PartialEq)]
pub struct PageSelection(Vec<RangeInclusive<usize>>);

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0:?} is not a page or a range of pages; write them like \"3\", \"1-5,9\" or \"20-\", counting from 1")]
pub struct InvalidPages(String);

impl Default for PageSelection {
    fn default() -> Self {
        Self(vec![1..=usize::MAX])
    }
}

impl FromStr for PageSelection {
    type Err = InvalidPages;

    fn from_str(text: &str) -> Result<Self, InvalidPages> {
        let ranges = text.split([',', ';']).map(str::trim);
        ranges
            .map(|range| parse_range(range).ok_or_else(|| InvalidPages(range.to_owned())))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// `1-3,7` for pages in rising order.
pub fn as_ranges(pages: &[usize]) -> String {
    let ranges = pages.chunk_by(|page, next| page + 1 == *next).filter_map(|run| match run {
        [first, .., last] => Some(format!("{first}-{last}")),
        _ => run.first().map(usize::to_string),
    });
    ranges.collect::<Vec<_>>().join(",")
}

fn parse_range(text: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let first = first.trim().parse().ok()?;
    let last = match last.trim() {
        "" => usize::MAX,
        last => last.parse().ok()?,
    };
    (1..=last).contains(&first).then_some(first..=last)
}

impl PageSelection {
    pub fn contains(&self, page: usize) -> bool {
        self.0.iter().any(|range| range.contains(&page))
    }

    /// Calls `extract` on the wanted ones of `sources`, which stand for a document's pages.
    pub(crate) fn extract<S>(
        &self,
        sources: impl IntoIterator<Item = S, IntoIter: ExactSizeIterator>,
        mut extract: impl FnMut(S) -> Result<RawPage, Error>,
    ) -> Result<Text, Error> {
        let sources = sources.into_iter();
        let page_count = sources.len();
        let (mut pages, mut damaged_pages, mut damage) = (Vec::new(), Vec::new(), None);
        for (number, source) in (1..).zip(sources) {
            if self.contains(number) {
                let RawPage { text, notes, figure_share } = match extract(source) {
                    Err(error @ Error::Broken(_)) => {
                        damaged_pages.push(number);
                        damage.get_or_insert(error);
                        continue;
                    }
                    page => page?,
                };
                let is_figure =
                    figure_share >= SMALLEST_FIGURE && running_words(&text) as f64 <= figure_share * WORDS_OF_A_PAGE;
                pages.push(Page { number, text: tidy(&text), notes: tidy(&notes), is_figure });
            }
        }
        let is_blank = pages.iter().all(|page| page.text.is_empty() && page.notes.is_empty());
        if let Some(damage) = damage.filter(|_| is_blank) {
            Err(damage)
        } else if pages.is_empty() && page_count > 0 {
            Err(Error::NoSuchPage { page_count })
        } else if is_blank {
            Err(Error::NoText { page_count })
        } else {
            Ok(Text { page_count, pages, damaged_pages })
        }
    }
}

/// A plot's labels are short lines, which do not count.
fn running_words(text: &str) -> usize {
    let words = |line: &str| line.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic)).count();
    text.lines().map(words).filter(|&count| count >= 4).sum()
}

/// Spells text as a person would type it. Full compatibility normalisation would turn x² into x2.
fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    for line in text.lines() {
        for letter in line.trim_end().nfc() {
            match letter {
                'ﬀ'..='ﬆ' | 'µ' | 'ϕ' | 'ϵ' | '𝐀'..='𝟿' => {
                    decompose_compatible(letter, |plain| tidied.push(plain))
                }
                // TeX's fonts call their capital delta "increment".
                '∆' => tidied.push('Δ'),
                _ if letter.is_control() && letter != '\t' => tidied.push(' '),
                _ => tidied.push(letter),
            }
        }
        if !tidied.ends_with("\n\n") {
            tidied.push('\n');
        }
    }
    tidied.trim_start_matches('\n').trim_end().to_owned()
}
