//! Rich text to and from Markdown, and matching words as people type them.

mod brief;
mod change;
mod legacy_html;
mod matching;

use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, Handlers};
use htmd::options::{BulletListMarker, NestingDepthLimit, Options};

pub use brief::{listed, shorten};
pub use change::{TextChange, TextEdit};
pub use legacy_html::{MarkdownSource, as_markdown_source};
pub use matching::{Words, fold, pick};

use crate::Result;

/// How Indico stores and renders a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// An event's description, or a mail.
    Html,
    /// Indico's Markdown: descriptions of talks, sessions and breaks, abstracts, comments and introductions.
    Markdown,
    /// An old description of a talk or subcontribution. It is stored as HTML, but its form saves Markdown.
    LegacyHtml,
    /// Unlike in other HTML, bare line breaks never show.
    MinutesHtml,
    /// Indico's Markdown without tables.
    MinutesMarkdown,
}

impl Format {
    /// Our Markdown for a stored text.
    pub fn read(self, stored: &str) -> String {
        match self {
            Self::Markdown | Self::MinutesMarkdown => stored_to_markdown(stored),
            _ => html_to_markdown(stored),
        }
    }

    /// What to store so that Indico shows `markdown` as CommonMark with tables and strike-through would.
    pub fn write(self, markdown: &str) -> Result<String> {
        Ok(match self {
            Self::Html | Self::MinutesHtml => markdown_to_html(markdown),
            _ if markdown.starts_with("    ") => format!("{INDENT_GUARD}{markdown}"),
            _ => markdown.to_owned(),
        })
    }
}

/// Whether two texts in our Markdown differ at most in spelling, as `*x*` and `_x_` do.
pub fn shows_the_same(one: &str, other: &str) -> bool {
    one == other || markdown_to_html(one) == markdown_to_html(other)
}

/// Stands before Markdown that opens with an indent, which Indico's forms would strip.
pub(crate) const INDENT_GUARD: &str = "<!-- -->\n\n";

/// Markdown for HTML. Subscripts and superscripts stay as tags: `x<sub>2</sub>` is not `x2`.
pub fn html_to_markdown(html: &str) -> String {
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        pad_table_cells: false,
        nesting_depth_limit: NestingDepthLimit::Omit(100),
        ..Options::default()
    };
    let keep_tag = |handlers: &dyn Handlers, element: &Element| {
        Some(
            format!("<{0}>{1}</{0}>", element.tag, handlers.walk_children_content(element.node, element.context))
                .into(),
        )
    };
    let converter = HtmlToMarkdown::builder()
        .options(options)
        .skip_tags(vec!["script", "style"])
        .add_handler(vec!["sub", "sup", "s", "del", "strike"], keep_tag)
        .build();
    let markdown = if is_preformatted(html) {
        converter.convert(html.trim().replace('\n', "<br>").as_str())
    } else {
        converter.convert(html)
    };
    markdown.map_or_else(|_| html.to_owned(), restore_formulas)
}

/// Gives `$…$` back as the LaTeX that its author typed, without the escapes that other text needs.
fn restore_formulas(markdown: String) -> String {
    let restore = |markdown: String, (escaped, delimiter): (&str, &str)| {
        let parts: Vec<_> = markdown.split(escaped).collect();
        let restored = parts.chunks(2).enumerate().map(|(place, pair)| match pair {
            [text, formula] if place * 2 + 2 < parts.len() => {
                let formula: Vec<_> = formula.split(r"\\").map(|piece| piece.replace('\\', "")).collect();
                format!("{text}{delimiter}{}{delimiter}", formula.join(r"\"))
            }
            _ => pair.join(escaped),
        });
        restored.collect()
    };
    [(r"\$\$", "$$"), (r"\$", "$")].into_iter().fold(markdown, restore)
}

/// Indico keeps the line breaks of HTML that has no paragraphs, breaks or lists of its own.
pub(crate) fn is_preformatted(html: &str) -> bool {
    let html = html.to_ascii_lowercase();
    !["<p>", "<p ", "<br", "<li>"].iter().any(|tag| html.contains(tag))
}

/// Markdown for a text that Indico stores as either Markdown or HTML without saying which.
pub fn stored_to_markdown(stored: &str) -> String {
    let stored = stored.strip_prefix(INDENT_GUARD).unwrap_or(stored);
    if ["</p>", "</li>", "</div>"].iter().any(|tag| stored.to_ascii_lowercase().contains(tag)) {
        html_to_markdown(stored)
    } else {
        stored.replace("\r\n", "\n")
    }
}

/// HTML for Markdown, in which HTML is allowed. Line breaks and `$…$` formulas are kept, as in Indico's Markdown.
pub fn markdown_to_html(markdown: &str) -> String {
    use pulldown_cmark::{Event, Options, Parser};
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    let events = Parser::new_ext(markdown, options).map(|event| match event {
        Event::SoftBreak => Event::HardBreak,
        Event::InlineMath(formula) => Event::Text(format!("${formula}$").into()),
        Event::DisplayMath(formula) => Event::Text(format!("$${formula}$$").into()),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn html_keeps_its_subscripts_and_bare_line_breaks() {
        assert_eq!(html_to_markdown("<p>x<sub>2</sub> is <b>big</b></p>"), "x<sub>2</sub> is **big**");
        assert_eq!(html_to_markdown("one\ntwo"), "one  \ntwo");
    }

    #[test]
    fn stored_markdown_is_left_alone() {
        assert_eq!(stored_to_markdown("$p_T < 5$ and *x*<br>y"), "$p_T < 5$ and *x*<br>y");
        assert_eq!(stored_to_markdown("<p>An <i>old</i> one</p>"), "An *old* one");
    }

    #[test]
    fn formulas_survive_markdown() {
        assert_eq!(html_to_markdown(r"<p>$p_T \to b_1$ is <b>big</b></p>"), r"$p_T \to b_1$ is **big**");
        assert_eq!(markdown_to_html("$a_1 * b_2 * c$\n**x**"), "<p>$a_1 * b_2 * c$<br />\n<strong>x</strong></p>");
    }
}
