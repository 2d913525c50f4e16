//! Cuts an object that is too large for one result into several that lose nothing.

use serde::Serialize;
use serde_json::Value;

use super::Object;

/// Bytes of JSON. It leaves room under the promised 25,000 characters for a cursor and a count.
pub(super) const LARGEST_RESULT: usize = 24_700;
/// Scalars up to this size (ids, titles, times) are repeated in every part.
const LARGEST_LABEL: usize = 250;
/// For the key of a piece, and the mark on a later part.
const OVERHEAD: usize = 100;

pub(super) fn size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}

/// The fields that say what an object is, as far as they fit in `room`.
pub(super) fn labels(object: &Object, mut room: usize) -> Object {
    let mut fits = |key: &String, value: &Value| {
        let needed = size(key) + size(value) + 2;
        let is_label = !value.is_array() && !value.is_object() && needed <= LARGEST_LABEL.min(room);
        room -= if is_label { needed } else { 0 };
        is_label
    };
    object.iter().filter(|(key, value)| fits(key, value)).map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// Parts of at most `room` bytes. Each has the object's labels and the next pieces of its long texts and lists; all
/// but the first say `continued: true`.
pub(super) fn split(object: Object, room: usize) -> Vec<Object> {
    if size(&object) <= room {
        return vec![object];
    }
    let labels = labels(&object, room / 4);
    let mut parts = Vec::new();
    let mut part = labels.clone();
    for (key, value) in object.into_iter().filter(|(key, _)| !labels.contains_key(key)) {
        let free = |part: &Object| room.saturating_sub(size(part) + size(&key) + OVERHEAD);
        // A long list starts on the current part if a fair share of it is free.
        let piece_room =
            if size(&value) > free(&labels) && free(&part) > room / 2 { free(&part) } else { free(&labels) };
        for piece in pieces(value, piece_room.max(OVERHEAD)) {
            if part.contains_key(&key) || size(&piece) > free(&part) {
                parts.push(std::mem::replace(&mut part, labels.clone()));
                part.insert("continued".to_owned(), true.into());
            }
            part.insert(key.clone(), piece);
        }
    }
    parts.push(part);
    parts
}

pub(super) fn pieces(value: Value, room: usize) -> Vec<Value> {
    match value {
        _ if size(&value) <= room => vec![value],
        Value::String(text) => cut_text(&text, room),
        Value::Object(object) => split(object, room).into_iter().map(Value::Object).collect(),
        Value::Array(items) => {
            let (mut groups, mut group, mut used) = (Vec::new(), Vec::new(), 2);
            for item in items.into_iter().flat_map(|item| pieces(item, room.saturating_sub(3))) {
                let needed = size(&item) + 1;
                if used + needed > room && !group.is_empty() {
                    groups.push(Value::Array(std::mem::take(&mut group)));
                    used = 2;
                }
                used += needed;
                group.push(item);
            }
            groups.push(group.into());
            groups
        }
        scalar => vec![scalar],
    }
}

/// Cuts after a line or a word where it can. The pieces, joined, are the text.
fn cut_text(mut text: &str, room: usize) -> Vec<Value> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let mut used = 2;
        let mut overflows = |letter: char| {
            used += if letter < ' ' || letter == '"' || letter == '\\' { size(&letter) - 2 } else { letter.len_utf8() };
            used > room
        };
        let end = text.char_indices().find(|(index, letter)| overflows(*letter) && *index > 0).map(|(index, _)| index);
        let natural = |end: usize| {
            let after = |mark| text.get(..end)?.rfind(mark).filter(|index| *index > end / 2).map(|index| index + 1);
            after('\n').or_else(|| after(' ')).unwrap_or(end)
        };
        let (piece, rest) = end.and_then(|end| text.split_at_checked(natural(end))).unwrap_or((text, ""));
        pieces.push(piece.into());
        text = rest;
    }
    pieces
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn parts_fit_and_join_up_to_the_whole() {
        let text = "Zürich \"quoted\"\tline\n".repeat(900) + &"x".repeat(5000);
        let people: Vec<_> = (0..700).map(|n| json!({"last_name": format!("Author {n}")})).collect();
        let whole = json!({"id": 7, "text": text, "people": people});
        let parts = split(whole.as_object().unwrap().clone(), 3000);

        assert!(parts.iter().all(|part| size(part) <= 3000 && part["id"] == 7));
        assert!(parts.iter().skip(1).all(|part| part["continued"] == true));
        assert_eq!(parts.iter().filter_map(|part| part.get("text")?.as_str()).collect::<String>(), text);
        let joined: Vec<_> =
            parts.iter().filter_map(|part| part.get("people")?.as_array()).flatten().cloned().collect();
        assert_eq!(joined, people);
    }
}
