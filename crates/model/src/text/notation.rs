//! One spelling for what slides, TeX and keyboards each write their own way.

use super::fold;

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₊₋";
/// A space beside one of these means nothing.
const OPERATORS: &str = "±×·=<>≤≥≈/%";

pub(super) fn is_dash(letter: char) -> bool {
    matches!(letter, '−' | '‐'..='—')
}

/// Folded, with `10⁻¹³` and `10^{-13}` as `10^-13`, `fb⁻¹` as `fb-1`, `13 TeV` as `13tev` and `b-tag` as `btag`.
/// Digits that stand apart stay apart.
pub(super) fn plain(text: &str) -> String {
    tightened(&without_script_marks(&fold(&with_script_marks(text)).replace("+/-", "±")))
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
            bare.extend(bare.ends_with(|last: char| last.is_ascii_digit()).then_some(letter));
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
                last.is_ascii_digit() && next.is_alphabetic() || OPERATORS.contains(last) || OPERATORS.contains(*next)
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
            tight.push(if letter == '×' { 'x' } else { letter });
            last = letter;
        }
    }
    tight
}

/// The ways in which a plain term may stand in a plain text.
pub(super) fn spellings(term: &str) -> Vec<String> {
    let mut spellings = vec![term.to_owned()];
    for (at, sign) in term.match_indices(['-', '.', ',']) {
        let (before, after) = (term.get(..at).unwrap_or_default(), term.get(at + 1..).unwrap_or_default());
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        if digits == 0 || !before.ends_with(|last: char| last.is_ascii_digit()) {
            continue;
        }
        match sign {
            "-" => spellings.push(format!("{before}^-{after}")),
            // Either may part thousands.
            _ if digits == 3 && before.trim_start_matches('-') != "0" => {}
            "." => spellings.push(format!("{before},{after}")),
            _ => spellings.push(format!("{before}.{after}")),
        }
    }
    spellings
}

/// A number at either end of the term must be the text's whole number: 97.3 is not in 197.3, nor in 97.35.
pub(super) fn occurs(term: &str, text: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let ends_in_decimals = term.trim_end_matches(is_digit).ends_with(['.', ',']);
    text.match_indices(term).any(|(at, _)| {
        let (before, after) = (text.get(..at).unwrap_or_default(), text.get(at + term.len()..).unwrap_or_default());
        let after = if ends_in_decimals { after.trim_start_matches('0') } else { after };
        let begins_earlier = before.strip_suffix('.').unwrap_or(before).ends_with(is_digit);
        let goes_on = after.strip_prefix('.').unwrap_or(after).starts_with(is_digit);
        !(term.starts_with(is_digit) && begins_earlier || term.ends_with(is_digit) && goes_on)
    })
}
