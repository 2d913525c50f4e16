//! One spelling for what slides, TeX and keyboards each write their own way.

use super::fold;

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₊₋";
/// A space beside one of these means nothing.
const OPERATORS: &str = "±×·⋅*∗=<>≤≥≈/%";
const TIMES: &str = "×·⋅*∗";

pub(super) fn is_dash(letter: char) -> bool {
    matches!(letter, '−' | '‐'..='—')
}

pub(super) fn ends_in_digit(text: &str) -> bool {
    text.ends_with(|last: char| last.is_ascii_digit())
}

/// Folded, with `10⁻¹³` and `10^{-13}` as `10^-13`, `fb⁻¹` as `fb-1`, `13 TeV` as `13tev` and `b-tag` as `btag`.
/// Digits that stand apart stay apart.
pub(super) fn plain(text: &str) -> String {
    let folded = fold(&with_script_marks(text)).replace('⁄', "/").replace("+/-", "±").replace("+-", "±");
    tightened(&without_script_marks(&folded))
}

/// Folding alone would make 10⁵³ a 1053, and 1½ an 11⁄2.
fn with_script_marks(text: &str) -> String {
    let (mut marked, mut open) = (String::with_capacity(text.len()), None);
    for letter in text.chars() {
        let mark = match letter {
            _ if letter.is_ascii() => None,
            _ if SUPERSCRIPTS.contains(letter) => Some('^'),
            _ if SUBSCRIPTS.contains(letter) => Some('_'),
            '¼'..='¾' | '⅐'..='⅞' => Some(' '),
            _ => None,
        };
        if mark != open {
            marked.extend(mark.or(letter.is_ascii_digit().then_some(' ')));
            open = mark;
        }
        match letter {
            '⁻' | '₋' => marked.push('-'),
            _ if is_dash(letter) => marked.push('-'),
            '\u{ad}' | '\u{200b}' => {}
            _ => marked.push(letter),
        }
    }
    marked
}

/// A mark stays only after a digit, and its brackets go.
fn without_script_marks(text: &str) -> String {
    let (mut bare, mut closing) = (String::with_capacity(text.len()), None);
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        if letter == '^' || letter == '_' {
            bare.extend(ends_in_digit(&bare).then_some(letter));
            closing = letters.next_if(|next| "({".contains(*next)).map(|it| if it == '(' { ')' } else { '}' });
        } else if closing.take_if(|closing| *closing == letter).is_some() {
            bare.extend(letters.peek().filter(|next| next.is_ascii_digit()).map(|_| ' '));
        } else {
            bare.push(letter);
        }
    }
    bare
}

fn tightened(text: &str) -> String {
    let (mut tight, mut last) = (String::with_capacity(text.len()), ' ');
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_idle = match letter {
            ' ' => letters.peek().is_some_and(|next| {
                let is_factor = || tight.strip_suffix('x').is_some_and(ends_in_digit) && next.is_ascii_digit();
                last.is_ascii_digit() && next.is_alphabetic()
                    || OPERATORS.contains(last)
                    || OPERATORS.contains(*next)
                    || last == 'x' && is_factor()
            }),
            // Also where a word is parted at the end of a line.
            '-' if last.is_alphabetic() => {
                let is_in_word = letters.clone().find(|next| *next != ' ').is_some_and(char::is_alphabetic);
                letters.next_if(|next| is_in_word && *next == ' ');
                is_in_word
            }
            _ => false,
        };
        if !is_idle {
            tight.push(if letter == '×' || last.is_ascii_digit() && TIMES.contains(letter) { 'x' } else { letter });
            last = letter;
        }
    }
    tight
}

/// A number at either end of the term must be the text's whole number: 97.3 is not in 197.3, nor in 97.35.
pub(super) fn occurs(term: &str, text: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let stem = term.trim_end_matches(is_digit);
    let (ends_in_decimals, ends_in_index) = (stem.ends_with(['.', ',']), stem.ends_with(char::is_alphabetic));
    // A comma may also part the items of a list, unless the term has one itself.
    let is_inner = |sign: char| sign == '.' || ",'".contains(sign) && term.contains(sign);
    text.match_indices(term).any(|(at, _)| {
        let (before, after) = (text.get(..at).unwrap_or_default(), text.get(at + term.len()..).unwrap_or_default());
        let after = if ends_in_decimals { after.trim_start_matches('0') } else { after };
        let begins_earlier = before.strip_suffix(is_inner).unwrap_or(before).ends_with(is_digit);
        let goes_on = after.strip_prefix(is_inner).filter(|_| !ends_in_index).unwrap_or(after).starts_with(is_digit);
        !(term.starts_with(is_digit) && begins_earlier || term.ends_with(is_digit) && goes_on)
    })
}
