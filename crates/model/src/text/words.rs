//! The words of a query, and where they are in a text.

use super::{fold, notation, spellings};

const QUOTES: [char; 3] = ['"', '“', '”'];
/// How many words of a text are looked at to choose what to show of it.
const LONGEST_PASSAGE: usize = 12;

/// All must occur, in any order, case or accents; no words match everything.
#[derive(Debug, Clone, Default)]
pub struct Words {
    /// The spellings of each.
    terms: Vec<Vec<String>>,
    /// Those of one or two letters that follow a number. Any long word has such letters, so they must be whole words.
    units: Vec<String>,
    is_for_documents: bool,
}

impl Words {
    /// Any part of a word or number matches, and quotes mean nothing.
    pub fn new(query: Option<&str>) -> Self {
        let query = loose(&query.unwrap_or_default().replace(QUOTES, " "));
        Self { terms: query.split_whitespace().map(|word| vec![word.to_owned()]).collect(), ..Self::default() }
    }

    /// A number matches only itself, however it is typeset, and quotes make a phrase.
    pub fn for_documents(query: &str) -> Self {
        let query =
            [" x ", " * ", " × "].iter().fold(query.to_owned(), |it, times| it.replace(&format!("{times}10"), "×10"));
        let terms = query.split(QUOTES).enumerate().flat_map(|(place, part)| match place % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        let terms = terms.map(notation::plain).filter(|term| !term.is_empty()).map(|term| spellings::of(&term));
        Self { terms: terms.collect(), units: units_in(&loose(&query.replace(QUOTES, " "))), is_for_documents: true }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn all_in<T: AsRef<str>>(&self, texts: impl IntoIterator<Item = T>) -> bool {
        if self.terms.is_empty() {
            return true;
        }
        let texts: Vec<_> = texts.into_iter().map(|text| (self.comparable(text.as_ref()), text)).collect();
        self.terms.iter().all(|term| texts.iter().any(|(text, _)| self.has(text, term)))
            && self.units.iter().all(|unit| texts.iter().any(|(_, text)| has_unit(text.as_ref(), unit)))
    }

    /// Which of a text's words begins the passage that has most of the query. The first, if none has any.
    pub fn passage_in(&self, words: &[&str]) -> usize {
        let weight_at = |first: usize| -> usize {
            let passage: Vec<_> = words.iter().skip(first).take(LONGEST_PASSAGE).copied().collect();
            let passage = self.comparable(&passage.join(" "));
            self.terms
                .iter()
                .filter(|term| self.has(&passage, term))
                .filter_map(|term| term.first())
                .map(String::len)
                .sum()
        };
        let all: usize = self.terms.iter().filter_map(|term| term.first()).map(String::len).sum();
        let (mut best, mut most) = (0, 0);
        for first in 0..words.len() {
            match weight_at(first) {
                // Moving on brings the passage's start up to its first match.
                weight if weight > most || weight == most && most > 0 && first == best + 1 => {
                    (best, most) = (first, weight)
                }
                _ if most == all => break,
                _ => {}
            }
            if most == all && self.any_in(words.get(first).copied().unwrap_or_default()) {
                break;
            }
        }
        best
    }

    pub fn any_in(&self, text: &str) -> bool {
        let text = self.comparable(text);
        self.terms.iter().any(|term| self.has(&text, term))
    }

    fn comparable(&self, text: &str) -> String {
        if self.is_for_documents { notation::plain(text) } else { loose(text) }
    }

    fn has(&self, text: &str, spellings: &[String]) -> bool {
        spellings
            .iter()
            .any(|term| if self.is_for_documents { notation::occurs(term, text) } else { text.contains(term) })
    }
}

fn units_in(query: &str) -> Vec<String> {
    let words: Vec<_> = query.split(' ').collect();
    let unit = |(place, word): (usize, &&str)| {
        let stem = word.trim_end_matches(is_letter);
        let before = if stem.is_empty() { *words.get(place.checked_sub(1)?)? } else { stem };
        let unit = word.get(stem.len()..).filter(|unit| (1..=2).contains(&unit.chars().count()))?;
        notation::ends_in_digit(before).then(|| unit.to_owned())
    };
    words.iter().enumerate().filter_map(unit).collect()
}

fn has_unit(text: &str, unit: &str) -> bool {
    let spellings = spellings::of(unit);
    // The index of `p_T` belongs to its word.
    let is_unit =
        |word: &str| [word.replace('_', ""), word.split('_').take(1).collect()].iter().any(|it| spellings.contains(it));
    loose(text).replace(['{', '}'], "").split(|letter| !is_letter(letter) && letter != '_').any(is_unit)
}

/// Latin or Greek. Some other scripts have no spaces between words.
fn is_letter(letter: char) -> bool {
    letter.is_ascii_alphabetic() || ('α'..='ω').contains(&letter)
}

fn loose(text: &str) -> String {
    let folded = fold(text);
    if folded.is_ascii() { folded } else { folded.replace(notation::is_dash, "-") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_ignore_case_accents_order_quotes_and_the_kind_of_dash() {
        let words = Words::new(Some("\"tracking\" MULLER 10-13"));
        assert!(words.all_in(["Fast Tracking, 10–13 May", "Anna Müller"]));
        assert!(!words.all_in(["Fast Tracking, 10–13 May", "Anna Miller"]));
    }

    #[test]
    fn a_document_matches_however_it_is_typeset() {
        for (query, texts) in [
            ("97.3 %", &["is 97.3%.", "97,3 %", "(97.30 ± 0.2) %", "97.3¹ %"][..]),
            ("97.3%", &["97.3 %", "97.3\u{202f}%"]),
            ("10-13", &["10−13", "10⁻¹³", "10^(−13)", "10–13"]),
            ("10^{-13}", &["3·10⁻¹³ m", "10^-13"]),
            ("3x10^53", &["3 × 10⁵³"]),
            ("139fb-1", &["139 fb⁻¹", "139 fb^{-1}"]),
            ("pT", &["p_T", "p_{T}"]),
            ("0.125", &["0,125"]),
            ("1.2+/-0.3", &["1.2 ± 0.3"]),
            ("efficiency b-tagging", &["btagging effi-\nciency", "b‑tagging eﬃciency"]),
            ("\"13 TeV\"", &["at 13TeV", "13\nTeV"]),
            ("5 µm", &["5 μm"]),
            ("370 um", &["370 μm", "370μm"]),
            ("1.25 mm", &["a 1.25 mm-thick foil", "Gap [mm]\n1.25", "1.25mm"]),
            ("20 pT", &["p_{T} > 20", "p_T^miss > 20"]),
            ("110000", &["110,000", "110\u{202f}000", "110'000"]),
            ("65,535", &["65535", "65 535"]),
            ("\"825 000\"", &["825,000"]),
            ("1.354 +- 0.004", &["1.354±0.004"]),
            ("1,354+-0,04", &["1,354 ± 0,04"]),
            ("1.8e-4", &["1.8 × 10⁻⁴", "1.8·10⁻⁴", "1.8 x 10^-4", "1.8E-04"]),
            ("1.8 * 10^-4", &["1.8 × 10⁻⁴", "1.8e-4"]),
            ("2x10^34", &["2e34", "2E+34"]),
            ("1e-13", &["1x10⁻¹³", "10⁻¹³"]),
            ("CuSO4", &["CuSO₄.5D2O"]),
            ("spin 1/2", &["Spin ½"]),
            ("chi2 J/psi Upsilon(1S)", &["χ² of J/ψ and Υ(1S)"]),
            ("χ2 \\mu", &["chi2 μ"]),
            ("253/fb", &["253 fb⁻¹"]),
        ] {
            for text in texts {
                assert!(Words::for_documents(query).all_in([text]), "{query:?} is not found in {text:?}");
            }
        }
    }

    #[test]
    fn no_number_matches_another() {
        for (query, texts) in [
            ("97.3", &["197.3", "97.35", "97.305", "97. 3", "97 3", "1.97.3"][..]),
            ("97", &["97.3", "0.97", "1975"]),
            ("1053", &["10⁵³", "10^{53}", "10₅₃", "10-\n53", "10 53", "10^{5}3"]),
            ("10^-13", &["10-13 May", "10⁻¹³⁵", "10¹³"]),
            ("10^53", &["1053", "10⁵3"]),
            ("-0.5", &["0.5"]),
            ("1.250", &["1,250"]),
            ("11", &["1½"]),
            ("110000", &["110.000", "1,100,000", "1,110,000", "110,000,000"]),
            ("1.8e-4", &["11.8 × 10⁻⁴", "1.8 × 10⁴", "1.8 × 10⁻⁴⁰"]),
            ("1.25 mm", &["a community ranking of 1.25"]),
            ("3T", &["3 tracks"]),
            ("\"13 TeV\"", &["TeV scale, slide 13", "113 TeV"]),
        ] {
            for text in texts {
                assert!(!Words::for_documents(query).all_in([text]), "{query:?} is found in {text:?}");
            }
        }
    }

    #[test]
    fn the_passage_begins_where_most_of_the_query_is() {
        let text = format!("50 % of {} is 97.3 % here {}", "it ".repeat(20), "97.3 % ".repeat(20));
        let words: Vec<_> = text.split_whitespace().collect();
        assert_eq!(Words::for_documents("97.3 %").passage_in(&words), 24);
        assert_eq!(Words::for_documents("\"is 97.3\"").passage_in(&words), 23);
        assert_eq!(Words::for_documents("absent").passage_in(&words), 0);
    }
}
