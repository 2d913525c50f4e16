//! Finds letters in the stored source and changes them there. A guess counts only if the page then shows just the
//! wanted change.

use std::ops::Range;

use super::letters::{self, BLOCK_END, Letter, link_around, part};
use super::plan::{Splice, letters_of};
use crate::text::html::escape;
use crate::text::html::sanitiser::Allowed;
use crate::text::html::tokens::{Token, tag, token};
use crate::text::python::{ESCAPABLE, FORMULA, has_safe_formulas};
use crate::text::slices::{after, before};
use crate::text::{Format, is_among, print};

/// Each one renders the whole text.
const MOST_GUESSES: usize = 60;
/// How many letters before and after a change are sought with it. Less helps beside what the source does not spell
/// out, such as a picture or a ticked box.
const CONTEXTS: [(usize, usize); 6] = [(30, 30), (1, 30), (30, 1), (6, 6), (1, 1), (0, 0)];
/// How many signs of markup may stand between two letters.
const LONGEST_MARKUP: usize = 300;

/// A letter and the bytes that spell it.
type Spelled = (char, Range<usize>);

/// The source with the splice made, and its letters.
pub(super) fn splice(stored: &str, format: Format, old: &[Letter], splice: &Splice) -> Option<(String, Vec<Letter>)> {
    let (readings, is_markdown) = (readings(stored, format), format.is_markdown());
    let spellings = match is_markdown {
        true => print::spellings(&splice.new),
        false if format.keeps_lines(stored) => vec![escape(&splice.new)],
        false => vec![escape(&splice.new).replace('\n', "<br>")],
    };
    let sought = CONTEXTS.into_iter().map(|context| with_context(old, &splice.old, context));
    let places = sought.flat_map(|sought| {
        readings.iter().flat_map(move |reading| {
            let (sought, wanted) = (sought.clone(), part(old, sought.clone()));
            let matches =
                (0..reading.len()).filter_map(move |start| match_at(reading.get(start..)?, wanted, is_markdown));
            matches.filter_map(move |found| {
                cuts(&found, wanted, splice.old.start.checked_sub(sought.start)?, splice.old.len())
            })
        })
    });
    let mut tried = Vec::new();
    let places = places.take(10 * MOST_GUESSES).filter(|cuts| {
        let is_new = !tried.contains(cuts);
        tried.push(cuts.clone());
        is_new
    });
    let guesses = places.flat_map(|cuts| {
        let start = cuts.first().map_or(0, |cut| cut.start);
        let rest = without(stored, &cuts);
        let tidied = splice.new.is_empty().then(|| tidied(before(stored, start), &rest, is_markdown));
        tidied.into_iter().chain(spellings.iter().map(move |new| [before(stored, start), new, &rest].concat()))
    });
    let is_safe = |text: &str| !text.contains(FORMULA) && has_safe_formulas(text);
    guesses.take(MOST_GUESSES).filter(|guess| !is_markdown || is_safe(guess) || !is_safe(stored)).find_map(|guess| {
        let new = letters_of(&guess, format);
        shows_splice(old, splice, &new).then_some((guess, new))
    })
}

/// The source in which the link at `place` leads to `address`.
pub(super) fn readdress(stored: &str, format: Format, old: &[Letter], place: usize, address: &str) -> Option<String> {
    let (link, present) = (link_around(old, place)?, &old.get(place)?.style.link.as_ref()?.address);
    if present == address {
        return Some(stored.to_owned());
    }
    let spelled = escape(address).replace('"', "%22").replace('\'', "%27");
    let places = [present.clone(), escape(present)].map(|present| {
        stored.match_indices(&present).map(|(start, found)| start..start + found.len()).collect::<Vec<_>>()
    });
    let mut guesses = places
        .into_iter()
        .flatten()
        .take(MOST_GUESSES)
        .map(|place| [before(stored, place.start), &spelled, after(stored, place.end)].concat());
    guesses.find(|guess| {
        let new = letters_of(guess, format);
        let is_right = |(place, (old, new)): (usize, (&Letter, &Letter))| match link.contains(&place) && !old.is_gap() {
            true => old.sign == new.sign && new.style.link.as_ref().is_some_and(|link| link.address == address),
            false => old == new,
        };
        new.len() == old.len() && old.iter().zip(&new).enumerate().all(is_right)
    })
}

/// Whether `new` is `old` with the splice made, in no more blocks, and with all other letters in their old style.
fn shows_splice(old: &[Letter], splice: &Splice, new: &[Letter]) -> bool {
    let (start, end) = (part(old, 0..splice.old.start), part(old, splice.old.end..old.len()));
    let (added, mut wanted) = (letters::of_text(&splice.new), Vec::new());
    start.iter().chain(&added).chain(end).for_each(|letter| letters::push(&mut wanted, letter.sign, &letter.style));
    let count = |letters: &[Letter], sign| letters.iter().filter(|letter| letter.sign == sign).count();
    // In `<https://…>` the address follows the text.
    let is_kept = |(Letter { style: old, .. }, Letter { style: new, sign }): (&Letter, &Letter)| {
        sign.is_whitespace()
            || old.has_marks_of(new) && new.has_marks_of(old) && old.link.is_some() == new.link.is_some()
    };
    letters::words(&wanted) == letters::words(new)
        && count(new, BLOCK_END) <= count(old, BLOCK_END)
        && start.iter().zip(new).all(is_kept)
        && end.iter().rev().zip(new.iter().rev()).all(is_kept)
}

/// `range` and some letters around it, starting and ending at no gap.
fn with_context(letters: &[Letter], range: &Range<usize>, (left, right): (usize, usize)) -> Range<usize> {
    let is_gap = |place: usize| letters.get(place).is_none_or(Letter::is_gap);
    let (mut start, mut end) = (range.start.saturating_sub(left), (range.end + right).min(letters.len()));
    if is_gap(start) {
        start = if start < range.start { start + 1 } else { start.saturating_sub(1) };
    }
    if end > 0 && is_gap(end - 1) {
        end = if end > range.end { end - 1 } else { end + 1 };
    }
    start..end
}

/// The source's letters. In Markdown's code and formulas nothing is an escape or a tag, so it has a second reading.
fn readings(stored: &str, format: Format) -> Vec<Vec<Spelled>> {
    let is_markdown = format.is_markdown();
    let allowed = if is_markdown { Allowed::InMarkdown } else { Allowed::InHtml };
    let (mut letters, mut place, mut has_brackets) = (Vec::new(), 0, true);
    while let Some((token, mut length)) = token(after(stored, place), |tag| allowed.is_markup(tag)) {
        let next = after(stored, place + length).chars().next().unwrap_or_default();
        let signs = match token {
            Token::Tag(tag) if tag.name == "br" => "\n".to_owned(),
            Token::Tag(_) | Token::Comment => String::new(),
            Token::Reference(signs) => signs,
            Token::Letter('\\') if is_markdown && (ESCAPABLE.contains(next) || next == '|') => {
                length += 1;
                next.into()
            }
            Token::Letter(']') if is_markdown && next == '(' && has_brackets => {
                let end = after(stored, place).find(')');
                (has_brackets, length) = (end.is_some(), end.map_or(length, |end| end + 1));
                String::new()
            }
            Token::Letter(sign) => sign.into(),
        };
        letters.extend(signs.chars().map(|sign| (sign, place..place + length)));
        place += length;
    }
    let literal = || stored.char_indices().map(|(place, sign)| (sign, place..place + sign.len_utf8())).collect();
    [letters].into_iter().chain(is_markdown.then(literal)).collect()
}

/// The bytes of each `wanted` letter, if `source` starts with them. A gap may have any number of pieces, or none.
fn match_at(source: &[Spelled], wanted: &[Letter], is_markdown: bool) -> Option<Vec<Vec<Range<usize>>>> {
    source.first().filter(|(sign, _)| wanted.first().is_some_and(|first| first.sign == *sign))?;
    let (mut source, mut found, mut follows_gap) = (source.iter(), Vec::<Vec<_>>::new(), false);
    for letter in wanted {
        if letter.is_gap() {
            found.push(Vec::new());
            follows_gap = true;
            continue;
        }
        let mut skipped = 0;
        let bytes = loop {
            let (sign, bytes) = source.next()?;
            skipped += 1;
            match sign {
                _ if *sign == letter.sign => break bytes,
                _ if sign.is_whitespace() && follows_gap => found.last_mut()?.push(bytes.clone()),
                _ if is_markdown
                    && skipped < LONGEST_MARKUP
                    && (sign.is_ascii_punctuation() || follows_gap && sign.is_ascii_digit()) => {}
                _ => return None,
            }
        };
        found.push(vec![bytes.clone()]);
        follows_gap = false;
    }
    Some(found)
}

/// The bytes to take out for `length` of the `wanted` letters from `start`. New text goes where the first cut is.
fn cuts(found: &[Vec<Range<usize>>], wanted: &[Letter], start: usize, length: usize) -> Option<Vec<Range<usize>>> {
    if length > 0 {
        let changed = found.iter().zip(wanted).skip(start).take(length).filter(|(_, letter)| letter.sign != BLOCK_END);
        return Some(changed.flat_map(|(bytes, _)| bytes.clone()).collect::<Vec<_>>()).filter(|cuts| !cuts.is_empty());
    }
    let previous = start.checked_sub(1).filter(|previous| wanted.get(*previous).is_some_and(|letter| !letter.is_gap()));
    let place = match previous {
        Some(previous) => found.get(previous)?.last()?.end,
        None => found.get(start)?.first()?.start,
    };
    Some(std::iter::once(place..place).collect())
}

/// What follows the first cut's start, without the cuts.
fn without(stored: &str, cuts: &[Range<usize>]) -> String {
    let starts = cuts.iter().skip(1).map(|cut| cut.start).chain([stored.len()]);
    cuts.iter().zip(starts).filter_map(|(cut, next)| stored.get(cut.end..next)).collect()
}

/// Joins the two sides of a deletion, without the emphasis, paragraph or item that it has emptied.
fn tidied(mut start: &str, mut end: &str, is_markdown: bool) -> String {
    loop {
        let opened =
            start.rfind('<').and_then(|place| tag(after(start, place)).filter(|tag| start.ends_with(tag.source)));
        let lengths = match opened.zip(tag(end)) {
            Some((open, close))
                if !open.is_end && close.is_end && open.name == close.name && !is_among(&open.name, "td th") =>
            {
                (open.source.len(), close.source.len())
            }
            _ if is_markdown && ['*', '_', '~', '`'].iter().any(|c| start.ends_with(*c) && end.starts_with(*c)) => {
                (1, 1)
            }
            _ => break,
        };
        (start, end) = (before(start, start.len() - lengths.0), after(end, lengths.1));
    }
    let line = start.rsplit('\n').next().unwrap_or_default();
    let ends_line = end.strip_prefix('\n').or(end.strip_prefix("\r\n")).or(end.is_empty().then_some(end));
    match ends_line.filter(|_| is_markdown && line.chars().all(|c| " -*+#>.".contains(c) || c.is_ascii_digit())) {
        Some(next_line) => [before(start, start.len() - line.len()), next_line].concat(),
        None => [start, end].concat(),
    }
}
