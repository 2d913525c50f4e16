//! A caller's Markdown, as it is sent for a field that Indico renders as Markdown. `field` names it in a refusal.

use indico_model::Result;
use indico_model::text::Format;

pub(crate) fn to_store(field: &str, markdown: &str) -> Result<String> {
    to_store_over(field, markdown, "")
}

/// What is `stored` stays, if it was handed back as it was read.
pub(crate) fn to_store_over(field: &str, markdown: &str, stored: &str) -> Result<String> {
    if Format::Markdown.read(stored).trim() == markdown.trim() {
        return Ok(stored.to_owned());
    }
    Ok(Format::Markdown.write(markdown).map_err(|error| error.about(field))?.trim().to_owned())
}
