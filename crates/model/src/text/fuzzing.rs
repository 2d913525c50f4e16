//! What must hold of any text, for the fuzzer.

use super::document::{Block, Content, visit};
use super::html::sanitiser::{Allowed, sanitise};
use super::writer::lowered;
use super::{Format, TextChange, TextEdit, as_markdown_source, commonmark, escape_html};

const FORMATS: [Format; 4] = [Format::Html, Format::MinutesHtml, Format::Markdown, Format::MinutesMarkdown];

/// The first line is to be replaced by the second, in the text that follows them.
pub fn text(input: &str) -> Option<()> {
    // Noncharacters are for a program's own use, and two of them stand in for signs while we read.
    let input = input.replace(|sign| ('\u{fdd0}'..='\u{fdef}').contains(&sign), "");
    let (find, rest) = input.split_once('\n')?;
    let (new, text) = rest.split_once('\n')?;
    html_keeps_its_words(text);
    for format in FORMATS {
        reading_keeps_words(text, format);
        writing_keeps_words(text, format);
        text_stays_text(new, format);
        only_what_is_found_changes(text.trim(), format, find, new);
    }
    Some(())
}

fn html_keeps_its_words(html: &str) {
    let page = Format::MinutesHtml.shown(html);
    // A table's head, foot and caption show in their own places, wherever they stand.
    let is_reordered = ["<thead", "<tfoot", "<caption"].iter().any(|tag| html.to_ascii_lowercase().contains(tag));
    if !is_reordered && !page.losses.contains("hidden text") {
        let parsed = scraper::Html::parse_fragment(&sanitise(html, Allowed::InHtml));
        let (stored, shown) = (letters(&parsed.root_element().text().collect::<String>()), words(&page.blocks));
        let mut rest = shown.chars();
        assert!(stored.chars().all(|letter| rest.any(|it| it == letter)), "{html:?} shows only {shown:?}");
    }
    let source = as_markdown_source(html);
    if source.losses.is_empty() {
        let [old, new] = [Format::LegacyHtml.shown(html), Format::Markdown.shown(&source.text)];
        assert_eq!(letters(&words(&new.blocks)), letters(&words(&old.blocks)), "converted to {:?}", source.text);
    }
}

fn reading_keeps_words(stored: &str, format: Format) {
    let read = format.read(stored);
    let [page, ours] = [format.shown(stored), commonmark::read(&read)].map(|it| letters(&words(&it.blocks)));
    assert_eq!(ours, page, "{format:?} read as {read:?}");
    assert_eq!(TextChange::whole(&read, false).apply(stored, format), Ok(None), "{format:?} handed back");
}

fn writing_keeps_words(markdown: &str, format: Format) {
    let Ok(stored) = format.write(markdown) else { return };
    let [ours, page] =
        [commonmark::read(markdown), format.shown(&stored)].map(|it| letters(&words(&lowered(it.blocks))));
    assert_eq!(page, ours, "{format:?} written as {stored:?}");
}

fn text_stays_text(text: &str, format: Format) {
    let read = Format::Html.read(&format!("<p>{}</p>", escape_html(text)));
    let shown = format.write(&read).map(|stored| signs(&words(&format.shown(&stored).blocks)));
    assert_eq!(shown, Ok(signs(text)), "{format:?} copied by way of {read:?}");
}

fn only_what_is_found_changes(stored: &str, format: Format, find: &str, new: &str) {
    let change = TextChange::part(TextEdit { find: find.to_owned(), text: new.to_owned() }, false);
    let old = words(&format.shown(stored).blocks);
    // Any other `find` has markup, or spaces and quotes of another kind.
    if let Ok(edited) = change.apply(stored, format)
        && old.contains(find)
    {
        let edited = edited.as_deref().unwrap_or(stored);
        let shown = words(&format.shown(edited).blocks);
        assert_eq!(signs(&shown), signs(&old.replacen(find, new, 1)), "{format:?} edited to {edited:?}");
    }
}

fn words(blocks: &[Block]) -> String {
    let mut words = String::new();
    visit(blocks, &mut |inline| match inline.map(|inline| &inline.content) {
        Some(Content::Text(text)) => words.push_str(text),
        Some(Content::Picture { .. }) => words.push('\u{fffc}'),
        Some(Content::Break) | None => words.push('\n'),
    });
    words
}

fn letters(text: &str) -> String {
    text.replace(|sign: char| !sign.is_alphanumeric(), "")
}

/// A browser draws nothing for a control character, or the sign of a missing one.
fn signs(text: &str) -> String {
    text.replace(|sign: char| sign.is_whitespace() || sign.is_control() || sign == char::REPLACEMENT_CHARACTER, "")
}
