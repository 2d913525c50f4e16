//! Rich text to and from Markdown, and matching words as people type them.

use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, Handlers};
use htmd::options::{BulletListMarker, NestingDepthLimit, Options};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::{Error, Result};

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

/// Lower case without accents, and with single spaces: `" Müller "` and `"muller"` fold alike.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        for letter in word.nfkd().filter(|letter| !is_combining_mark(*letter)).flat_map(char::to_lowercase) {
            // Unicode does not decompose these.
            match letter {
                'ß' => folded.push_str("ss"),
                'æ' => folded.push_str("ae"),
                'œ' => folded.push_str("oe"),
                'ø' => folded.push('o'),
                'ł' => folded.push('l'),
                'đ' => folded.push('d'),
                'ı' => folded.push('i'),
                other => folded.push(other),
            }
        }
    }
    folded
}

/// The words of a query. All must occur, in any order, case or accents; no words match everything.
#[derive(Debug, Clone, Default)]
pub struct Words(Vec<String>);

impl Words {
    pub fn new(query: Option<&str>) -> Self {
        let query = fold(query.unwrap_or_default());
        let words = query.split([' ', '"', '“', '”']).filter(|word| !word.is_empty());
        Self(words.map(str::to_owned).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn any_in(&self, text: &str) -> bool {
        let text = fold(text);
        self.0.iter().any(|word| text.contains(word))
    }

    pub fn all_in<T: AsRef<str>>(&self, texts: impl IntoIterator<Item = T>) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let texts: Vec<_> = texts.into_iter().map(|text| fold(text.as_ref())).collect();
        self.0.iter().all(|word| texts.iter().any(|text| text.contains(word)))
    }
}

/// The one option that has `wanted` among its names. An exact spelling wins over one in another case or without accents.
pub fn pick<'a, T>(
    options: impl IntoIterator<Item = &'a T>,
    wanted: &str,
    names: impl Fn(&'a T) -> Vec<&'a String>,
) -> Result<&'a T> {
    let options: Vec<_> = options.into_iter().collect();
    let named = |same: &dyn Fn(&str) -> bool| -> Vec<_> {
        options.iter().copied().filter(|option| names(option).iter().any(|name| same(name))).collect()
    };
    let (exact, folded) = (named(&|name| name == wanted.trim()), fold(wanted));
    match if exact.is_empty() { named(&|name| fold(name) == folded) } else { exact }.as_slice() {
        [only] => Ok(only),
        [] => {
            let offered = listed(options.iter().filter_map(|option| Some(format!("{:?}", names(option).first()?))), 40);
            Err(Error::invalid_input(format!("{wanted:?} is not one of the choices, which are: {offered}.")))
        }
        several => {
            Err(Error::invalid_input(format!("{wanted:?} names {} choices; rename one in Indico.", several.len())))
        }
    }
}

/// At most `limit` characters, with an ellipsis where it was cut.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit).and_then(|(end, _)| text.get(..end)) {
        Some(start) => format!("{start}…"),
        None => text.to_owned(),
    }
}

/// Items for a message, separated by commas; past `limit` they are only counted.
pub fn listed<T: std::fmt::Display>(items: impl IntoIterator<Item = T>, limit: usize) -> String {
    let mut items = items.into_iter();
    let named: Vec<_> = items.by_ref().take(limit).map(|item| item.to_string()).collect();
    match items.count() {
        0 if named.is_empty() => "none".to_owned(),
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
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

    #[test]
    fn words_ignore_case_accents_order_and_quotes() {
        let words = Words::new(Some("\"tracking\" MULLER"));
        assert!(words.all_in(["Fast Tracking", "Anna Müller"]));
        assert!(!words.all_in(["Fast Tracking", "Anna Miller"]));
    }
}
