//! HTML as Indico's pages show it.

mod grid;
pub(super) mod legacy;
mod reader;
pub(super) mod sanitiser;
mod styling;
pub(super) mod tokens;

pub(super) use reader::read;

use super::is_among;

/// Deeper markup is flattened to its text, so that no text can exhaust the stack.
const DEEPEST: usize = 100;

/// Indico keeps the line breaks of a description that has no paragraphs, breaks or lists of its own.
pub(super) fn is_preformatted(html: &str) -> bool {
    let html = html.to_ascii_lowercase();
    !["<p>", "<p ", "<br", "<li>"].iter().any(|tag| html.contains(tag))
}

/// For text between tags; quotes stay as they are.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// ` name="value"`, or nothing for an empty value.
pub(super) fn attribute(name: &str, value: &str) -> String {
    if value.is_empty() { String::new() } else { format!(" {name}=\"{}\"", escape(value).replace('"', "&quot;")) }
}
