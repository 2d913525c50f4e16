//! The rules that every result follows.

use indico_model::Warning;
use serde_json::Value;

use super::split::{LARGEST_RESULT, size, split};
use super::{Call, Object, Tool, brief};

const MOST_WARNINGS: usize = 20;

/// Leaves out empty fields, except the tool's list, and adds the call's warnings.
pub(super) fn finish(result: Value, tool: &Tool, call: &Call) -> Object {
    let mut result = as_object(result);
    result.retain(|key, value| {
        // In these two, emptiness is the message: nothing changed, and no default instance.
        (key == "changed" && value.is_object())
            || key == "default"
            || prune(value)
            || (value.is_array() && tool.lists.contains(&key.as_str()))
    });
    let in_words = |Warning { message, cause }| match cause {
        Some(cause) => brief(&format!("{message} {}", call.advice(&cause))),
        None => brief(&message),
    };
    let mut warnings: Vec<_> = call.client().take_warnings().into_iter().map(in_words).collect();
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.split_off(MOST_WARNINGS).len();
        warnings.push(format!("There are {more} more warnings."));
    }
    if !warnings.is_empty() {
        result.insert("warnings".to_owned(), warnings.into());
    }
    result
}

/// The bytes that a value takes in a result.
pub fn result_size(value: &impl serde::Serialize) -> usize {
    size(&without_empty(serde_json::json!(value)))
}

pub fn without_empty(mut value: Value) -> Value {
    prune(&mut value);
    value
}

pub(super) fn as_object(result: Value) -> Object {
    if let Value::Object(result) = result { result } else { Object::from_iter([("result".to_owned(), result)]) }
}

/// Tells whether anything is left.
fn prune(value: &mut Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => {
            items.iter_mut().for_each(|item| _ = prune(item));
            !items.is_empty()
        }
        Value::Object(fields) => {
            fields.retain(|key, value| {
                if key == "changed" { *value != Value::Object(Object::new()) && !value.is_null() } else { prune(value) }
            });
            !fields.is_empty()
        }
        Value::Bool(_) | Value::Number(_) => true,
    }
}

/// A write cannot be run again for its second page, so an oversized report keeps its start and says so.
pub(super) fn cut_to_size(mut result: Object) -> Object {
    if size(&result) > LARGEST_RESULT {
        // These go before the long lists, so that they are never the part that is cut.
        for key in ["warnings", "cannot_undo", "can_undo", "change_id"] {
            if let Some(value) = result.get(key).cloned() {
                result.shift_insert(0, key.to_owned(), value);
            }
        }
    }
    let mut parts = split(result, LARGEST_RESULT).into_iter();
    let mut first = parts.next().unwrap_or_default();
    if parts.next().is_some() {
        first.insert("truncated".to_owned(), "The work is complete, but this report of it is cut short.".into());
    }
    first
}
