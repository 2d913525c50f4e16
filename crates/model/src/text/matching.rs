//! Matching names and choices as people type them.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::comma_list;
use crate::{Error, Result};

/// Lower case without accents, and with single spaces: `" Müller "` and `"muller"` fold alike.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        if word.is_ascii() {
            folded.extend(word.bytes().map(|byte| char::from(byte.to_ascii_lowercase())));
            continue;
        }
        for letter in word.nfkd().filter(|letter| !is_combining_mark(*letter)).flat_map(char::to_lowercase) {
            // Unicode does not decompose these.
            match letter {
                'ß' => folded.push_str("ss"),
                'æ' => folded.push_str("ae"),
                'œ' => folded.push_str("oe"),
                'ø' => folded.push('o'),
                'ł' => folded.push('l'),
                'đ' => folded.push('d'),
                'ı' => folded.push('i'),
                other => folded.push(other),
            }
        }
    }
    folded
}

/// With each accent and its letter as one character, as they are typed on most systems.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// A switch or the answer to a yes/no question, also as a French or German page shows it.
pub fn yes_or_no(word: &str) -> Option<bool> {
    match fold(word).as_str() {
        "yes" | "true" | "1" | "on" | "oui" | "ja" => Some(true),
        "no" | "false" | "0" | "off" | "non" | "nein" => Some(false),
        _ => None,
    }
}

/// [`yes_or_no`] for an answer or a cell, where a cross or a tick is a yes.
pub fn is_ticked(text: &str) -> Option<bool> {
    match fold(text).as_str() {
        "x" | "×" | "✓" | "✔" | "☑" | "☒" | "✅" | "√" | "si" => Some(true),
        "☐" => Some(false),
        _ => yes_or_no(text),
    }
}

/// The one option that has `wanted` among its names. An exact spelling wins over one in another case or without accents.
pub fn pick<'a, T>(
    options: impl IntoIterator<Item = &'a T>,
    wanted: &str,
    names: impl Fn(&'a T) -> Vec<&'a String>,
) -> Result<&'a T> {
    let options: Vec<_> = options.into_iter().collect();
    let named = |same: &dyn Fn(&str) -> bool| -> Vec<_> {
        options.iter().copied().filter(|option| names(option).iter().any(|name| same(name))).collect()
    };
    let (exact, folded) = (named(&|name| name == wanted.trim()), fold(wanted));
    match if exact.is_empty() { named(&|name| fold(name) == folded) } else { exact }.as_slice() {
        [only] => Ok(only),
        [] => {
            let offered =
                comma_list(options.iter().filter_map(|option| Some(format!("{:?}", names(option).first()?))), 40);
            Err(Error::invalid_input(format!("{wanted:?} is not one of the choices, which are: {offered}.")))
        }
        several => {
            Err(Error::invalid_input(format!("{wanted:?} names {} choices; rename one in Indico.", several.len())))
        }
    }
}

/// Indico strips what it is sent, and browsers leave either line ending.
pub fn is_same_text(one: &str, other: &str) -> bool {
    one.trim().lines().eq(other.trim().lines())
}

/// Whether `name` is among the words of `names`.
pub fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// As a page shows it: trimmed, and with any run of white space as one space.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
