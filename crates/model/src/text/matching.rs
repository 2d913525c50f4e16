//! Matching words and names as people type them.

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

/// The words of a query. All must occur, in any order, case or accents; no words match everything.
#[derive(Debug, Clone, Default)]
pub struct Words(Vec<String>);

impl Words {
    pub fn new(query: Option<&str>) -> Self {
        let query = fold(query.unwrap_or_default());
        let words = query.split([' ', '"', '“', '”']).filter(|word| !word.is_empty());
        Self(words.map(str::to_owned).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn any_in(&self, text: &str) -> bool {
        let text = fold(text);
        self.0.iter().any(|word| text.contains(word))
    }

    pub fn all_in<T: AsRef<str>>(&self, texts: impl IntoIterator<Item = T>) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let texts: Vec<_> = texts.into_iter().map(|text| fold(text.as_ref())).collect();
        self.0.iter().all(|word| texts.iter().any(|text| text.contains(word)))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_ignore_case_accents_order_and_quotes() {
        let words = Words::new(Some("\"tracking\" MULLER"));
        assert!(words.all_in(["Fast Tracking", "Anna Müller"]));
        assert!(!words.all_in(["Fast Tracking", "Anna Miller"]));
    }
}
