//! An edit that is checked but not yet sent, and the report of what it changed.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Fields, Form};
use crate::Result;
use crate::text::{differing_parts, shorten};

/// A form's values under the names that callers use.
pub(crate) type View = fn(&Fields) -> Result<Value>;

/// A loaded form with the caller's changes applied. A call that edits several forms prepares them all before it
/// saves the first.
pub struct Edit {
    form: Form,
    view: View,
    before: Value,
    action: String,
    /// What else saving will do, for the caller's attention.
    pub warnings: Vec<String>,
}

impl Form {
    /// `action` names the write: `editing talk 12`.
    pub fn edit(mut self, action: String, view: View, change: impl FnOnce(&mut Fields) -> Result<()>) -> Result<Edit> {
        let before = view(&self)?;
        change(&mut self)?;
        Ok(Edit { form: self, view, before, action, warnings: Vec::new() })
    }
}

impl Edit {
    /// The title that the thing has once the edit is saved.
    pub fn title(&self) -> String {
        self.form.text("title").to_owned()
    }

    pub fn has_changes(&self) -> bool {
        self.form.has_changes()
    }

    /// Saves, confirms, and gives what differs in a fresh copy of the form.
    pub async fn save(mut self) -> Result<Changes> {
        self.form.save(self.action).await?;
        Ok(Changes::between(&self.before, &(self.view)(&self.form)?))
    }
}

/// `{field: {from, to}}`.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Changes(Map<String, Value>);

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

    /// Records a field, unless it stayed the same.
    pub fn note<T: Serialize + PartialEq>(&mut self, field: &str, from: T, to: T) {
        if from != to {
            let (mut from, mut to) = (json!(from), json!(to));
            abridge(&mut from, &mut to);
            self.0.insert(field.to_owned(), json!({"from": from, "to": to}));
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn has(&self, field: &str) -> bool {
        self.0.contains_key(field)
    }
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
