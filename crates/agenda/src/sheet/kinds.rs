//! Words that say what a row is.

use indico_model::text::{fold, is_among};

use super::columns::letters;
use crate::ItemKind;

const KINDS: [(ItemKind, &str); 3] = [
    (ItemKind::Contribution, "contribution talk presentation"),
    (ItemKind::SessionBlock, "sessionblock block session"),
    (ItemKind::Subcontribution, "subcontribution subtalk subitem"),
];
const BREAKS: &str = "break coffeebreak lunchbreak teabreak coffee lunch tea dinner breakfast refreshments pause \
    kaffeepause mittagspause mittagessen pausecafe pausedejeuner cafe dejeuner repas diner pausa pranzo comida almuerzo";
const BESIDE_BREAKS: &str = "morning afternoon short and conference";
const HEADINGS: &str = "session sessions talks papers presentations orals posters sitzung sesion sessione";
/// These head something only with a number, unlike in "Block ciphers on a fast track".
const NUMBERED_HEADINGS: &str = "block track part";
const CALLED_OFF: &str = "rejected reject withdrawn cancelled canceled declined decline deleted retracted abgelehnt \
    abgesagt zuruckgezogen annule annulee refuse refusee retire retiree cancelado cancelada rechazado rechazada";
const GOING_AHEAD: &str = "accepted confirmed scheduled yes";

fn words(text: &str) -> Vec<String> {
    fold(text).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The kind that a Type cell names.
pub(super) fn named(text: &str) -> Option<ItemKind> {
    let word = letters(text);
    let kind = KINDS.iter().find(|(_, names)| is_among(&word, names)).map(|(kind, _)| *kind);
    kind.or(is_break(text).then_some(ItemKind::Break))
}

/// Whether a text says no more than "Morning coffee (30 min)".
pub(super) fn is_break(text: &str) -> bool {
    let words = words(text.split(['(', '[']).next().unwrap_or(text));
    words.iter().any(|word| is_among(word, BREAKS))
        && words.iter().all(|word| is_among(word, BREAKS) || is_among(word, BESIDE_BREAKS))
}

/// Whether a title is such as "Session 2", "Session: Optics" or "Contributed talks".
pub(super) fn is_heading(title: &str) -> bool {
    let words = words(title.split([':', '(']).next().unwrap_or(title));
    let is_label = |word: &String| {
        word.len() == 1 || word.contains(|c: char| c.is_ascii_digit()) || word.chars().all(|c| "ivx".contains(c))
    };
    let is_numbered = |pair: &[String]| matches!(pair, [word, label] if (is_among(word, HEADINGS) || is_among(word, NUMBERED_HEADINGS)) && is_label(label));
    words.last().is_some_and(|word| is_among(word, HEADINGS)) || words.windows(2).take(3).any(is_numbered)
}

pub(super) fn is_called_off(state: &str) -> bool {
    let words = words(state);
    let has = |list| words.iter().any(|word| is_among(word, list));
    if has("not") { has("accepted") } else { has(CALLED_OFF) || words == ["no"] }
}

pub(super) fn is_going_ahead(state: &str) -> bool {
    is_among(&letters(state), GOING_AHEAD)
}
