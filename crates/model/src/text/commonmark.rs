//! Our Markdown: CommonMark with tables and strike-through. As in Indico, every line break shows, `$…$` is left alone,
//! and what only looks like a tag (`vector<int>`) is text.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::document::{Document, PASTED_PICTURE};
use super::false_markup::{LESS_THAN, hidden, restored};
use super::html::sanitiser::{Allowed, sanitise};
use super::html::{self, attribute};
use super::slices::{after, before};

const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_MATH);
/// Rows are filled up with at most this many empty cells in all.
const MOST_PADDING: usize = 5000;

pub(super) fn read(markdown: &str) -> Document {
    html::read(&sanitise(&to_html(markdown), Allowed::InHtml), false)
}

pub(super) fn to_html(markdown: &str) -> String {
    let source = hidden(markdown);
    let mut pictures = 0_usize;
    let events = Parser::new_ext(&source, OPTIONS).map(|event| match event {
        Event::SoftBreak => Event::HardBreak,
        Event::InlineMath(formula) => Event::Text(format!("${formula}$").into()),
        Event::DisplayMath(formula) => Event::Text(format!("$${formula}$$").into()),
        // The library would percent-encode an address, and with it a mail's `{link}`.
        Event::Start(Tag::Link { link_type, dest_url, title, .. }) if pictures == 0 => {
            let address = format!("{}{dest_url}", if link_type == LinkType::Email { "mailto:" } else { "" });
            Event::InlineHtml(format!("<a{}{}>", attribute("href", &address), attribute("title", &title)).into())
        }
        other => {
            pictures += usize::from(matches!(other, Event::Start(Tag::Image { .. })));
            pictures -= usize::from(matches!(other, Event::End(TagEnd::Image)));
            other
        }
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, without_idle_cells(events));
    restored(html.trim_end(), "&lt;")
}

/// Leaves out the empty header of a table that has none, and padding that would dwarf a ragged table.
fn without_idle_cells<'a>(events: impl Iterator<Item = Event<'a>>) -> impl Iterator<Item = Event<'a>> {
    let (mut row, mut padding) = (Vec::new(), 0);
    events.flat_map(move |event| {
        let ends_row = matches!(event, Event::End(TagEnd::TableHead | TagEnd::TableRow));
        if !ends_row {
            let is_in_row = !row.is_empty() || matches!(event, Event::Start(Tag::TableHead | Tag::TableRow));
            row.push(event);
            return if is_in_row { Vec::new() } else { std::mem::take(&mut row) };
        }
        let is_edge = |event: &&Event| matches!(event, Event::Start(Tag::TableCell) | Event::End(TagEnd::TableCell));
        let empty_cells = row.iter().rev().take_while(is_edge).count() / 2;
        if event == Event::End(TagEnd::TableRow) {
            padding += empty_cells;
            row.truncate(row.len() - if padding > MOST_PADDING { 2 * empty_cells } else { 0 });
        } else if row.len() == 1 + 2 * empty_cells {
            // The library's writer must still hear that the head is over.
            row.truncate(1);
        }
        row.push(event);
        std::mem::take(&mut row)
    })
}

/// The first table row with more cells than its header. CommonMark would drop those.
pub(super) fn overfull_row(markdown: &str) -> Option<String> {
    let (source, mut cell_end) = (hidden(markdown), 0);
    Parser::new_ext(&source, OPTIONS).into_offset_iter().find_map(|(event, place)| match event {
        Event::End(TagEnd::TableCell) => {
            cell_end = place.end;
            None
        }
        Event::End(TagEnd::TableRow) => {
            let is_cut = source.get(cell_end..place.end)?.contains(|c: char| c != '|' && !c.is_whitespace());
            source.get(place).filter(|_| is_cut).map(|row| restored(row.trim(), "<"))
        }
        _ => None,
    })
}

/// Whether one false tag holds another outside code, as in `Stream<Item = Result<T>>`. Indico's Markdown adds a
/// backslash there.
pub(super) fn has_nested_tags(markdown: &str) -> bool {
    let (source, mut prose, mut is_code) = (hidden(markdown), String::new(), false);
    for event in Parser::new_ext(&source, OPTIONS) {
        match event {
            Event::Text(text) if !is_code => prose.push_str(&text),
            Event::Start(Tag::CodeBlock(_)) => is_code = true,
            Event::End(TagEnd::CodeBlock) => is_code = false,
            Event::SoftBreak | Event::End(TagEnd::Paragraph | TagEnd::Item) => prose.push('\n'),
            _ => {}
        }
    }
    prose.split(['>', '\n']).any(|stretch| stretch.matches(LESS_THAN).count() > 1)
}

/// The first words that follow a code fence and are not its language. CommonMark would drop those.
pub(super) fn words_on_fence(markdown: &str) -> Option<String> {
    Parser::new_ext(&hidden(markdown), OPTIONS).find_map(|event| {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { return None };
        let is_prose = info.split_whitespace().count() > 1 && !info.contains(['=', '{', ',']);
        (is_prose || info.contains("](")).then(|| restored(&info, "<"))
    })
}

/// Sets `$m<M$` as `$m< M$`. The formula is the same, and Indico 3.3.6 no longer takes it for a tag.
pub(super) fn with_spaced_formulas(markdown: &str) -> String {
    respelled(markdown, |event, source| {
        matches!(event, Event::InlineMath(_) | Event::DisplayMath(_)).then(|| source.replace(LESS_THAN, "< "))
    })
}

pub(super) fn without_pasted_pictures(markdown: &str) -> String {
    respelled(markdown, |event, _| {
        matches!(event, Event::Start(Tag::Image { dest_url, .. }) if &**dest_url == PASTED_PICTURE).then(String::new)
    })
}

/// `respell` gets each event with its source, and may give another.
fn respelled(markdown: &str, respell: impl Fn(&Event, &str) -> Option<String>) -> String {
    let (source, mut result, mut done) = (hidden(markdown), String::new(), 0);
    for (event, place) in Parser::new_ext(&source, OPTIONS).into_offset_iter() {
        if let Some(text) =
            source.get(place.clone()).and_then(|text| respell(&event, text)).filter(|_| place.start >= done)
        {
            result.extend([after(before(&source, place.start), done), &text]);
            done = place.end;
        }
    }
    restored(&(result + after(&source, done)), "<")
}
