//! Blocks. Python-Markdown cuts a text at its blank lines, and offers each piece to one kind of block after another.

use super::{DEEPEST, Renderer};
use crate::text::html::escape;
use crate::text::slices::{after, before, ends_in_escape, span};

pub(super) const INDENT: &str = "    ";

#[derive(Default)]
pub(super) struct Element {
    /// Empty for bare text among an item's blocks.
    pub tag: &'static str,
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    pub fn add(&mut self, tag: &'static str, text: &str) {
        self.children.push(Self { tag, text: text.to_owned(), children: Vec::new() });
    }

    pub fn last_if(&mut self, tags: &[&str]) -> Option<&mut Self> {
        self.children.last_mut().filter(|last| tags.contains(&last.tag))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Top,
    List,
    LooseList,
    Unindented,
}

impl Renderer {
    pub(super) fn parse_chunk(&mut self, parent: &mut Element, text: &str, state: State) {
        for block in text.split("\n\n") {
            self.parse_block(parent, block, state);
        }
    }

    pub(super) fn parse_block(&mut self, parent: &mut Element, block: &str, state: State) {
        self.depth += 1;
        let mut rest = Some(block.to_owned());
        while let Some(block) = rest {
            rest = self.parse_start(parent, &block, state).filter(|rest| !rest.is_empty());
        }
        self.depth -= 1;
    }

    /// Gives what is left of the block.
    fn parse_start(&mut self, parent: &mut Element, block: &str, state: State) -> Option<String> {
        if self.depth > DEEPEST || !self.spend(block.len()) {
            parent.add("p", block);
            return None;
        }
        if block.is_empty() || block.starts_with('\n') {
            if let Some(code) = parent.last_if(&["pre"]) {
                code.text += if block.is_empty() { "\n\n" } else { "\n" };
            }
            return Some(after(block, 1).to_owned());
        }
        if block.starts_with(INDENT) {
            if state != State::Unindented && (parent.tag == "li" || parent.last_if(&["ul", "ol"]).is_some()) {
                self.continue_item(parent, block, state);
                return None;
            }
            return Some(code(parent, block));
        }
        if self.has_tables && table(parent, block).is_some() {
            return None;
        }
        if let Some((above, line, below)) = split_at_line(block, |line| line.starts_with('#') && !ends_in_escape(line))
        {
            self.parse_above(parent, above, state);
            let level = span(line, |c| c == '#').0.len().min(6);
            let text = after(line, level);
            let bare = text.trim_end_matches('#');
            let text = if ends_in_escape(bare) { before(text, bare.len() + 1) } else { bare };
            parent.add(["h1", "h2", "h3", "h4", "h5", "h6"].get(level - 1)?, text.trim());
            return Some(if state == State::LooseList { unindent(below, 1) } else { below.to_owned() });
        }
        let mut lines = block.splitn(3, '\n');
        let (first, second) = (lines.next()?, lines.next().unwrap_or_default().trim_end_matches(' '));
        if let Some(sign) = ['=', '-'].into_iter().find(|sign| !second.is_empty() && second.chars().all(|c| c == *sign))
        {
            parent.add(if sign == '=' { "h1" } else { "h2" }, first.trim());
            return lines.next().map(str::to_owned);
        }
        if let Some((above, _, below)) = split_at_line(block, is_rule) {
            self.parse_above(parent, above, state);
            parent.add("hr", "");
            return Some(below.to_owned());
        }
        if self.list(parent, block).is_some() {
            return None;
        }
        if let Some((above, ..)) = split_at_line(block, |line| quoted(line).is_some()) {
            self.parse_above(parent, above, state);
            let lines = after(block, above.len()).trim_start_matches('\n').split('\n');
            let lines = lines.map(|line| if line.trim() == ">" { "" } else { quoted(line).unwrap_or(line) });
            if parent.last_if(&["blockquote"]).is_none() {
                parent.add("blockquote", "");
            }
            self.parse_chunk(parent.children.last_mut()?, &lines.collect::<Vec<_>>().join("\n"), State::Top);
            return None;
        }
        if let Some((above, line, below)) = split_at_line(block, |line| definition(line).is_some()) {
            let (label, address, title) = definition(line)?;
            self.references.insert(label.trim().to_lowercase(), (address.to_owned(), title.to_owned()));
            self.parse_above(parent, above, state);
            return Some(below.to_owned());
        }
        match parent.last_if(&[""]) {
            _ if block.trim().is_empty() => {}
            Some(bare) if state == State::List => bare.text.extend(["\n", block]),
            _ => parent.add(if state == State::List { "" } else { "p" }, block.trim_start()),
        }
        None
    }

    fn parse_above(&mut self, parent: &mut Element, above: &str, state: State) {
        if !above.is_empty() {
            self.parse_block(parent, above, state);
        }
    }

    /// HTML with stashed parts.
    pub(super) fn render_content(&mut self, element: &Element) -> String {
        let mut html = self.inline(&element.text);
        for child in &element.children {
            html += &match child.tag {
                "pre" => format!("<pre><code>{}</code></pre>", escape(&child.text)),
                "hr" => "<hr>".to_owned(),
                "p" if self.is_stashed_block(&child.text) => child.text.clone(),
                "" => self.render_content(child),
                tag => format!("<{tag}>{}</{tag}>\n", self.render_content(child)),
            };
        }
        html
    }
}

/// What is above the first line that passes `test`, that line, and what is below.
fn split_at_line(block: &str, test: impl Fn(&str) -> bool) -> Option<(&str, &str, &str)> {
    let mut place = 0_usize;
    for line in block.split('\n') {
        if test(line) {
            return Some((before(block, place.saturating_sub(1)), line, after(block, place + line.len() + 1)));
        }
        place += line.len() + 1;
    }
    None
}

/// The line without the three spaces or fewer that may stand before a block's sign.
pub(super) fn past_margin(line: &str) -> Option<&str> {
    (!line.starts_with(INDENT)).then(|| line.trim_start_matches(' '))
}

pub(super) fn unindent(text: &str, levels: usize) -> String {
    let indent = INDENT.repeat(levels);
    text.split('\n').map(|line| line.strip_prefix(&indent).unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

fn is_rule(line: &str) -> bool {
    past_margin(line).map(str::trim_end).is_some_and(|line| {
        let is_of = |sign| line.chars().all(|c| c == sign || c == ' ') && line.matches(sign).count() >= 3;
        ['-', '_', '*'].into_iter().any(is_of) && !line.contains("   ")
    })
}

fn quoted(line: &str) -> Option<&str> {
    past_margin(line)?.strip_prefix('>').map(|text| text.strip_prefix(' ').unwrap_or(text))
}

/// The label, address and title in `[label]: address "title"`.
fn definition(line: &str) -> Option<(&str, &str, &str)> {
    let (label, rest) = span(past_margin(line)?.strip_prefix('[')?, |c| !"[]".contains(c));
    let (address, title) = span(rest.strip_prefix("]:")?.trim_matches(' '), |c| !c.is_whitespace());
    let title = title.trim_start_matches(' ');
    let mut quotes = [('"', '"'), ('\'', '\''), ('(', ')')].into_iter();
    let quoted = quotes.find_map(|(open, close)| title.strip_prefix(open)?.strip_suffix(close));
    let title = if title.is_empty() { title } else { quoted? };
    (!address.is_empty()).then(|| (label, address.trim_start_matches('<').trim_end_matches('>'), title))
}

/// Takes the indented lines, and gives the rest.
fn code(parent: &mut Element, block: &str) -> String {
    let is_text = |line: &str| !line.starts_with(INDENT) && !line.trim().is_empty();
    let lines = split_at_line(block, is_text).map_or(block, |(above, ..)| above);
    let text = unindent(lines, 1).trim_end().to_owned() + "\n";
    match parent.last_if(&["pre"]) {
        Some(code) => code.text.extend(["\n", &text]),
        None => parent.add("pre", &text),
    }
    after(block, lines.len() + 1).to_owned()
}

fn table(parent: &mut Element, block: &str) -> Option<()> {
    let mut rows = block.split('\n').map(|row| row.trim_matches(' '));
    let has_border = |row: &str| row.starts_with('|') || row.strip_suffix('|').is_some_and(|row| !ends_in_escape(row));
    let (header, rule) = (rows.next()?, rows.next().filter(|rule| rule.chars().all(|c| "|:- ".contains(c)))?);
    let is_bordered = has_border(header);
    let width = cells(header, is_bordered).len();
    let is_table = width > 1 || is_bordered && has_border(rule) && rows.clone().all(has_border);
    if !is_table || cells(rule, is_bordered).len() != width {
        return None;
    }
    parent.add("table", "");
    let table = parent.children.last_mut()?;
    for (part, tag, rows) in [("thead", "th", vec![header]), ("tbody", "td", rows.collect())] {
        table.add(part, "");
        let part = table.children.last_mut()?;
        for row in rows {
            part.add("tr", "");
            let added = part.children.last_mut()?;
            cells(row, is_bordered).into_iter().take(width).for_each(|cell| added.add(tag, cell.trim_matches(' ')));
        }
    }
    Some(())
}

/// A row's cells. Pipes that are escaped or in code divide none.
fn cells(mut row: &str, is_bordered: bool) -> Vec<&str> {
    if is_bordered {
        row = row.strip_prefix('|').unwrap_or(row);
        row = row.strip_suffix('|').filter(|row| !ends_in_escape(row)).unwrap_or(row);
    }
    let (mut cells, mut start, mut place) = (Vec::new(), 0, 0);
    while let Some(byte) = row.as_bytes().get(place) {
        place += match byte {
            b'\\' => 2,
            b'`' => {
                let (ticks, rest) = span(after(row, place), |c| c == '`');
                ticks.len() + rest.find(ticks).map_or(0, |end| end + ticks.len())
            }
            b'|' => {
                cells.push(after(before(row, place), start));
                start = place + 1;
                1
            }
            _ => 1,
        };
    }
    cells.push(after(row, start));
    cells
}
