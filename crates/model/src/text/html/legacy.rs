//! HTML for a field that holds Indico's Markdown, which passes block-level HTML through untouched. Bare text goes into
//! paragraphs, and tags that would show as text give way to their nearest relatives.

use scraper::{ElementRef, Html, Node};

use super::sanitiser::{Allowed, markdown_keeps_attribute};
use super::{DEEPEST, attribute, escape, is_among, styling};
use crate::text::document::{Losses, Mark, Style};
use crate::text::python::FORMULA;

const BLOCKS: &str = "p ul ol li dl table pre blockquote figure hr h1 h2 h3 h4 h5 h6";
/// Containers that Indico's Markdown would show as text.
const WRAPPERS: &str = "div center address fieldset legend";

/// The source for sanitised `html`, and what it no longer has.
pub(in crate::text) fn convert(html: &str, keeps_lines: bool) -> (String, Losses) {
    let mut writer = Writer { keeps_lines, ..Writer::default() };
    writer.top_level(Html::parse_fragment(html.trim_ascii()).root_element(), &Style::default(), 0);
    writer.end_paragraph();
    (writer.blocks.join("\n"), writer.losses)
}

#[derive(Default)]
struct Writer {
    blocks: Vec<String>,
    pending: String,
    losses: Losses,
    keeps_lines: bool,
}

impl Writer {
    fn top_level(&mut self, parent: ElementRef, style: &Style, depth: usize) {
        for node in parent.children() {
            let Some(element) = ElementRef::wrap(node) else {
                self.text(node.value(), style);
                continue;
            };
            let name = element.value().name();
            let is_wrapper = is_among(name, WRAPPERS);

            if is_among(name, BLOCKS) || is_among(name, "dir menu") {
                self.end_paragraph();
                self.element(element, style, depth);
                self.blocks.push(std::mem::take(&mut self.pending));
            } else if depth < DEEPEST && (is_wrapper || holds_blocks(element)) {
                let Some(style) = self.enter(element, None, style) else { continue };
                self.losses.extend(element.attr("href").map(|_| "links around whole paragraphs"));
                if is_wrapper {
                    self.end_paragraph();
                }
                self.top_level(element, &style, depth + 1);
                if is_wrapper {
                    self.end_paragraph();
                }
            } else {
                self.element(element, style, depth);
            }
        }
    }

    fn end_paragraph(&mut self) {
        let text = std::mem::take(&mut self.pending);
        if !text.replace("<br>", "").trim_ascii().is_empty() {
            self.blocks.push(format!("<p>{text}</p>"));
        }
    }

    /// `style` has the marks that no tag around the text gives it.
    fn text(&mut self, node: &Node, style: &Style) {
        let Node::Text(text) = node else { return };
        let marks =
            [Mark::Struck, Mark::Bold, Mark::Italic, Mark::Subscript, Mark::Superscript, Mark::Highlighted, Mark::Code];
        let is_blank = text.trim_ascii().is_empty();
        let tags = marks.into_iter().filter(|mark| style.has(*mark) && !is_blank).map(Mark::tag);
        let mut text = keep_from_markdown(&escape(text));
        if self.keeps_lines {
            text = text.replace('\n', "<br>");
        }
        self.pending.push_str(&tags.fold(text, |text, tag| format!("<{tag}>{text}</{tag}>")));
    }

    /// Notes what is lost where `element` becomes `tag`. Gives the marks that its text then needs, unless it is hidden.
    fn enter(&mut self, element: ElementRef, tag: Option<&str>, outer: &Style) -> Option<Style> {
        let (element, mut style) = (element.value(), outer.clone());
        if styling::is_hidden(element) {
            self.losses.insert("hidden text");
            return None;
        }
        if element.name() != "img" || ["align", "border", "class"].iter().any(|name| element.attr(name).is_some()) {
            styling::note_losses(element, &mut self.losses);
        }
        if styling::alignment(element) != Default::default() {
            self.losses.insert("alignment");
        }
        if element.attr("start").is_some_and(|start| start.trim() != "1") {
            self.losses.insert("list numbers");
        }
        if tag.is_none() {
            self.losses.extend(styling::loss_of_tag(element.name()));
            styling::mark_of_tag(element.name()).into_iter().for_each(|mark| style.set(mark, true));
        }
        styling::add_styled_marks(element, &mut style);
        Some(style)
    }

    fn element(&mut self, element: ElementRef, outer: &Style, depth: usize) {
        let name = element.value().name();
        if depth >= DEEPEST {
            self.losses.insert("deep nesting");
            return self.pending.extend(element.text().map(|text| keep_from_markdown(&escape(text)) + " "));
        }
        let tag = match name {
            "tfoot" => Some("tbody"),
            "dir" | "menu" => Some("ul"),
            // A browser lifts a paragraph out of a table, to where the caption was.
            "caption" => Some("p"),
            _ => Allowed::InMarkdown.has_tag(name).then_some(name),
        };
        let Some(style) = &self.enter(element, tag, outer) else { return };
        let tag = tag.or(is_among(name, WRAPPERS).then_some("p"));
        if let Some(tag) = tag {
            self.pending.push_str(&format!("<{tag}{}>", keep_from_markdown(&attributes(element, tag))));
        }
        let parent = element.parent().and_then(ElementRef::wrap);
        if let Some(is_ticked) = styling::tick(element.value(), parent.map(|parent| parent.value())) {
            self.losses.insert("tick boxes");
            self.pending.push_str(if is_ticked { "[x] " } else { "[ ] " });
        }
        let keeps_lines = self.keeps_lines;
        self.keeps_lines = keeps_lines && !is_among(name, "pre");
        for node in element.children() {
            match ElementRef::wrap(node) {
                Some(child) => self.element(child, style, depth + 1),
                None if is_among(name, "table thead tbody tfoot tr") => {}
                None => self.text(node.value(), style),
            }
        }
        self.keeps_lines = keeps_lines;
        if let Some(tag) = tag.filter(|tag| !is_among(tag, "br hr img")) {
            self.pending.push_str(&format!("</{tag}>"));
        }
    }
}

fn holds_blocks(element: ElementRef) -> bool {
    let mut inner = element.descendent_elements().map(|inner| inner.value().name());
    inner.any(|name| is_among(name, BLOCKS) || is_among(name, WRAPPERS))
}

fn attributes(element: ElementRef, tag: &str) -> String {
    let element = element.value();
    let kept = element.attrs().filter(|(name, _)| *name != "style" && markdown_keeps_attribute(tag, name));
    let mut attributes: String = kept.map(|(name, value)| attribute(name, value)).collect();
    if tag == "img" {
        let size = |side| Some(format!("{side}:{}px;", element.attr(side)?.trim().parse::<u32>().ok()?));
        let sizes: String = ["width", "height"].into_iter().filter_map(size).collect();
        attributes += &attribute("style", &(sizes + element.attr("style").unwrap_or_default()));
    }
    attributes
}

/// Even inside HTML, Indico's Markdown acts on formulas, fences and tabs.
fn keep_from_markdown(html: &str) -> String {
    let html = html.replace('$', "&#36;").replace("```", "&#96;``").replace("~~~", "&#126;~~").replace('\t', "&#9;");
    html.replace(FORMULA, "&#57344;")
}
