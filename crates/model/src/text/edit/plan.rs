//! Which letters an edit changes. Those that `find` and `text` share are not touched, so they keep their formatting.

use std::ops::Range;

use super::letters::{self, Letter, link_around, part, words};
use super::{TextEdit, source};
use crate::text::html::sanitiser::keeps_address;
use crate::text::slices::{before, shared_ends};
use crate::text::{Format, commonmark, guarding_indent, shorten};
use crate::{Cause, Error, Result};

/// Past this many changed words, an edit replaces them as one stretch.
const MOST_SPLICES: usize = 20;

pub(super) struct Splice {
    pub old: Range<usize>,
    pub new: String,
}

/// The stored text with the edit made, or `None` if that changes nothing.
pub(super) fn edited(stored: &str, format: Format, edit: &TextEdit) -> Result<Option<String>> {
    if edit.find.trim().is_empty() {
        return Err(Error::invalid_input("find must not be empty."));
    }
    let old = letters_of(stored, format);
    let text = match only_place(&words(&old), &words(&letters::of_text(&edit.find)), edit)? {
        Some(place) => as_words(stored, format, &old, place, edit)?,
        None => as_markdown(stored, format, &old, edit)?,
    };
    Ok((text != stored).then_some(text))
}

/// As they show once the text is saved, which strips its ends.
pub(super) fn letters_of(stored: &str, format: Format) -> Vec<Letter> {
    let saved = if format.is_markdown() { &guarding_indent(stored) } else { stored.trim_end() };
    letters::of_blocks(&format.shown(saved).blocks)
}

/// How many letters come before `wanted`, if it occurs.
fn only_place(text: &str, wanted: &str, edit: &TextEdit) -> Result<Option<usize>> {
    match (text.find(wanted), text.rfind(wanted)) {
        (first, last) if first == last => Ok(first.map(|first| before(text, first).chars().count())),
        _ => Err(Error::invalid_input(format!(
            "find: {:?} occurs {} times.",
            shorten(&edit.find, 80),
            text.matches(wanted).count().max(2)
        ))
        .because(Cause::WordsToEditRepeated)),
    }
}

/// `find` is words as the page shows them.
fn as_words(stored: &str, format: Format, old: &[Letter], place: usize, edit: &TextEdit) -> Result<String> {
    let (mut start, mut text) = (place, edit.text.as_str());
    if edit.find.starts_with(char::is_whitespace) {
        (start, text) = (place + 1, text.trim_start());
    }
    if edit.find.ends_with(char::is_whitespace) {
        text = text.trim_end();
    }
    let on_page = |(found, shown): (Letter, &Letter)| Letter { style: shown.style.clone(), ..found };
    let found: Vec<_> =
        letters::of_text(edit.find.trim()).into_iter().zip(old.iter().skip(start)).map(on_page).collect();
    let splices = differences(&found, &letters::of_text(text), start);
    let is_index = |letter: &Letter| letter.is_raised_or_lowered() && letter.sign.is_ascii_digit();
    let is_in_doubt = |splice: &Splice| {
        let changed = part(old, splice.old.clone());
        changed.iter().any(is_index) && is_mixed(changed) && splice.new.contains(|c: char| c.is_ascii_digit())
    };
    if splices.iter().any(is_in_doubt) {
        return Err(Error::invalid_input(
            "find has a raised or lowered digit, and text does not say which of its digits are.",
        )
        .because(Cause::EditHidesRaisedDigits));
    }
    let edited = make(stored, format, old, &splices)?;
    follow_link_text(edited, format, old, &splices)
}

/// `find` has markup or escapes, as our reader shows it, so `text` is read as standing in the same place.
fn as_markdown(stored: &str, format: Format, old: &[Letter], edit: &TextEdit) -> Result<String> {
    let tidy = |text: &str| text.replace("\r\n", "\n").replace('\u{a0}', " ");
    let (read, find) = (tidy(&format.read(stored)), tidy(&edit.find));
    if only_place(&read, &find, edit)?.is_none() {
        return Err(Error::invalid_input(format!("find: {:?} is not in the text.", shorten(&edit.find, 80)))
            .because(Cause::WordsToEditAbsent));
    }
    let wanted = letters::of_blocks(&commonmark::read(&read.replacen(&find, &edit.text, 1)).blocks);
    let splices = differences(old, &wanted, 0);
    let mut edited = make(stored, format, old, &splices)?;
    let links = |letter: &Letter| Some(letter.style.link.as_ref()?.address.clone());
    let mut got = letters_of(&edited, format);
    let other_address =
        got.iter().zip(&wanted).position(|(got, wanted)| links(got).zip(links(wanted)).is_some_and(|(a, b)| a != b));
    if let Some((place, address)) = other_address.and_then(|place| Some((place, links(wanted.get(place)?)?))) {
        edited = readdress(&edited, format, &got, place, &address)?;
        got = letters_of(&edited, format);
    }
    // Markup that `text` leaves out around new words is kept, but no other is added or taken away.
    let ((start, end), length) = (shared_ends(&signs(old), &signs(&wanted)), wanted.len());
    let fits = |(place, (got, wanted)): (usize, (&Letter, &Letter))| {
        let is_new = place >= start && place + end < length;
        let is_level = got.is_raised_or_lowered() == wanted.is_raised_or_lowered();
        let keeps_marks = is_level && got.style.has_marks_of(&wanted.style) && wanted.style.link.is_none();
        got.style == wanted.style || is_new && keeps_marks
    };
    let is_silent = edited == stored && find != tidy(&edit.text);
    if is_silent || !got.iter().zip(&wanted).enumerate().all(fits) {
        return Err(only_words());
    }
    Ok(edited)
}

fn signs(letters: &[Letter]) -> Vec<char> {
    letters.iter().map(|letter| letter.sign).collect()
}

/// Word by word if both have as many, so that each new word takes the place of an old one. `old` starts at `offset`.
fn differences(old: &[Letter], new: &[Letter], offset: usize) -> Vec<Splice> {
    let is_one_word = |a: &Letter, b: &Letter| !a.is_gap() && !b.is_gap();
    let (old_words, new_words) = (old.chunk_by(is_one_word), new.chunk_by(is_one_word));
    let (mut splices, mut place) = (Vec::new(), offset);
    let mut lines_up = old_words.clone().count() == new_words.clone().count();
    for (old, new) in old_words.zip(new_words) {
        lines_up &= old.iter().any(Letter::is_gap) == new.iter().any(Letter::is_gap);
        splices.extend((signs(old) != signs(new)).then(|| splice(old, new, place)));
        place += old.len();
    }
    if lines_up && splices.len() <= MOST_SPLICES { splices } else { vec![splice(old, new, offset)] }
}

/// The letters between those that both share. New letters look like those that they replace, which would make
/// `1<sup>er</sup>` into `1<sup>5</sup>`; such a word is replaced whole, unless its new letters are raised too.
fn splice(old: &[Letter], new: &[Letter], offset: usize) -> Splice {
    let (mut start, mut end) = shared_ends(&signs(old), &signs(new));
    let (changed, added) = (part(old, start..old.len() - end), part(new, start..new.len() - end));
    let model = changed.first().or(start.checked_sub(1).and_then(|previous| old.get(previous)));
    let is_raised = |letter: Option<&Letter>| letter.is_some_and(Letter::is_raised_or_lowered);
    let rises = added.first().is_some_and(|first| !first.is_gap()) && is_raised(model) && !is_raised(added.first());
    let word_start = start - part(old, 0..start).iter().rev().take_while(|letter| !letter.is_gap()).count();
    if rises && is_mixed(part(old, word_start..old.len() - end)) {
        start = word_start;
        end -= part(old, old.len() - end..old.len()).iter().take_while(|letter| letter.is_raised_or_lowered()).count();
    }
    Splice {
        old: offset + start..offset + old.len() - end,
        new: signs(part(new, start..new.len() - end)).into_iter().collect(),
    }
}

/// Whether some letters are on the line and some are not.
fn is_mixed(letters: &[Letter]) -> bool {
    letters.iter().any(Letter::is_raised_or_lowered)
        && !letters.iter().all(|it| it.is_gap() || it.is_raised_or_lowered())
}

/// Makes the last splice first, which leaves the places of the others as they are.
fn make(stored: &str, format: Format, old: &[Letter], splices: &[Splice]) -> Result<String> {
    let (mut text, mut letters) = (stored.to_owned(), old.to_vec());
    for splice in splices.iter().rev() {
        let overwrites = !splice.new.is_empty() && part(old, splice.old.clone()).iter().any(Letter::is_structure);
        if overwrites || letters::of_text(&splice.new).iter().any(Letter::is_structure) {
            return Err(only_words());
        }
        (text, letters) = source::splice(&text, format, &letters, splice).ok_or_else(only_words)?;
    }
    Ok(text)
}

/// A link that shows its own address would otherwise show the new one and lead to the old.
fn follow_link_text(edited: String, format: Format, old: &[Letter], splices: &[Splice]) -> Result<String> {
    let new = letters_of(&edited, format);
    let moved = |Splice { old: range, .. }: &Splice| {
        let was = link_around(old, range.start).or_else(|| link_around(old, range.start.checked_sub(1)?))?;
        let address = &old.get(was.start)?.style.link.as_ref()?.address;
        let old_text = words(part(old, was.clone()));
        let scheme = address.trim_end_matches('/').strip_suffix(old_text.trim_end_matches('/'));
        let scheme = scheme.filter(|scheme| ["", "http://", "https://", "mailto:"].contains(scheme))?;
        let earlier = splices.iter().filter(|splice| splice.old.start < was.start);
        let start = earlier
            .fold(was.start, |start, splice| (start + splice.new.chars().count()).saturating_sub(splice.old.len()));
        let text = words(part(&new, link_around(&new, start)?));
        let text = text.split(' ').next().filter(|text| text.contains('.'))?;
        let is_whole = text.contains("://") || text.starts_with("mailto:");
        let scheme = if is_whole {
            ""
        } else if scheme.is_empty() {
            None?
        } else {
            scheme
        };
        Some((start, [scheme, text].concat()))
    };
    splices.iter().filter_map(moved).try_fold(edited.clone(), |text, (place, address)| {
        readdress(&text, format, &letters_of(&text, format), place, &address)
    })
}

fn readdress(stored: &str, format: Format, letters: &[Letter], place: usize, address: &str) -> Result<String> {
    let edited = source::readdress(stored, format, letters, place, address).filter(|_| keeps_address(address));
    edited
        .ok_or_else(|| Error::invalid_input(format!("The link cannot be made to lead to {:?}.", shorten(address, 80))))
}

fn only_words() -> Error {
    Error::invalid_input(
        "An edit changes words within a paragraph or cell, and this one would change formatting or layout too.",
    )
    .because(Cause::EditChangesLayout)
}
