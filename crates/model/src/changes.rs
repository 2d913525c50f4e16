//! Old and new values.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::text::{differing_parts, shorten};

/// Whole values by field. As JSON it is `{field: {from, to}}`, with long ones cut down to where they differ.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Changes {
    fields: Vec<(String, [Value; 2])>,
    is_removal: bool,
}

/// Enough to recognise a text; the whole of it can be read.
const LONGEST_TEXT: usize = 300;

impl Changes {
    /// The keys whose values differ between two JSON objects.
    pub fn between(before: &Value, after: &Value) -> Self {
        let mut changes = Self::default();
        for (field, to) in after.as_object().into_iter().flatten() {
            changes.note(field, before.get(field).unwrap_or(&Value::Null), to);
        }
        changes
    }

    /// Something new, with the filled fields of this JSON object.
    pub fn creating(values: Value) -> Self {
        let fields = filled_fields(values).into_iter().map(|(field, to)| (field, [Value::Null, to])).collect();
        Self { fields, is_removal: false }
    }

    /// The end of something that had these values.
    pub fn removing(values: Value) -> Self {
        let fields = filled_fields(values).into_iter().map(|(field, from)| (field, [from, Value::Null])).collect();
        Self { fields, is_removal: true }
    }

    /// Records a field, unless it stayed the same.
    pub fn note<T: Serialize + PartialEq>(&mut self, field: &str, from: T, to: T) {
        if from != to {
            self.set(field.to_owned(), [json!(from), json!(to)]);
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.fields.into_iter().for_each(|(field, values)| self.set(field, values));
    }

    /// For a part of something: `title` becomes `question 2 title`.
    pub fn under(mut self, part: &str) -> Self {
        self.fields.iter_mut().for_each(|(field, _)| *field = format!("{part} {field}"));
        self
    }

    pub fn has(&self, field: &str) -> bool {
        self.fields.iter().any(|(known, _)| known == field)
    }

    /// Whether this field gets a text that is not empty.
    pub fn fills(&self, field: &str) -> bool {
        self.fields.iter().any(|(known, [_, to])| known == field && to.as_str().is_some_and(|text| !text.is_empty()))
    }

    pub fn is_removal(&self) -> bool {
        self.is_removal
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    fn set(&mut self, field: String, values: [Value; 2]) {
        match self.fields.iter_mut().find(|(known, _)| *known == field) {
            Some((_, old)) => *old = values,
            None => self.fields.push((field, values)),
        }
    }
}

impl Serialize for Changes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.fields.iter().map(|(field, values)| {
            let [mut from, mut to] = values.clone();
            abridge(&mut from, &mut to);
            (field, json!({"from": from, "to": to}))
        }))
    }
}

fn filled_fields(values: Value) -> Map<String, Value> {
    let Value::Object(mut fields) = values else { return Map::new() };
    fields.retain(|_, value| !(value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)));
    fields
}

/// Shortens long texts, and cuts long lists (a collaboration's authors) down to the items that differ.
fn abridge(from: &mut Value, to: &mut Value) {
    const LONGEST_LIST: usize = 30;
    if let (Value::Array(from), Value::Array(to)) = (&mut *from, &mut *to)
        && from.len().max(to.len()) > LONGEST_LIST
    {
        let before = from.clone();
        from.retain(|item| !to.contains(item));
        to.retain(|item| !before.contains(item));
        let unchanged = format!("… and {} unchanged", before.len() - from.len());
        from.push(unchanged.clone().into());
        to.push(unchanged.into());
    }
    if let (Value::String(from), Value::String(to)) = (&mut *from, &mut *to) {
        [*from, *to] = differing_parts(from, to, LONGEST_TEXT);
        return;
    }
    for side in [from, to] {
        if let Value::String(text) = side {
            *text = shorten(text, LONGEST_TEXT);
        }
    }
}
