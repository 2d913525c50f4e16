//! Text that must stay text.

use super::{Care, Dialect, Printer};
use crate::text::false_markup::opens_markup;
use crate::text::html::tokens;
use crate::text::python::{ESCAPABLE, FORMULA};
use crate::text::slices::{after, before, span};

impl Printer {
    pub(super) fn text(self, text: &str, starts_line: bool, line: &mut String) {
        let block_sign = if starts_line { block_sign(text) } else { None };
        let mut place = 0;
        while let Some(letter) = after(text, place).chars().next() {
            let rest = after(text, place);
            if let Some(formula) = formula(rest).filter(|_| self.care < Care::Full) {
                self.formula(formula, line);
                place += formula.len();
                continue;
            }
            let is_markup = match self.care {
                _ if letter == FORMULA || letter == '$' && self.guards_dollars && self.dialect != Dialect::Ours => true,
                Care::None => false,
                Care::Likely => block_sign == Some(place) || self.is_likely_markup(before(text, place), rest),
                Care::Full => block_sign == Some(place) || "\\`*_[]<&~=$!#".contains(letter),
            };
            match letter {
                '\u{a0}' if place == 0 && starts_line => line.push_str("&nbsp;"),
                _ if !is_markup => line.push(letter),
                _ if self.dialect == Dialect::Ours && letter.is_ascii() || ESCAPABLE.contains(letter) => {
                    line.extend(['\\', letter]);
                }
                '<' => line.push_str("&lt;"),
                '&' => line.push_str("&amp;"),
                _ => line.push_str(&format!("&#{};", u32::from(letter))),
            }
            place += letter.len_utf8();
        }
    }

    fn formula(self, formula: &str, line: &mut String) {
        // Indico pairs the inner signs of `$$…$$`, and the last one with the next formula's first.
        match formula.strip_prefix("$$").and_then(|rest| rest.strip_suffix("$$")) {
            Some(inner) if self.guards_dollars && self.dialect != Dialect::Ours => {
                line.extend(["&#36;$", inner, "$&#36;"])
            }
            _ => line.push_str(formula),
        }
    }

    /// Judges the first letter of `rest`. What stands beyond the ends of the text is unknown.
    fn is_likely_markup(self, start: &str, rest: &str) -> bool {
        let mut letters = rest.chars();
        let (previous, letter, next) = (start.chars().next_back(), letters.next(), letters.next());
        let is_between = |test: fn(char) -> bool| previous.is_some_and(test) && next.is_some_and(test);
        let is_ours = self.dialect == Dialect::Ours;
        match letter {
            Some('\\') => next.is_none_or(|c| c.is_ascii_punctuation()),
            Some('*') => !is_between(char::is_whitespace),
            Some('_') => !is_between(char::is_alphanumeric),
            Some('`') => true,
            Some(']') => next.is_some_and(|c| "(:".contains(c)),
            Some('!' | '#') => next.is_none() && (letter == Some('!') || previous == Some(' ')),
            Some('<') => opens_markup(rest) || !is_ours && next.is_some_and(|c| c.is_ascii_alphabetic() || c == '/'),
            Some('&') => tokens::reference(rest).is_some(),
            Some('~') if is_ours => !is_between(char::is_whitespace),
            Some('~' | '=') => !is_ours && next == letter,
            Some('$') => is_ours && self.guards_dollars,
            _ => false,
        }
    }
}

/// The place of the sign that would make a line start a block.
fn block_sign(line: &str) -> Option<usize> {
    match span(line, |c| c.is_ascii_digit()) {
        ("", _) => line.starts_with(['#', '>', '-', '+', '*', '=', '_', '~']).then_some(0).or_else(|| {
            let is_table_rule = line.chars().all(|c| "|:- ".contains(c));
            line.find('-').filter(|_| is_table_rule)
        }),
        (number, rest) => {
            let rest = rest.strip_prefix(['.', ')'])?;
            (rest.is_empty() || rest.starts_with(' ')).then_some(number.len())
        }
    }
}

/// The `$…$` or `$$…$$` that `text` starts with. In `$5k or $2k` there is none.
fn formula(text: &str) -> Option<&str> {
    let sign = ["$$", "$"].into_iter().find(|sign| text.starts_with(sign))?;
    let (inner, rest) = span(after(text, sign.len()), |c| c != '$');
    let is_formula = !inner.is_empty() && rest.starts_with(sign) && (sign == "$$" || inner.trim() == inner);
    is_formula.then(|| before(text, inner.len() + 2 * sign.len()))
}
