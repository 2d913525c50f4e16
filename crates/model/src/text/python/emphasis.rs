//! Emphasis. Unlike CommonMark, Python-Markdown pairs stars whatever stands beside them.

use super::Renderer;
use crate::text::slices::{after, before};

impl Renderer {
    pub(super) fn emphasis(&mut self, text: &str, start: usize) -> Option<(usize, Option<String>)> {
        let sign = text.get(start..=start)?;
        let run = after(text, start).bytes().take(3).take_while(|byte| sign.as_bytes() == [*byte]).count();
        let is_word = |letter: Option<char>| letter.is_some_and(|c| c.is_alphanumeric() || c == '_');
        let nested = if run == 3 { self.opened_together(text, start, sign) } else { None };
        if nested.is_some() || sign == "_" && is_word(before(text, start).chars().next_back()) {
            return nested;
        }
        if run == 2
            && let Some(nested) = self.closed_together(text, start, sign)
        {
            return Some(nested);
        }
        [(2, "strong"), (1, "em")].into_iter().find_map(|(length, tag)| {
            let ends_word =
                |place| !before(text, place).ends_with('_') && !is_word(after(text, place + length).chars().next());
            if run < length || run > length && (sign == "_" || length == 1) {
                return None;
            }
            let end =
                self.find(text, start + length + 1, &sign.repeat(length), |place| sign == "*" || ends_word(place))?;
            Some((end + length, Some(format!("<{tag}>{}</{tag}>", self.inline(text.get(start + length..end)?)))))
        })
    }

    /// `***a* b**` and `***a** b*`.
    fn opened_together(&mut self, text: &str, start: usize, sign: &str) -> Option<(usize, Option<String>)> {
        [(1, "em", "strong"), (2, "strong", "em")].into_iter().find_map(|(length, inner, outer)| {
            let middle = self.find(text, start + 4, &sign.repeat(length), |_| true)?;
            let end = self.find(text, middle + length, &sign.repeat(3 - length), |_| true)?;
            let (first, second) =
                (self.inline(text.get(start + 3..middle)?), self.inline(text.get(middle + length..end)?));
            Some((end + 3 - length, Some(format!("<{outer}><{inner}>{first}</{inner}>{second}</{outer}>"))))
        })
    }

    /// `**a *b***`.
    fn closed_together(&mut self, text: &str, start: usize, sign: &str) -> Option<(usize, Option<String>)> {
        let middle =
            self.find(text, start + 3, sign, |_| true).filter(|middle| !after(text, middle + 1).starts_with(sign))?;
        let end = self.find(text, middle + 2, &sign.repeat(3), |_| true)?;
        let (first, second) = (self.inline(text.get(start + 2..middle)?), self.inline(text.get(middle + 1..end)?));
        Some((end + 3, Some(format!("<strong>{first}<em>{second}</em></strong>"))))
    }
}
