//! Text files.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::pages::RawPage;
use crate::{Error, PageSelection, Text, html, notebook};

/// Pages let a query return the matching part of a long file.
const LINES_PER_PAGE: usize = 60;
const SAMPLE_BYTES: usize = 1 << 20;

pub(crate) fn read(bytes: &[u8], wanted: &PageSelection) -> Result<Text, Error> {
    let text = match str::from_utf8(bytes) {
        Ok(text) => text.trim_start_matches('\u{feff}').into(),
        Err(_) => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes.get(..SAMPLE_BYTES).unwrap_or(bytes), bytes.len() <= SAMPLE_BYTES);
            detector.guess(None, Utf8Detection::Allow).decode(bytes).0
        }
    };
    if text.contains('\0') {
        return Err(Error::Unsupported("in an unknown binary format".into()));
    }
    wanted.extract(notebook::pages(&text).or_else(|| html::pages(&text)).unwrap_or_else(|| pages(&text)), Ok)
}

pub(crate) fn pages(text: &str) -> Vec<RawPage> {
    let lines: Vec<&str> = text.lines().collect();
    lines.chunks(LINES_PER_PAGE).map(|lines| lines.join("\n").into()).collect()
}
