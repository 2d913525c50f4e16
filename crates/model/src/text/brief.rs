//! Long texts and lists, cut down for messages and reports.

use super::slices::shared_ends;

/// At most `limit` characters, with an ellipsis where it was cut.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit).and_then(|(end, _)| text.get(..end)) {
        Some(start) => format!("{start}…"),
        None => text.to_owned(),
    }
}

/// Items for a message, separated by commas; past `limit` they are only counted.
pub fn comma_list<T: std::fmt::Display>(items: impl IntoIterator<Item = T>, limit: usize) -> String {
    let mut items = items.into_iter();
    let named: Vec<_> = items.by_ref().take(limit).map(|item| item.to_string()).collect();
    match items.count() {
        0 if named.is_empty() => "none".to_owned(),
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// Two texts from shortly before their first difference to shortly after their last, in about `limit` characters each.
/// Texts that fit are left whole.
pub fn differing_parts(one: &str, other: &str, limit: usize) -> [String; 2] {
    const CONTEXT: usize = 40;
    let texts = [one, other].map(|text| text.chars().collect::<Vec<_>>());
    let [one, other] = &texts;
    let (start, end) = if one.len().max(other.len()) > limit { shared_ends(one, other) } else { (0, 0) };
    let (start, end) = (start.saturating_sub(CONTEXT), end.saturating_sub(CONTEXT));
    let cut = |length: usize| if length > 0 { "…" } else { "" };
    texts.map(|text| {
        let part = text.get(start..text.len() - end).unwrap_or_default();
        // Where the differences are far apart, the first and the last are shown.
        let (head, tail) = part.split_at(if part.len() > limit { limit / 2 } else { part.len() });
        let skipped = tail.len().saturating_sub(limit / 2);
        let (head, tail): (String, String) = (head.iter().collect(), tail.iter().skip(skipped).collect());
        [cut(start), &head, cut(skipped), &tail, cut(end)].concat()
    })
}
