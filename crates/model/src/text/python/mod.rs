//! How Indico renders its Markdown: Python-Markdown with fenced code, `~~`, `==` and line breaks, and formulas set
//! aside. We read by this model, and hold all that we write to it. The live tests compare it with Indico.

mod blocks;
mod emphasis;
mod inline;
mod lists;
mod raw;

use std::collections::HashMap;

use super::document::Document;
use super::html::sanitiser::{Allowed, sanitise};
use super::html::{self, escape, tokens};
use super::slices::{after, before};

/// Indico's own stand-in for a formula. It answers 500 for a text that has one.
pub(super) const FORMULA: char = '\u{e000}';
/// What a backslash escapes. Before anything else it is itself.
pub(super) const ESCAPABLE: &str = "\\`*_{}[]()>#+-.!";
/// Around the number of finished HTML that later steps must not touch.
const STASHED: (char, char) = ('\u{2}', '\u{3}');
/// Lists, quotes and emphasis that nest deeper are text.
const DEEPEST: usize = 40;

pub(super) fn read(source: &str, has_tables: bool) -> Document {
    let (parts, mut formulas) = (split_formulas(source), Vec::new());
    let mut text = String::new();
    for (plain, formula) in parts {
        text.extend(plain.chars().filter(|c| ![FORMULA, STASHED.0, STASHED.1].contains(c)));
        text.extend(formula.map(|_| FORMULA));
        formulas.extend(formula);
    }
    let mut renderer = Renderer { has_tables, fuel: 1_000_000 + 100 * text.len(), ..Renderer::default() };
    let text = renderer.stash_fences(&normalise(&text));
    let text = renderer.stash_html_blocks(&text);
    let mut root = blocks::Element::default();
    renderer.parse_chunk(&mut root, &text, blocks::State::Top);
    let mut html = String::new();
    let stashed = renderer.render_content(&root);
    renderer.unstash(&stashed, &mut html);
    let (clean, mut formulas) = (sanitise(&html, Allowed::InMarkdown), formulas.into_iter());
    let restored = clean.split(FORMULA).map(|part| [part, &escape(formulas.next().unwrap_or_default())].concat());
    html::read(&restored.collect::<String>(), false)
}

/// Pairs of text and the formula after it. To Indico, anything between two dollar signs is one, across paragraphs too.
fn split_formulas(mut source: &str) -> Vec<(&str, Option<&str>)> {
    let (mut parts, mut from) = (Vec::new(), 0);
    while let Some(start) = after(source, from).find('$').map(|place| from + place) {
        from = match after(source, start + 1).find('$') {
            None => break,
            Some(0) => start + 1,
            Some(length) => {
                parts.push((before(source, start), source.get(start..start + length + 2)));
                source = after(source, start + length + 2);
                0
            }
        };
    }
    parts.push((source, None));
    parts
}

/// Indico 3.3.6 puts formulas into the page as they are, so there they must hold nothing that reads as HTML.
pub(super) fn has_safe_formulas(source: &str) -> bool {
    split_formulas(source).into_iter().filter_map(|(_, formula)| formula).all(|formula| {
        formula.match_indices(['<', '&']).all(|(place, sign)| match sign {
            "<" => !after(formula, place + 1).starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c)),
            _ => tokens::reference(after(formula, place)).is_none(),
        })
    })
}

/// Unix line ends, tabs as spaces, and nothing on blank lines.
fn normalise(text: &str) -> String {
    let mut normal = String::with_capacity(text.len() + 2);
    for line in text.replace("\r\n", "\n").split(['\n', '\r']) {
        let mut column = 0;
        for letter in line.chars() {
            let width = if letter == '\t' { 4 - column % 4 } else { 1 };
            normal.extend(std::iter::repeat_n(if letter == '\t' { ' ' } else { letter }, width));
            column += width;
        }
        if line.trim_matches([' ', '\t']).is_empty() {
            normal.truncate(normal.len() - column);
        }
        normal.push('\n');
    }
    normal + "\n"
}

#[derive(Default)]
struct Renderer {
    has_tables: bool,
    stash: Vec<Stashed>,
    /// Addresses and titles by their label in lower case.
    references: HashMap<String, (String, String)>,
    /// How many more bytes may be searched. Python-Markdown takes quadratic time over some texts; we give up instead.
    fuel: usize,
    depth: usize,
}

struct Stashed {
    html: String,
    is_block: bool,
}

impl Renderer {
    fn stash(&mut self, html: String, is_block: bool) -> String {
        self.stash.push(Stashed { html, is_block });
        format!("{}{}{}", STASHED.0, self.stash.len() - 1, STASHED.1)
    }

    fn stashed(&self, number: &str) -> Option<&Stashed> {
        self.stash.get(number.parse::<usize>().ok()?)
    }

    fn is_stashed_block(&self, text: &str) -> bool {
        let number = text.strip_prefix(STASHED.0).and_then(|rest| rest.strip_suffix(STASHED.1));
        number.and_then(|number| self.stashed(number)).is_some_and(|stashed| stashed.is_block)
    }

    fn unstash(&self, text: &str, html: &mut String) {
        let mut open = vec![text];
        while let Some(text) = open.pop() {
            let (plain, rest) = text.split_once(STASHED.0).unwrap_or((text, ""));
            html.push_str(plain);
            if let Some((number, rest)) = rest.split_once(STASHED.1) {
                open.push(rest);
                open.extend(self.stashed(number).map(|stashed| stashed.html.as_str()));
            }
        }
    }

    /// Takes `bytes` from the fuel, and tells whether there is any left.
    fn spend(&mut self, bytes: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(bytes);
        self.fuel > 0
    }

    /// The first `needle` at or after `from` whose place passes `fits`.
    fn find(&mut self, text: &str, from: usize, needle: &str, fits: impl Fn(usize) -> bool) -> Option<usize> {
        if self.fuel == 0 {
            return None;
        }
        let starts_here =
            |place: &usize| text.as_bytes().get(*place..).is_some_and(|rest| rest.starts_with(needle.as_bytes()));
        let found = (from..text.len()).filter(starts_here).find(|place| fits(*place));
        self.spend(found.unwrap_or(text.len()).saturating_sub(from));
        found
    }
}
