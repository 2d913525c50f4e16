//! Text files.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::{Error, PageSelection, Text};

/// Pages let a query return the matching part of a long file.
const LINES_PER_PAGE: usize = 60;
const SAMPLE_BYTES: usize = 1 << 20;

pub(crate) fn read(bytes: &[u8], wanted: &PageSelection) -> Result<Text, Error> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes.get(..SAMPLE_BYTES).unwrap_or(bytes), bytes.len() <= SAMPLE_BYTES);
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    if text.contains('\0') {
        return Err(Error::Unsupported("in an unknown binary format".into()));
    }
    let lines: Vec<&str> = text.lines().collect();
    wanted.extract(lines.chunks(LINES_PER_PAGE), |lines| Ok(lines.join("\n").into()))
}
