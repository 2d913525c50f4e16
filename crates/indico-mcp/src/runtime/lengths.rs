//! How long an argument may be, and a message about it.

use indico_model::text::shorten;
use indico_model::{Error, Result};

/// Texts that people write at length. Only the size of a request limits them.
const PROSE: &[&str] = &["answer", "comment", "description", "find", "introduction", "reason", "text", "value"];
/// What is searched for travels in an address, of which servers take a few kilobytes.
const SOUGHT: &[&str] = &["query", "speaker"];
const LONGEST_SOUGHT: usize = 1000;
/// Names, links, paths and all the rest.
const LONGEST_OTHER: usize = 8000;
/// For a list whose schema names no limit.
pub(super) const MOST_ITEMS: u64 = 10_000;

const LONGEST_WORD: usize = 300;
const LONGEST_MESSAGE: usize = 6000;

/// `path` is the argument's place: `items[3].description`.
pub(super) fn check(path: &str, text: &str) -> Result<()> {
    let name = path.rsplit('.').next().and_then(|last| last.split('[').next()).unwrap_or(path);
    let limit = match name {
        _ if PROSE.contains(&name) => return Ok(()),
        _ if SOUGHT.contains(&name) => LONGEST_SOUGHT,
        _ => LONGEST_OTHER,
    };
    match text.chars().count() {
        length if length <= limit => Ok(()),
        length => Err(Error::too_large(format!("{path} has {length} characters; the limit is {limit}."))),
    }
}

/// A message that stays short whatever it quotes. It keeps its start and its end, which hold the cause and the advice.
pub(crate) fn brief(message: &str) -> String {
    let words: Vec<_> = message.split(' ').map(|word| shorten(word, LONGEST_WORD)).collect();
    let message = words.join(" ");
    match message.chars().count() {
        ..=LONGEST_MESSAGE => message,
        length => {
            let end: String = message.chars().skip(length - LONGEST_MESSAGE / 2).collect();
            shorten(&message, LONGEST_MESSAGE / 2) + &end
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_keeps_its_cause_and_its_advice() {
        for quoted in ["é".repeat(100_000), "é ".repeat(100_000)] {
            let message = brief(&format!("start: {quoted:?} is no time. Write 14:30."));
            assert!(message.starts_with("start: \"é") && message.ends_with(" is no time. Write 14:30."));
            assert!(message.chars().count() <= LONGEST_MESSAGE + 1);
        }
        assert_eq!(brief("Two  spaces,\nand a line."), "Two  spaces,\nand a line.");
    }
}
