//! The text of a CSV file.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use indico_model::text::shorten;
use indico_model::{Error, Result};

use super::grid::{Grid, Row};

const USUAL: &str = "utf-8, utf-16le, windows-1252, windows-1250, windows-1251, macintosh, shift_jis or gbk";

/// The text, and a note if its encoding is a guess.
pub(super) fn decode(bytes: &[u8], label: Option<&str>) -> Result<(String, Option<String>)> {
    let Some(label) = label else { return Ok(guess(bytes)) };
    // `mac-roman` is registered as `x-mac-roman`.
    let named = |prefix| Encoding::for_label_no_replacement(format!("{prefix}{}", label.trim()).as_bytes());
    let encoding = named("").or_else(|| named("x-")).ok_or_else(|| {
        Error::invalid_input(format!("encoding: {:?} is not known. Give one such as {USUAL}.", shorten(label, 40)))
    })?;
    match encoding.decode(bytes) {
        (text, _, false) => Ok((text.into_owned(), None)),
        (_, used, true) => Err(Error::invalid_input(format!(
            "encoding: the file is not in {}. Leave it out, or give another, such as {USUAL}.",
            used.name()
        ))),
    }
}

fn guess(bytes: &[u8]) -> (String, Option<String>) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, used, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let is_guess = used != UTF_8 && Encoding::for_bom(bytes).is_none();
    let words = text.split([' ', ',', ';', '\t', '\r', '\n']).filter(|word| is_guess && !word.is_ascii());
    let examples: Vec<_> = words.take(4).map(|word| format!("{:?}", shorten(word, 30))).collect();
    let note = (!examples.is_empty()).then(|| {
        format!(
            "The file's encoding was guessed to be {}, which gives {}. If that is wrong, give encoding, such as \
             macintosh or windows-1250.",
            used.name(),
            examples.join(", ")
        )
    });
    (text.into_owned(), note)
}

/// A UTF-8 file's first three bytes show as these letters once it has been opened in another encoding and saved again.
pub(super) fn require_undamaged(tab: &Grid) -> Result<()> {
    if tab.rows.values().flat_map(Row::values).next().is_none_or(|first| !first.contains("ï»¿")) {
        return Ok(());
    }
    Err(Error::invalid_input(
        "The sheet begins with ï»¿, so it was opened in a wrong encoding, which garbles every accent. Open the \
         original again as UTF-8.",
    ))
}
