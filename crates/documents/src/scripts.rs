//! Exponents, indices and fractions on one line of text, so that 10⁵³ never reads as 1053.

const PLAIN: &str = "0123456789+-−–=()";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎";
/// Signs that mean the same wherever they stand.
const MARKS: &str = "′″'’*∗⋆†‡§°®©™,.";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Level {
    #[default]
    Base,
    Raised,
    Lowered,
}

/// Text that arrives in parts, each on its level.
#[derive(Default)]
pub(crate) struct Writer {
    text: String,
    /// How a script is spelt depends on all of it, and on what follows.
    script: String,
    level: Level,
}

impl Writer {
    pub fn push(&mut self, level: Level, part: &str) {
        if part.is_empty() {
            return;
        }
        if level != self.level {
            self.settle(level == Level::Base && part.starts_with(char::is_alphanumeric));
            self.level = level;
        }
        if level == Level::Base { &mut self.text } else { &mut self.script }.push_str(part);
    }

    /// All so far, for adding a separator.
    pub fn text(&mut self) -> &mut String {
        self.settle(false);
        &mut self.text
    }

    /// `None` after a script.
    pub fn last_word(&self) -> Option<&str> {
        self.text.rsplit(' ').next().filter(|_| self.script.is_empty())
    }

    /// Adds `separator` unless the text is empty or ends in one.
    pub fn separate(&mut self, separator: char) {
        let text = self.text();
        if separator != ' ' {
            text.truncate(text.trim_end_matches(' ').len());
        }
        if !text.is_empty() && !text.ends_with([separator, '\n', '\t']) {
            text.push(separator);
        }
    }

    /// Ends a table's cell or row.
    pub fn end_with(&mut self, separator: char, instead_of: char) {
        let text = self.text();
        if text.ends_with(instead_of) {
            text.pop();
        }
        text.push(separator);
    }

    pub fn finish(mut self) -> String {
        self.settle(false);
        self.text
    }

    fn settle(&mut self, is_before_word: bool) {
        if self.script.is_empty() {
            return;
        }
        let whole = std::mem::take(&mut self.script);
        let (script, has_space_after) = (whole.trim(), whole.ends_with(char::is_whitespace));
        if whole.starts_with(char::is_whitespace) && !script.is_empty() {
            self.text.push(' ');
        }
        let (sign, forms) = if self.level == Level::Raised { ('^', RAISED) } else { ('_', LOWERED) };
        let form_of = |letter| PLAIN.chars().zip(forms.chars()).find(|pair| pair.0 == letter).map(|pair| pair.1);
        let is_ordinal = matches!(script, "st" | "nd" | "rd" | "th") && self.text.ends_with(char::is_numeric);
        // A space may stand beside a sign, but not between two numbers.
        let has_one_number = script.split_whitespace().filter(|word| word.contains(char::is_numeric)).count() <= 1;
        let forms: Option<String> = script.chars().filter(|c| *c != ' ' || !has_one_number).map(form_of).collect();
        if let Some(forms) = forms {
            self.text.push_str(&forms);
        } else if self.level == Level::Raised && matches!(script, "◦" | "∘") {
            self.text.push('°');
        } else if self.level == Level::Raised && (is_ordinal || script.chars().all(|letter| MARKS.contains(letter))) {
            self.text.push_str(script);
        } else {
            let is_one_word = script.chars().count() == 1 || script.chars().all(char::is_alphabetic);
            let is_bare = is_one_word && (has_space_after || !is_before_word);
            self.text.push(sign);
            self.text.extend(if is_bare { ["", script, ""] } else { ["{", script, "}"] });
        }
        if has_space_after {
            self.text.push(' ');
        }
    }
}

/// With a space on either side, or 1½ would read as 11/2.
pub(crate) fn fraction(above: &str, below: &str) -> String {
    let term = |term: &str, is_whole: fn(char) -> bool| match term.trim() {
        term if term.chars().all(is_whole) || term.chars().count() == 1 => term.to_owned(),
        term => format!("({term})"),
    };
    let above = term(above, |letter| letter.is_alphanumeric() || "._".contains(letter));
    // 1/2π could be read either way.
    let below = match below.trim().starts_with(char::is_numeric) {
        true => term(below, |letter| letter.is_numeric() || letter == '.'),
        false => term(below, |letter| letter.is_alphanumeric() || letter == '_'),
    };
    format!(" {above}/{below} ")
}
