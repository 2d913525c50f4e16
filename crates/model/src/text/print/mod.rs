//! Blocks as Markdown of either dialect. Each is spelled as plainly as possible, and read back to see that it is right.

mod escapes;
mod inline;

use super::document::{Alignment, Block, List, Table};
use super::html::legacy;
use super::html::sanitiser::{Allowed, sanitise};
use super::{commonmark, python};

/// Keeps two lists or quotes from running together.
pub(super) const SEPARATOR: &str = "<!-- -->";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Ours,
    Indico { has_tables: bool },
}

impl Dialect {
    pub fn shows(self, markdown: &str, blocks: &[Block]) -> bool {
        match self {
            Self::Ours => commonmark::read(markdown).blocks == blocks,
            Self::Indico { has_tables } => {
                python::has_safe_formulas(markdown)
                    && !commonmark::has_nested_tags(markdown)
                    && python::read(markdown, has_tables).blocks == blocks
            }
        }
    }
}

/// How much is escaped.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
enum Care {
    None,
    /// Signs that are likely to be taken for markup where they stand.
    Likely,
    /// Every sign, with tags for all emphasis.
    Full,
}

#[derive(Clone, Copy)]
struct Printer {
    dialect: Dialect,
    care: Care,
    /// Keeps Indico from pairing dollar signs that belong to no one formula.
    guards_dollars: bool,
}

pub(super) fn ours(blocks: &[Block]) -> String {
    let careful = Printer { dialect: Dialect::Ours, care: Care::Likely, guards_dollars: false };
    let attempt =
        |printer: Printer| printer.join(blocks, |block| printer.checked(block).unwrap_or_else(|| careful.block(block)));
    let plain = attempt(Printer { care: Care::None, ..careful });
    // An end tag or a link's definition can make markup of what is text in another block.
    let may_reach_across = blocks.len() > 1 && (plain.contains("</") || plain.contains("]:"));
    if !may_reach_across || Dialect::Ours.shows(&plain, blocks) {
        return plain;
    }
    Some(attempt(careful)).filter(|text| Dialect::Ours.shows(text, blocks)).unwrap_or(plain)
}

/// What Indico's Markdown has no spelling for goes as HTML.
pub(super) fn for_indico(blocks: &[Block], has_tables: bool) -> String {
    let dialect = Dialect::Indico { has_tables };
    let attempt = |guards_dollars| {
        let printer = Printer { dialect, care: Care::None, guards_dollars };
        printer.join(blocks, |block| printer.checked(block).unwrap_or_else(|| as_html(std::slice::from_ref(block))))
    };
    [false, true].into_iter().map(attempt).find(|text| dialect.shows(text, blocks)).unwrap_or_else(|| as_html(blocks))
}

/// HTML that Indico's Markdown leaves alone, wherever it stands.
pub(super) fn as_html(blocks: &[Block]) -> String {
    legacy::convert(&sanitise(&commonmark::to_html(&ours(blocks)), Allowed::InHtml), false).0
}

/// Ways to spell plain text in Indico's Markdown, the plainest first.
pub(super) fn spellings(text: &str) -> Vec<String> {
    let escaped = |care| {
        let mut line = String::new();
        let printer = Printer { dialect: Dialect::Indico { has_tables: true }, care, guards_dollars: true };
        printer.text(text, true, &mut line);
        line.replace('|', "&#124;").replace('\n', "<br>")
    };
    let as_reference = |c: char| if c.is_alphabetic() || c == ' ' { c.into() } else { format!("&#{};", u32::from(c)) };
    let references = text.split('\n').map(|line| line.chars().map(as_reference).collect::<String>());
    let mut all =
        vec![text.to_owned(), escaped(Care::Likely), escaped(Care::Full), references.collect::<Vec<_>>().join("<br>")];
    // A bare `<` may join what follows it into a tag, so it is left for code, where nothing else works.
    all.rotate_left(usize::from(text.contains('<')));
    all.dedup();
    all
}

impl Printer {
    /// The plainest spelling that reads back right, with no less care than its own.
    fn checked(self, block: &Block) -> Option<String> {
        match block {
            _ if *block == Block::spacer() => return Some("&nbsp;".to_owned()),
            Block::Table(table) if is_ragged(table) => return None,
            _ => {}
        }
        let spellings = [
            (Care::None, self.guards_dollars),
            (Care::Likely, self.guards_dollars),
            (Care::Likely, true),
            (Care::Full, true),
        ];
        let mut spellings = spellings
            .into_iter()
            .filter(|(care, _)| *care >= self.care)
            .map(|(care, guards_dollars)| Self { care, guards_dollars, ..self }.block(block));
        spellings.find(|text| self.dialect.shows(text, std::slice::from_ref(block)))
    }

    fn join(self, blocks: &[Block], print: impl Fn(&Block) -> String) -> String {
        let (mut text, mut previous) = (String::new(), None);
        for block in blocks {
            let runs_on = match (previous, block) {
                (Some(&Block::List(List { start, .. })), Block::List(list)) => {
                    self.dialect != Dialect::Ours || start.is_some() == list.start.is_some()
                }
                (Some(&Block::Quote(_)), Block::Quote(_)) => self.dialect != Dialect::Ours,
                _ => false,
            };
            text.extend(previous.map(|_| "\n\n"));
            text.extend([SEPARATOR, "\n\n"].into_iter().filter(|_| runs_on));
            text += &print(block);
            previous = Some(block);
        }
        text
    }

    fn blocks(self, blocks: &[Block]) -> String {
        self.join(blocks, |block| self.block(block))
    }

    fn block(self, block: &Block) -> String {
        match block {
            Block::Paragraph(inlines) => self.line(inlines, inline::Place::Paragraph),
            Block::Heading(level, inlines) => {
                format!("{} {}", "#".repeat(*level), self.line(inlines, inline::Place::Heading))
            }
            Block::Code { language, text } => {
                let fence = "`".repeat(inline::longest_ticks(text).max(2) + 1);
                format!("{fence}{}\n{text}\n{fence}", language.0)
            }
            Block::Quote(blocks) => prefixed(&self.blocks(blocks), "> ", "> "),
            Block::List(list) => self.list(list),
            Block::Table(table) => self.table(table),
            Block::Rule => "***".to_owned(),
        }
    }

    fn list(self, list: &List) -> String {
        let is_tight = |item: &Vec<Block>| match item.as_slice() {
            [Block::Paragraph(_), Block::List(inner)] => {
                inner.start.is_none_or(|start| start == 1) && inner.items.first().is_some_and(|item| !item.is_empty())
            }
            blocks => blocks.len() < 2,
        };
        let is_tight = !list.is_loose.0 && list.items.iter().all(is_tight);
        let item = |(place, blocks): (usize, &Vec<Block>)| {
            let marker = list.start.map_or("- ".to_owned(), |start| format!("{}. ", start + place));
            let text = match is_tight {
                true => blocks.iter().map(|block| self.block(block)).collect::<Vec<_>>().join("\n"),
                false => self.blocks(blocks),
            };
            prefixed(&text, &marker, &" ".repeat(if self.dialect == Dialect::Ours { marker.len() } else { 4 }))
        };
        list.items.iter().enumerate().map(item).collect::<Vec<_>>().join(if is_tight { "\n" } else { "\n\n" })
    }

    fn table(self, table: &Table) -> String {
        let fills_rows = !is_ragged(table);
        let row = |cells: &[Vec<_>], width: usize| {
            let texts = cells.iter().map(|cell| {
                if cell.is_empty() { " |".to_owned() } else { format!(" {} |", self.line(cell, inline::Place::Cell)) }
            });
            format!("|{}{}", texts.collect::<String>(), " |".repeat(width.saturating_sub(cells.len())))
        };
        let rule = (0..table.width).map(|column| match table.alignments.get(column) {
            Some(Alignment::Centre) => " :-: |",
            Some(Alignment::Right) => " --: |",
            _ => " --- |",
        });
        let head = [row(&table.header, table.width), format!("|{}", rule.collect::<String>())];
        let body = table.rows.iter().map(|cells| row(cells, if fills_rows { table.width } else { 1 }));
        head.into_iter().chain(body).collect::<Vec<_>>().join("\n")
    }
}

/// Whether filling up its rows, as parsers do, would multiply its size.
fn is_ragged(table: &Table) -> bool {
    let cells = table.width + table.rows.iter().map(Vec::len).sum::<usize>();
    table.width.saturating_mul(table.rows.len()) > 5000 + 4 * cells
}

fn prefixed(text: &str, first: &str, others: &str) -> String {
    let line = |(place, line): (usize, &str)| {
        let prefix = if place == 0 { first } else { others };
        [if line.is_empty() { prefix.trim_end() } else { prefix }, line].concat()
    };
    text.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}
