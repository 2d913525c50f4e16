//! What people type as words, but CommonMark would swallow as a tag or a link's definition: `<TBD>`, `a<b and c>d`,
//! `[Action]: Luc`. Noncharacters stand for their signs while the parser reads.

use std::collections::{HashMap, HashSet};

use super::html::sanitiser::Allowed;
use super::html::tokens;
use super::is_among;
use super::slices::{after, before, ends_in_escape, span};

pub(super) const LESS_THAN: char = '\u{fdd0}';
const COLON: char = '\u{fdd2}';
/// CommonMark's limit.
const LONGEST_LABEL: usize = 999;

pub(super) fn hidden(markdown: &str) -> String {
    without_false_tags(&without_false_definitions(markdown))
}

/// `less_than` is how that sign is spelled where the text goes.
pub(super) fn restored(text: &str, less_than: &str) -> String {
    text.replace(LESS_THAN, less_than).replace(COLON, ":")
}

/// Whether the `<` that `text` starts with may open a tag that Indico knows, a comment or a link.
pub(super) fn opens_markup(text: &str) -> bool {
    let (name, rest) = span(after(text, 1), |c| !c.is_whitespace() && !"<>".contains(c));
    let is_link = rest.starts_with('>') && (name.contains("://") || name.contains('@') || name.starts_with("mailto:"));
    is_link || text.starts_with("<!--") || tokens::tag(text).is_some_and(|tag| Allowed::InHtml.has_tag(&tag.name))
}

fn without_false_tags(markdown: &str) -> String {
    let name_at = |place: usize| span(after(markdown, place), |c| c.is_ascii_alphanumeric()).0;
    let last_ends: HashMap<_, _> = markdown.match_indices("</").map(|(place, _)| (name_at(place + 2), place)).collect();
    // `<B>` is a field and `<p>` a mean, unless they are closed.
    let is_meant = |place: usize| {
        let Some(tag) = tokens::tag(after(markdown, place)).filter(|tag| Allowed::InHtml.has_tag(&tag.name)) else {
            return true;
        };
        let is_closed = last_ends.get(name_at(place + 1)).is_some_and(|end| *end > place);
        let has_bare_words =
            tag.attributes.iter().any(|(key, value)| value.is_empty() && !tag.source.contains(&format!("{key}=")));
        let starts_line = before(markdown, place).chars().next_back().is_none_or(|c| "\r\n>".contains(c));
        tag.is_end
            || is_among(&tag.name, "br hr img col area li td th tr thead tbody tfoot dt dd")
            || is_closed && !(has_bare_words && tag.name.len() == 1)
            || tag.name == "p" && starts_line
    };
    let hide = |(place, letter): (usize, char)| {
        let start = before(markdown, place);
        let is_false = letter == '<'
            && after(markdown, place + 1).starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c))
            && !ends_in_escape(start)
            && !["](", "]: "].iter().any(|address_follows| start.ends_with(address_follows))
            && !(opens_markup(after(markdown, place)) && is_meant(place));
        if is_false { LESS_THAN } else { letter }
    };
    markdown.char_indices().map(hide).collect()
}

/// A definition shows nothing, so it counts as one only if it gives an address to a label that is used.
fn without_false_definitions(markdown: &str) -> String {
    let labels = markdown.match_indices('[').filter_map(|(place, _)| {
        let (label, rest) = span(after(markdown, place + 1), |c| !"[]".contains(c));
        Some((label, rest.strip_prefix(']')?)).filter(|_| label.len() <= LONGEST_LABEL)
    });
    let (definitions, uses): (Vec<_>, Vec<_>) = labels.partition(|(_, rest)| rest.starts_with(':'));
    let used: HashSet<_> = uses.into_iter().map(|(label, _)| label.to_lowercase()).collect();
    let is_true = |(label, rest): &(&str, &str)| {
        let (address, _) = span(after(rest, 1).trim_start(), |c| !c.is_whitespace() && c != '[');
        !label.starts_with('^') && address.contains(['/', '#', ':']) && used.contains(&label.to_lowercase())
    };
    let colons = definitions.into_iter().filter(|it| !is_true(it)).map(|(_, rest)| markdown.len() - rest.len());
    let colons: HashSet<_> = colons.collect();
    markdown.char_indices().map(|(place, letter)| if colons.contains(&place) { COLON } else { letter }).collect()
}
