//! Web pages, and slides made with reveal.js.

use scraper::{ElementRef, Html, Node};

use crate::pages::RawPage;
use crate::plain;
use crate::scripts::{Level, Writer, fraction};

/// Deeper markup is flattened to its text, so that no file can exhaust the stack.
const DEEPEST: usize = 200;
const UNSEEN: &str = "head script style template noscript iframe annotation annotation-xml metadata defs";
/// KaTeX's second copy of a formula, which does not tell an exponent, and the ¶ after a heading.
const UNSEEN_CLASSES: &str = "katex-html anchor-link headerlink";
/// Any other element sets its content apart.
const INLINE: &str = "a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q s samp small \
    span strike strong time tspan tt u var wbr math semantics mrow mstyle mpadded mi mn mo mtext";

/// `None` if the text is no web page.
pub(crate) fn pages(source: &str) -> Option<Vec<RawPage>> {
    if !is_html(source) {
        return None;
    }
    let document = Html::parse_document(source);
    let root = document.root_element();
    let is_deck = |element: &ElementRef| has_class(*element, "slides") && element.child_elements().any(is_section);
    let Some(deck) = root.descendent_elements().find(is_deck) else {
        return Some(plain::pages(&Reader::default().content(root)));
    };
    let mut reader = Reader { slides: Some(Vec::new()), ..Reader::default() };
    let after_the_last = reader.content(deck);
    let mut slides = reader.slides?;
    slides.extend((!after_the_last.trim().is_empty()).then(|| after_the_last.into()));
    Some(slides)
}

pub(crate) fn text(source: &str) -> String {
    Reader::default().content(Html::parse_fragment(source).root_element())
}

/// Markdown often opens with a tag too, so only those count that open a whole page.
fn is_html(source: &str) -> bool {
    let mut rest = source.trim_start();
    while let Some((_, end)) = [("<!--", "-->"), ("<?xml", "?>")].iter().find(|(start, _)| rest.starts_with(start)) {
        rest = rest.split_once(end).unwrap_or_default().1.trim_start();
    }
    let opens_with = |tag: &&str| rest.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag));
    ["<!doctype html", "<html", "<head>", "<body", "<meta "].iter().any(opens_with)
}

fn is_section(element: ElementRef) -> bool {
    element.value().name() == "section"
}

fn has_class(element: ElementRef, name: &str) -> bool {
    element.value().classes().any(|class| class == name)
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

fn level_of(element: ElementRef) -> Level {
    let style = element.attr("style").unwrap_or_default().replace(' ', "");
    match element.value().name() {
        name if name == "sup" || style.contains("vertical-align:super") => Level::Raised,
        name if name == "sub" || style.contains("vertical-align:sub") => Level::Lowered,
        _ => Level::Base,
    }
}

#[derive(Default)]
struct Reader {
    /// Those so far, if this is a deck.
    slides: Option<Vec<RawPage>>,
    notes: String,
    keeps_spacing: bool,
    depth: usize,
}

impl Reader {
    fn content(&mut self, parent: ElementRef) -> String {
        let mut writer = Writer::default();
        self.children(parent, &mut writer);
        writer.finish()
    }

    fn children(&mut self, parent: ElementRef, writer: &mut Writer) {
        if self.depth >= DEEPEST {
            return parent.text().for_each(|text| writer.push(Level::Base, &format!("{text} ")));
        }
        self.depth += 1;
        for node in parent.children() {
            match (node.value(), ElementRef::wrap(node)) {
                (Node::Text(text), _) if self.keeps_spacing => writer.push(Level::Base, text),
                (Node::Text(text), _) => {
                    for (place, word) in text.split(|letter: char| letter.is_ascii_whitespace()).enumerate() {
                        if place > 0 {
                            writer.separate(' ');
                        }
                        writer.push(Level::Base, word);
                    }
                }
                (_, Some(element)) => self.element(element, writer),
                _ => {}
            }
        }
        self.depth -= 1;
    }

    fn element(&mut self, element: ElementRef, writer: &mut Writer) {
        let (name, level) = (element.value().name(), level_of(element));
        // Slides in Markdown, and formulas, wait in a script element for the program that sets them.
        let is_source = |kind: &str| kind == "text/template" || kind.starts_with("math/tex");
        match name {
            "script" if element.attr("type").is_some_and(is_source) => self.preformatted(element, writer),
            _ if is_among(name, UNSEEN) || element.value().classes().any(|class| is_among(class, UNSEEN_CLASSES)) => {}
            _ if level != Level::Base => writer.push(level, &self.content(element)),
            "aside" | "div" if self.slides.is_some() && has_class(element, "notes") => {
                let notes = self.content(element);
                self.notes.extend([&notes, "\n"]);
            }
            // A section of sections is a column of slides.
            "section" if self.slides.is_some() && !element.child_elements().any(is_section) => {
                self.children(element, writer);
                let (text, notes) = (std::mem::take(writer).finish(), std::mem::take(&mut self.notes));
                self.slides.get_or_insert_default().push(RawPage { notes, ..text.into() });
            }
            "pre" | "textarea" => self.preformatted(element, writer),
            "td" | "th" => writer.push(Level::Base, &(self.content(element).trim().replace('\n', " ") + "\t")),
            "tr" => {
                writer.separate('\n');
                self.children(element, writer);
                writer.end_with('\n', '\t');
            }
            "msup" | "msub" | "msubsup" | "mfrac" | "msqrt" => self.formula(element, writer),
            "img" => writer.separate(' '),
            _ if is_among(name, INLINE) => self.children(element, writer),
            _ => {
                writer.separate('\n');
                self.children(element, writer);
                writer.separate('\n');
            }
        }
    }

    fn preformatted(&mut self, element: ElementRef, writer: &mut Writer) {
        let outer = std::mem::replace(&mut self.keeps_spacing, true);
        writer.separate('\n');
        self.children(element, writer);
        writer.separate('\n');
        self.keeps_spacing = outer;
    }

    fn formula(&mut self, element: ElementRef, writer: &mut Writer) {
        if self.depth >= DEEPEST {
            return self.children(element, writer);
        }
        self.depth += 1;
        let term = |term| {
            let mut writer = Writer::default();
            self.element(term, &mut writer);
            writer.finish().trim().to_owned()
        };
        let terms: Vec<_> = element.child_elements().map(term).collect();
        self.depth -= 1;
        let levels = match (element.value().name(), terms.as_slice()) {
            ("mfrac", [above, below]) => return writer.push(Level::Base, &fraction(above, below)),
            ("msqrt", _) => return writer.push(Level::Base, &format!("√({})", terms.concat())),
            ("msup", _) => [Level::Base, Level::Raised, Level::Lowered],
            _ => [Level::Base, Level::Lowered, Level::Raised],
        };
        levels.into_iter().zip(&terms).for_each(|(level, term)| writer.push(level, term));
    }
}
