//! Parts of a string that are empty, and not a panic, where an offset is wrong.

pub(super) fn before(text: &str, end: usize) -> &str {
    text.get(..end).unwrap_or_default()
}

pub(super) fn after(text: &str, start: usize) -> &str {
    text.get(start..).unwrap_or_default()
}

/// The opening run of characters that pass `test`, and the rest.
pub(super) fn span(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    let rest = text.trim_start_matches(test);
    (before(text, text.len() - rest.len()), rest)
}

/// Whether its last backslash, if it ends in one, escapes what follows.
pub(super) fn ends_in_escape(text: &str) -> bool {
    !(text.len() - text.trim_end_matches('\\').len()).is_multiple_of(2)
}

/// How many items two sequences share at their start, and how many of the others at their end.
pub(super) fn shared_ends<T: PartialEq>(one: &[T], other: &[T]) -> (usize, usize) {
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let from_end = one.iter().skip(start).rev().zip(other.iter().skip(start).rev());
    (start, from_end.take_while(|(a, b)| a == b).count())
}
