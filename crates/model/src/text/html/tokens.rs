//! Tags, comments and character references at their place in a source, which a parsed tree no longer knows.

use crate::text::slices::{after, before, span};

const MOST_ATTRIBUTES: usize = 100;

pub(in crate::text) struct Tag<'a> {
    /// In lower case.
    pub name: String,
    pub is_end: bool,
    /// Values are as in the source.
    pub attributes: Vec<(&'a str, &'a str)>,
    pub source: &'a str,
}

/// The tag that `text` starts with. Giving up at a second `<`, or after too many attributes, keeps scanning linear.
pub(in crate::text) fn tag(text: &str) -> Option<Tag<'_>> {
    let rest = text.strip_prefix('<')?;
    let (is_end, rest) = rest.strip_prefix('/').map_or((false, rest), |rest| (true, rest));
    let is_in_name = |c: char| !c.is_ascii_whitespace() && !"<>/".contains(c);
    let (name, mut rest) = span(rest, is_in_name);
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    let mut attributes = Vec::new();
    while attributes.len() < MOST_ATTRIBUTES {
        rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '/');
        if let Some(rest) = rest.strip_prefix('>') {
            let source = before(text, text.len() - rest.len());
            return Some(Tag { name: name.to_ascii_lowercase(), is_end, attributes, source });
        }
        let (key, tail) = span(rest, |c| is_in_name(c) && c != '=');
        let (value, tail) = match tail.trim_ascii_start().strip_prefix('=').map(str::trim_ascii_start) {
            Some(value) => match value.chars().next()? {
                quote @ ('"' | '\'') => after(value, 1).split_once(quote)?,
                _ => span(value, |c| !c.is_ascii_whitespace() && !"<>".contains(c)),
            },
            None if key.is_empty() => return None,
            None => ("", tail),
        };
        attributes.push((key, value));
        rest = tail;
    }
    None
}

/// The length of the comment that `text` starts with. Word's `<![endif]>` is one too, and an open one runs to the end.
pub(in crate::text) fn comment(text: &str) -> Option<usize> {
    let end = match () {
        () if text.starts_with("<!--") => "-->",
        () if text.starts_with("<!") || text.starts_with("<?") => ">",
        () => return None,
    };
    Some(after(text, 2).find(end).map_or(text.len(), |place| place + 2 + end.len()))
}

/// What the character reference at the start of `text` stands for, and its length.
pub(in crate::text) fn reference(text: &str) -> Option<(String, usize)> {
    let (name, rest) = span(text.strip_prefix('&')?, |c| c.is_ascii_alphanumeric() || c == '#');
    rest.strip_prefix(';')?;
    let (first, second) = match name.strip_prefix('#') {
        Some(number) => match number.strip_prefix(['x', 'X']) {
            Some(hex) => (u32::from_str_radix(hex, 16).ok()?, 0),
            None => (number.parse().ok()?, 0),
        },
        None => *html5ever::data::NAMED_ENTITIES.get(after(before(text, name.len() + 2), 1))?,
    };
    let windows_letter =
        first.checked_sub(0x80).and_then(|place| *html5ever::data::C1_REPLACEMENTS.get(place as usize)?);
    let first = windows_letter.or(char::from_u32(first))?;
    let second = char::from_u32(second).filter(|letter| *letter != '\0');
    Some(([first].into_iter().chain(second).collect(), name.len() + 2))
}

pub(in crate::text) enum Token<'a> {
    Tag(Tag<'a>),
    Comment,
    Reference(String),
    Letter(char),
}

/// The token that `text` starts with, and its length. Tags that `is_markup` turns down are text.
pub(in crate::text) fn token(text: &str, is_markup: impl Fn(&Tag) -> bool) -> Option<(Token<'_>, usize)> {
    let letter = text.chars().next()?;
    let special = match letter {
        '<' => match tag(text).filter(is_markup) {
            Some(tag) => Some((tag.source.len(), Token::Tag(tag))),
            None => comment(text).map(|length| (length, Token::Comment)),
        },
        '&' => reference(text).map(|(letters, length)| (length, Token::Reference(letters))),
        _ => None,
    };
    let (length, token) = special.unwrap_or((letter.len_utf8(), Token::Letter(letter)));
    Some((token, length))
}
