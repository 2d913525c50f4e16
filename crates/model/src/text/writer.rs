//! Our Markdown to what Indico must store to show it.

use super::document::{Block, Content, Document, Inline, Line, List, Losses, PASTED_PICTURE, Style, visit};
use super::html::sanitiser::{Allowed, keeps_address, sanitise};
use super::html::{is_preformatted, legacy};
use super::print::{self, Dialect};
use super::reader::is_plain;
use super::{Format, INDENT_GUARD, comma_list, commonmark, python, shorten};
use crate::{Cause, Error, Result};

impl Format {
    /// What to store so that Indico shows `markdown` as CommonMark with tables and strike-through would.
    pub fn write(self, markdown: &str) -> Result<String> {
        let markdown = markdown.trim_start_matches(['\r', '\n']).trim_end();
        if self.is_markdown() && is_plain(markdown) {
            return Ok(markdown.to_owned());
        }
        check(markdown)?;
        match self {
            Self::Html | Self::MinutesHtml => Ok(markdown_to_html(markdown)),
            Self::MinutesMarkdown => for_markdown_field(markdown, false),
            Self::Markdown | Self::LegacyHtml => for_markdown_field(&commonmark::with_spaced_formulas(markdown), true),
        }
    }

    /// `stored` byte for byte, then `markdown`, spelled so that neither changes how the other looks.
    pub fn append(self, stored: &str, markdown: &str) -> Result<String> {
        let added = self.write(markdown)?;
        if !self.is_markdown() {
            return Ok(format!("{stored}\n{added}"));
        }
        let (mut both, new) = (self.shown(stored).blocks, self.shown(&added).blocks);
        both.extend(new.iter().cloned());
        let apart = format!("{stored}\n\n{}\n\n", print::SEPARATOR);
        let mut joints = [format!("{stored}\n\n"), apart.clone()].into_iter();
        let joined = joints.find_map(|start| Some(start + &added).filter(|joined| self.shown(joined).blocks == both));
        Ok(joined.unwrap_or_else(|| apart + &print::as_html(&new)))
    }

    /// The format for new minutes: Markdown, unless only HTML can show them as typed.
    pub fn for_minutes(markdown: &str) -> Self {
        let Document { blocks, losses } = commonmark::read(markdown);
        if losses.is_empty() && lowered(blocks.clone()) == blocks { Self::MinutesMarkdown } else { Self::MinutesHtml }
    }
}

/// HTML for Markdown, in which HTML is allowed.
pub fn markdown_to_html(markdown: &str) -> String {
    let html = commonmark::to_html(markdown).replace("<thead><tr></tr></thead>", "");
    // Without a paragraph, Indico would show the line breaks between the tags.
    if is_preformatted(&html) && html.contains('\n') { html + "<p></p>" } else { html }
}

/// Whether two texts in our Markdown differ at most in spelling, or in what storing them as Markdown changes.
pub fn shows_the_same(one: &str, other: &str) -> bool {
    let shown = |markdown| lowered(commonmark::read(&commonmark::with_spaced_formulas(markdown)).blocks);
    one == other || shown(one) == shown(other)
}

/// Refuses what would vanish from Indico's page.
fn check(markdown: &str) -> Result<()> {
    if let Some(row) = commonmark::overfull_row(markdown) {
        return Err(Error::invalid_input(format!(
            "The table row {:?} has more cells than its header. Add a column, or write \\| for a bar within a cell.",
            shorten(&row, 80)
        )));
    }
    if let Some(words) = commonmark::words_on_fence(markdown) {
        return Err(Error::invalid_input(format!(
            "{:?} follows ~~~ or ```, which open a block of code, and would not show. Put it on a line of its own.",
            shorten(&words, 80)
        )));
    }
    let mut lost = None;
    visit(&commonmark::read(markdown).blocks, &mut |inline| {
        let Some(Inline { content, style }) = inline else { return };
        let picture = if let Content::Picture { link, .. } = content { Some(link) } else { None };
        let mut addresses = picture.into_iter().chain(style.link.as_deref()).map(|link| &link.address);
        lost = lost.take().or(addresses.find(|address| *address == PASTED_PICTURE || !keeps_address(address)).cloned());
    });
    match lost.as_deref() {
        None => Ok(()),
        Some(PASTED_PICTURE) => Err(Error::invalid_input(format!(
            "A picture's address must be on the web: Indico shows none from a data: address, and {PASTED_PICTURE} only \
             stands for one."
        ))
        .because(Cause::PastedPicture)),
        Some(address) => Err(Error::invalid_input(format!(
            "Indico would drop the address {:?}: it links only to http, https, mailto and tel. Give it as plain text.",
            shorten(address, 80)
        ))),
    }
}

/// Indico strips what it is sent, which would turn an opening code block into a paragraph.
pub fn guarding_indent(source: &str) -> String {
    let source = source.trim_start_matches(['\r', '\n']).trim_end();
    let is_indented = source.starts_with("    ") || source.starts_with('\t');
    if is_indented { format!("{INDENT_GUARD}{source}") } else { source.trim_start().to_owned() }
}

fn for_markdown_field(markdown: &str, has_tables: bool) -> Result<String> {
    let wanted = commonmark::read(markdown);
    let typed = guarding_indent(markdown);
    let (blocks, dialect) = (lowered(wanted.blocks), Dialect::Indico { has_tables });
    if !typed.contains(python::FORMULA)
        && dialect.shows(&typed, &blocks)
        && (wanted.losses.is_empty() || python::read(&typed, has_tables).losses == wanted.losses)
    {
        return Ok(typed);
    }
    if wanted.losses.is_empty() {
        return Ok(print::for_indico(&blocks, has_tables));
    }
    match legacy::convert(&sanitise(&commonmark::to_html(markdown), Allowed::InHtml), false) {
        (source, losses) if losses.is_empty() => Ok(source),
        (_, losses) => Err(Error::invalid_input(format!(
            "Indico keeps this text as Markdown, which cannot show its {}. Leave that HTML out.",
            comma_list(losses, 10)
        ))),
    }
}

pub struct MarkdownSource {
    pub text: String,
    /// What it had that Indico's Markdown cannot hold: `colours`, `merged cells`.
    pub losses: Vec<&'static str>,
}

/// What keeps the looks of an old HTML description when its form, as on every save, stores it as Markdown.
pub fn as_markdown_source(html: &str) -> MarkdownSource {
    let (mut text, mut losses) = legacy::convert(&sanitise(html, Allowed::InHtml), is_preformatted(html));
    // Without those attributes, cells would slip into other columns and items would get other numbers.
    if !losses.is_disjoint(&Losses::from(["merged cells", "list numbers"])) {
        let shown = Format::LegacyHtml.shown(html);
        let markdown = commonmark::without_pasted_pictures(&print::ours(&shown.blocks));
        text = print::for_indico(&lowered(commonmark::read(&markdown).blocks), true);
        losses.extend(shown.losses);
    }
    MarkdownSource { text, losses: losses.into_iter().collect() }
}

/// The nearest that Indico's Markdown comes. It aligns no columns, and its lists count from one, so the items of any
/// other list become lines that start with their number.
pub(super) fn lowered(blocks: Vec<Block>) -> Vec<Block> {
    rewrite(unaligned(blocks), &|block| match block {
        Block::List(List { start: Some(start), items, .. }) if start != 1 => numbered_lines(start, items),
        other => vec![other],
    })
}

pub(super) fn unaligned(blocks: Vec<Block>) -> Vec<Block> {
    rewrite(blocks, &|mut block| {
        if let Block::Table(table) = &mut block {
            table.alignments.clear();
        }
        vec![block]
    })
}

/// Applies `change` to every block, the inner ones first.
fn rewrite(blocks: Vec<Block>, change: &dyn Fn(Block) -> Vec<Block>) -> Vec<Block> {
    let within = |block| match block {
        Block::Quote(blocks) => Block::Quote(rewrite(blocks, change)),
        Block::List(list) => {
            Block::List(List { items: list.items.into_iter().map(|item| rewrite(item, change)).collect(), ..list })
        }
        other => other,
    };
    blocks.into_iter().map(within).flat_map(change).collect()
}

fn numbered_lines(start: usize, items: Vec<Vec<Block>>) -> Vec<Block> {
    let (mut blocks, mut line) = (Vec::new(), Line::default());
    for (place, item) in items.into_iter().enumerate() {
        if !line.is_blank() {
            line.line_break(&Style::default());
        }
        line.plain(&format!("{}. ", start + place));
        let mut item = item.into_iter().peekable();
        if let Some(Block::Paragraph(inlines)) = item.next_if(|block| matches!(block, Block::Paragraph(_))) {
            inlines.into_iter().for_each(|inline| line.push(inline));
        }
        if item.peek().is_some() {
            blocks.push(Block::Paragraph(std::mem::take(&mut line).finish()));
            blocks.extend(item);
        }
    }
    blocks.extend((!line.is_blank()).then(|| Block::Paragraph(line.finish())));
    blocks
}
