//! Keeps the looks of an old HTML description.
//!
//! Any save of a talk's form stores its description as Markdown, and the form offers a lossy conversion. Markdown
//! passes block-level HTML through untouched, so we send the original with its bare text put into paragraphs.

use scraper::{ElementRef, Html, Node};

use crate::text::is_preformatted;

const BLOCKS: &[&str] =
    &["p", "ul", "ol", "dl", "table", "pre", "blockquote", "figure", "hr", "h1", "h2", "h3", "h4", "h5", "h6"];
const INNER: &[&str] = &[
    "a", "abbr", "acronym", "b", "br", "code", "dd", "del", "dt", "em", "i", "img", "li", "mark", "small", "strong",
    "sub", "sup", "tbody", "td", "th", "thead", "tr",
];
/// Containers that Indico's Markdown would show as text. Their contents become paragraphs.
const WRAPPERS: &[&str] = &["div", "center", "address", "fieldset"];
const KEPT_ATTRIBUTES: &[&str] = &["href", "title", "src", "alt"];
const STYLING: &[&str] = &["style", "color", "face", "size", "align", "bgcolor", "colspan", "rowspan"];

pub struct MarkdownSource {
    pub text: String,
    /// Whether it had colours, fonts or the like, which Indico's Markdown cannot hold.
    pub loses_styling: bool,
    /// What it had that Indico's Markdown cannot hold: `colours`, `merged cells`.
    pub losses: Vec<&'static str>,
}

pub fn as_markdown_source(html: &str) -> MarkdownSource {
    let html = if is_preformatted(html) {
        html.trim_end().replace("\r\n", "\n").replace('\n', "<br>")
    } else {
        html.to_owned()
    };
    let mut writer = Writer::default();
    writer.top_level(Html::parse_fragment(&html).root_element(), 0);
    let losses = if writer.loses_styling { vec!["styling"] } else { Vec::new() };
    MarkdownSource { text: writer.blocks.join("\n"), loses_styling: writer.loses_styling, losses }
}

/// Deeper markup is flattened to its text, so that no description can exhaust the stack.
const DEEPEST: usize = 100;

#[derive(Default)]
struct Writer {
    blocks: Vec<String>,
    pending: String,
    loses_styling: bool,
}

impl Writer {
    fn top_level(&mut self, parent: ElementRef, depth: usize) {
        for node in parent.children() {
            match (node.value(), ElementRef::wrap(node)) {
                (Node::Text(text), _) => self.pending.push_str(&escape(text)),
                (_, Some(element)) if WRAPPERS.contains(&element.value().name()) && depth < DEEPEST => {
                    self.end_paragraph();
                    self.note_styling(element);
                    self.top_level(element, depth + 1);
                }
                (_, Some(element)) if BLOCKS.contains(&element.value().name()) => {
                    self.end_paragraph();
                    self.element(element, depth);
                    self.blocks.push(std::mem::take(&mut self.pending));
                }
                (_, Some(element)) => self.element(element, depth),
                _ => {}
            }
        }
        self.end_paragraph();
    }

    fn end_paragraph(&mut self) {
        let text = std::mem::take(&mut self.pending);
        if !text.trim().is_empty() {
            self.blocks.push(format!("<p>{text}</p>"));
        }
    }

    fn element(&mut self, element: ElementRef, depth: usize) {
        let name = element.value().name();
        if depth >= DEEPEST {
            return self.pending.extend(element.text().map(escape));
        }
        self.note_styling(element);
        let tag = match name {
            "s" | "strike" => Some("del"),
            "tt" | "kbd" | "samp" => Some("code"),
            "var" | "cite" | "dfn" => Some("i"),
            _ => (BLOCKS.contains(&name) || INNER.contains(&name)).then_some(name),
        };
        if let Some(tag) = tag {
            let kept = element.value().attrs().filter(|(name, _)| KEPT_ATTRIBUTES.contains(name));
            let attributes: String =
                kept.map(|(name, value)| format!(" {name}=\"{}\"", escape(value).replace('"', "&quot;"))).collect();
            self.pending.push_str(&format!("<{tag}{attributes}>"));
        }
        for node in element.children() {
            match (node.value(), ElementRef::wrap(node)) {
                (Node::Text(text), _) => self.pending.push_str(&escape(text)),
                (_, Some(child)) => self.element(child, depth + 1),
                _ => {}
            }
        }
        match tag {
            Some("br" | "hr" | "img") => {}
            Some(tag) => self.pending.push_str(&format!("</{tag}>")),
            None if WRAPPERS.contains(&name) => self.pending.push_str("<br>"),
            None => {}
        }
    }

    fn note_styling(&mut self, element: ElementRef) {
        let element = element.value();
        self.loses_styling |= ["u", "ins", "big", "center"].contains(&element.name())
            || element.attrs().any(|(name, _)| STYLING.contains(&name));
    }
}

/// Indico escapes `$…$` once more before it renders Markdown, so dollar signs go as references too.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('$', "&#36;")
}

#[cfg(test)]
mod tests {
    use super::as_markdown_source;

    #[test]
    fn bare_text_goes_into_paragraphs_and_blocks_stay() {
        let source = as_markdown_source("x<sub>2</sub> *is* <div>big</div><ul><li>$a &lt; b$</li></ul>");
        assert_eq!(source.text, "<p>x<sub>2</sub> *is* </p>\n<p>big</p>\n<ul><li>&#36;a &lt; b&#36;</li></ul>");
        assert!(!source.loses_styling);
    }

    #[test]
    fn preformatted_text_keeps_its_lines() {
        assert_eq!(as_markdown_source("one\r\ntwo").text, "<p>one<br>two</p>");
    }

    #[test]
    fn colours_are_reported_as_lost() {
        let source = as_markdown_source("<p><font color=red>hot</font></p>");
        assert_eq!((source.text.as_str(), source.loses_styling), ("<p>hot</p>", true));
    }
}
