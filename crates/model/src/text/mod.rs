//! Rich text between Indico and our Markdown, and helpers for plain text.
//!
//! Every format is read into a `Document`, which is what a page shows. Whatever is read, written or edited is checked
//! by comparing documents.

mod brief;
mod commonmark;
mod document;
mod edit;
mod false_markup;
#[doc(hidden)]
pub mod fuzzing;
mod html;
mod matching;
mod notation;
mod print;
mod python;
mod reader;
mod slices;
mod spellings;
mod words;
mod writer;

pub use brief::{comma_list, differing_parts, shorten};
pub use edit::{TextChange, TextEdit};
pub use html::escape as escape_html;
pub use matching::{composed, fold, is_among, is_same_text, is_ticked, pick, single_spaced, yes_or_no};
pub use reader::stored_to_markdown;
pub use words::Words;
pub use writer::{MarkdownSource, as_markdown_source, guarding_indent, markdown_to_html, shows_the_same};

/// Stands before Markdown that opens with an indent, which Indico's forms would strip.
pub const INDENT_GUARD: &str = "<!-- -->\n\n";

/// How Indico stores and renders a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// An event's description, or a mail.
    Html,
    /// Indico's Markdown: descriptions of contributions, sessions and breaks, abstracts, comments and introductions.
    Markdown,
    /// An old description of a contribution or subcontribution. It is stored as HTML, but its form saves Markdown.
    LegacyHtml,
    /// Unlike in other HTML, bare line breaks never show.
    MinutesHtml,
    /// Indico's Markdown without tables.
    MinutesMarkdown,
}

impl Format {
    pub fn is_markdown(self) -> bool {
        matches!(self, Self::Markdown | Self::MinutesMarkdown)
    }

    fn has_tables(self) -> bool {
        self != Self::MinutesMarkdown
    }
}

pub fn html_to_markdown(html: &str) -> String {
    Format::Html.read(html)
}
