//! Sanitised HTML to a [`Document`].

use std::rc::Rc;

use scraper::{ElementRef, Html, Node};

use super::{DEEPEST, grid, is_among, styling};
use crate::text::document::{Aside, Block, Content, Document, Inline, Line, Link, List, Losses, PASTED_PICTURE, Style};

/// Elements that only set their content on lines of its own. Parts of tables are here for when they stray.
const CONTAINERS: &str = "p div li center address fieldset legend figure dl dt dd caption tr td th";

const LISTS: &str = "ul ol dir menu";

pub(in crate::text) fn read(html: &str, keeps_lines: bool) -> Document {
    let mut reader = Reader { losses: Losses::new(), keeps_lines, depth: 0 };
    let mut blocks = reader.blocks_in(Html::parse_fragment(html).root_element(), &Style::default());
    let spacer = Block::spacer();
    while blocks.pop_if(|last| *last == spacer).is_some() {}
    blocks.drain(..blocks.iter().take_while(|block| **block == spacer).count());
    Document { blocks, losses: reader.losses }
}

pub(super) struct Reader {
    pub losses: Losses,
    keeps_lines: bool,
    depth: usize,
}

/// The blocks so far, and the paragraph that is still open.
#[derive(Default)]
struct Flow {
    blocks: Vec<Block>,
    line: Line,
    /// A box that waits for the text beside it.
    tick: Option<bool>,
}

impl Flow {
    fn open_line(&mut self) -> &mut Line {
        if let Some(is_ticked) = self.tick.take() {
            self.line.plain(if is_ticked { "[x] " } else { "[ ] " });
        }
        &mut self.line
    }

    fn end_paragraph(&mut self) {
        let line = std::mem::take(&mut self.line);
        if line.is_spacer() {
            self.blocks.push(Block::spacer());
        } else if !line.is_blank() {
            self.blocks.push(Block::Paragraph(line.finish()));
        }
    }

    fn add(&mut self, blocks: impl IntoIterator<Item = Block>) {
        self.end_paragraph();
        self.blocks.extend(blocks);
    }

    /// An item outside any list has a bullet all the same.
    fn add_stray_item(&mut self, item: Vec<Block>) {
        self.end_paragraph();
        match self.blocks.last_mut() {
            Some(Block::List(List { start: None, items, .. })) => items.push(item),
            _ => self.blocks.push(Block::List(List { start: None, is_loose: Aside(false), items: vec![item] })),
        }
    }

    fn finish(mut self) -> Vec<Block> {
        self.open_line();
        self.end_paragraph();
        self.blocks
    }
}

impl Reader {
    pub fn blocks_in(&mut self, parent: ElementRef, style: &Style) -> Vec<Block> {
        let mut flow = Flow::default();
        self.children(parent, style, &mut flow);
        flow.finish()
    }

    /// The style of an element's content, or `None` if it is hidden.
    pub fn enter(&mut self, element: ElementRef, outer: &Style) -> Option<Style> {
        let element = element.value();
        if styling::is_hidden(element) {
            self.losses.insert("hidden text");
            return None;
        }
        self.losses.extend(styling::loss_of_tag(element.name()));
        styling::note_losses(element, &mut self.losses);
        let mut style = outer.clone();
        if let Some(mark) = styling::mark_of_tag(element.name()) {
            style.set(mark, true);
        }
        styling::add_styled_marks(element, &mut style);
        if let Some(address) = element.attr("href").filter(|_| element.name() == "a") {
            style.link = Some(Rc::new(self.link(address, element.attr("title"))));
        }
        Some(style)
    }

    fn link(&mut self, address: &str, title: Option<&str>) -> Link {
        let mut address = address.trim().replace(['\n', '\t'], "");
        if address.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            self.losses.insert("pasted pictures");
            address = PASTED_PICTURE.to_owned();
        }
        Link { address, title: one_line(title) }
    }

    fn children(&mut self, parent: ElementRef, style: &Style, flow: &mut Flow) {
        if self.depth >= DEEPEST {
            self.losses.insert("deep nesting");
            return parent.text().for_each(|text| flow.open_line().text(&format!("{text} "), style));
        }
        self.depth += 1;
        for node in parent.children() {
            match (node.value(), ElementRef::wrap(node)) {
                (Node::Text(text), _) => self.text(text, style, flow),
                (_, Some(element)) => self.element(element, style, flow),
                _ => {}
            }
        }
        self.depth -= 1;
    }

    fn text(&mut self, text: &str, style: &Style, flow: &mut Flow) {
        if flow.line.is_blank() && text.trim_ascii().is_empty() {
            return;
        }
        if !self.keeps_lines {
            return flow.open_line().text(text, style);
        }
        if text.contains("  ") || text.contains('\t') {
            self.losses.insert("indents and spacing");
        }
        for (place, line) in text.split('\n').enumerate() {
            if place > 0 && !flow.line.is_blank() {
                flow.line.line_break(style);
            }
            flow.open_line().text(line, style);
        }
    }

    fn element(&mut self, element: ElementRef, outer: &Style, flow: &mut Flow) {
        let Some(style) = &self.enter(element, outer) else { return };
        let (name, parent) = (element.value().name(), element.parent().and_then(ElementRef::wrap));
        if let Some(is_ticked) = styling::tick(element.value(), parent.map(|parent| parent.value())) {
            self.losses.insert("tick boxes");
            flow.open_line();
            flow.tick = Some(is_ticked);
        }
        match name {
            "br" => flow.open_line().line_break(style),
            "hr" => flow.add([Block::Rule]),
            "img" => {
                let attribute = |name| element.value().attr(name);
                let link = self.link(attribute("src").unwrap_or_default(), attribute("title"));
                let content = Content::Picture { link, alt: one_line(attribute("alt")) };
                flow.open_line().push(Inline { content, style: style.clone() });
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                let level = name.trim_start_matches('h').parse().unwrap_or(1);
                let inlines = grid::flatten(self.blocks_in(element, style), &mut self.losses);
                flow.add((!inlines.is_empty()).then_some(Block::Heading(level, inlines)));
            }
            "pre" => {
                self.losses.extend((*style != Style::default()).then_some("formatting inside code"));
                flow.add(self.code(element));
            }
            "blockquote" => {
                let blocks = self.blocks_in(element, style);
                flow.add((!blocks.is_empty()).then_some(Block::Quote(blocks)));
            }
            _ if is_among(name, LISTS) => flow.add(self.list(element, style)),
            "li" if !parent.is_some_and(|parent| is_among(parent.value().name(), LISTS)) => {
                let item = self.blocks_in(element, style);
                flow.add_stray_item(item);
            }
            "table" => flow.add(grid::read(self, element, style)),
            _ if is_among(name, CONTAINERS) => {
                flow.end_paragraph();
                self.children(element, style, flow);
                flow.end_paragraph();
            }
            _ => self.children(element, style, flow),
        }
    }

    fn code(&mut self, pre: ElementRef) -> Option<Block> {
        let (mut text, mut language) = (String::new(), None);
        for node in pre.descendants() {
            match node.value() {
                Node::Text(part) => text.push_str(part),
                Node::Element(element) if element.name() == "br" => text.push('\n'),
                Node::Element(element) if is_among(element.name(), "pre code") => {
                    language = language.or(element.classes().find_map(|class| class.strip_prefix("language-")));
                }
                Node::Element(_) => self.losses.extend(["formatting inside code"]),
                _ => {}
            }
        }
        let language = language.filter(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || "+-#".contains(c)));
        let language = Aside(language.unwrap_or_default().to_owned());
        let text = text.lines().map(str::trim_ascii_end).collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned();
        (!text.is_empty()).then_some(Block::Code { language, text })
    }

    fn list(&mut self, list: ElementRef, style: &Style) -> Option<Block> {
        let (mut items, mut is_loose) = (Vec::<Vec<Block>>::new(), false);
        self.depth += 1;
        for node in list.children() {
            let (mut flow, child) = (Flow::default(), ElementRef::wrap(node));
            match (node.value(), child) {
                (Node::Text(text), _) => self.text(text, style, &mut flow),
                (_, Some(child)) if self.depth < DEEPEST => self.element(child, style, &mut flow),
                (_, Some(child)) => self.children(child, style, &mut flow),
                _ => {}
            }
            let mut blocks = flow.finish();
            let item = child.filter(|child| child.value().name() == "li" && !styling::is_hidden(child.value()));
            is_loose |= item.is_some_and(|item| item.child_elements().any(|inner| inner.value().name() == "p"));
            if let (Some(wrapper), None, [Block::List(inner)]) = (child, item, blocks.as_mut_slice())
                && wraps_items(wrapper)
            {
                items.append(&mut inner.items);
                continue;
            }
            // Editors put a sublist beside its item as often as inside it.
            match items.last_mut() {
                Some(last) if item.is_none() => last.append(&mut blocks),
                _ if item.is_some() || !blocks.is_empty() => items.push(blocks),
                _ => {}
            }
        }
        self.depth -= 1;
        let start = list.value().attr("start").and_then(|start| start.trim().parse::<u32>().ok()).unwrap_or(1);
        let start = (list.value().name() == "ol").then_some(start as usize);
        (!items.is_empty()).then_some(Block::List(List { start, is_loose: Aside(is_loose), items }))
    }
}

/// Whether it stands between a list and its own items, as in `<ul><font><li>`.
fn wraps_items(element: ElementRef) -> bool {
    let mut names = element.descendent_elements().map(|inner| inner.value().name());
    names.find(|name| *name == "li" || is_among(name, LISTS)) == Some("li")
}

fn one_line(text: Option<&str>) -> String {
    text.unwrap_or_default().split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
