//! Reading, writing and editing rich text, without Indico. The live tests hold the same cases to Indico's rendering.

#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod cases;
mod editing;
mod properties;
mod reading;
mod writing;

use indico_model::Result;
use indico_model::text::{Format, TextChange, TextEdit};

fn edit(stored: &str, format: Format, find: &str, text: &str) -> Result<Option<String>> {
    TextChange::part(TextEdit { find: find.to_owned(), text: text.to_owned() }, false).apply(stored, format)
}

fn replace(stored: &str, format: Format, markdown: &str) -> Result<Option<String>> {
    TextChange::whole(markdown, false).apply(stored, format)
}

/// Shows every pair that differs, not only the first.
#[track_caller]
fn assert_pairs(pairs: impl IntoIterator<Item = (String, &'static str)>) {
    let wrong: Vec<_> = pairs.into_iter().filter(|(got, wanted)| got != wanted).collect();
    assert!(wrong.is_empty(), "got, and wanted: {wrong:#?}");
}
