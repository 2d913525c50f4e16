//! Stored text to our Markdown.

use super::document::Document;
use super::html::sanitiser::{Allowed, sanitise};
use super::html::tokens::{Token, token};
use super::html::{self, is_preformatted};
use super::slices::after;
use super::{Format, INDENT_GUARD, commonmark, is_among, print, python};

impl Format {
    /// Our Markdown for a stored text: what Indico's page shows, spelled as it was typed if that means the same.
    pub fn read(self, stored: &str) -> String {
        if self.is_markdown() && is_plain(stored) {
            return stored.replace("\r\n", "\n");
        }
        let shown = self.shown(stored);
        self.as_typed(stored, &shown).unwrap_or_else(|| print::ours(&shown.blocks))
    }

    pub(super) fn shown(self, stored: &str) -> Document {
        match self.is_markdown() {
            true => python::read(stored, self.has_tables()),
            false => html::read(&sanitise(stored.trim_ascii(), Allowed::InHtml), self.keeps_lines(stored)),
        }
    }

    pub(super) fn keeps_lines(self, stored: &str) -> bool {
        matches!(self, Self::Html | Self::LegacyHtml) && is_preformatted(stored)
    }

    /// The stored Markdown itself, unless it means something else to us, or has HTML where Markdown would do.
    pub(super) fn as_typed(self, stored: &str, shown: &Document) -> Option<String> {
        if !self.is_markdown() || shown.losses.contains("pasted pictures") {
            return None;
        }
        let typed = stored.replace("\r\n", "\n");
        let typed = typed.strip_prefix(INDENT_GUARD).unwrap_or(&typed);
        let has_html = ["</p>", "</li>", "</td>", "</pre>", "&#"].iter().any(|sign| typed.contains(sign));
        let ours = commonmark::read(typed);
        // Indico ignores how columns are aligned, which is no reason to spell a table anew.
        let means_the_same = super::writer::unaligned(ours.blocks) == shown.blocks;
        (means_the_same && (!has_html || !shown.losses.is_empty())).then(|| typed.to_owned())
    }
}

/// Whether a text has no sign that either dialect could take for markup, as most abstracts have not.
pub(super) fn is_plain(text: &str) -> bool {
    !text
        .contains(|c: char| "\\`*_[<&~=$|".contains(c) || c == python::FORMULA || c.is_control() && !"\r\n".contains(c))
        && text.lines().all(|line| line.chars().next().is_none_or(char::is_alphabetic))
}

/// Markdown for a text that Indico stores as either Markdown or HTML without saying which.
pub fn stored_to_markdown(stored: &str) -> String {
    if looks_like_html(stored) { Format::Html } else { Format::Markdown }.read(stored)
}

/// Whether it has closed elements of the kind that editors make, and no Markdown outside them.
fn looks_like_html(stored: &str) -> bool {
    if !stored.contains("</") {
        return false;
    }
    let (mut rest, mut depth, mut has_element, mut outside) = (stored, 0_usize, false, String::new());
    while let Some((token, length)) = token(rest, |tag| is_among(&tag.name, "p ul ol div table span font u")) {
        match token {
            Token::Tag(tag) if tag.is_end => {
                has_element |= depth > 0;
                depth = depth.saturating_sub(1);
            }
            Token::Tag(_) => depth += 1,
            Token::Letter(letter) if depth == 0 && letter != '\r' => outside.push(letter),
            _ => {}
        }
        rest = after(rest, length);
    }
    let is_markdown = ["`", "**", "](", "\n\n", "\n    "].iter().any(|sign| outside.contains(sign))
        || outside.lines().any(|line| line.starts_with(['#', '-', '*', '|', '>']));
    has_element && (outside.trim().is_empty() || !is_markdown)
}
