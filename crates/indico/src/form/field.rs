//! The values of a form, and which of them a browser would send.

use indico_model::text::{comma_list, is_same_text};
use indico_model::{Error, Result};
use serde::Deserialize;
use serde_json::{Map, Value};

/// All the controls that share a name.
#[derive(Debug, Clone, Default)]
pub(crate) struct Field {
    pub name: String,
    /// Empty for an unticked box.
    pub values: Vec<String>,
    /// What a select, or a group of boxes or radio buttons, offers.
    pub choices: Vec<Choice>,
    /// Indico's note beside the field, such as that its text was converted from HTML.
    pub warning: Option<String>,
    /// What the page hands the script of the field's widget, such as a site's rules for it.
    pub settings: Map<String, Value>,
    pub(super) is_tag_list: bool,
    pub(super) condition: Option<Condition>,
    /// It is not sent, so that Indico keeps its values.
    pub(super) is_left_out: bool,
    /// The values as loaded, once the caller has changed them.
    pub(super) original: Option<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Choice {
    pub value: String,
    pub label: String,
}

/// A field that Indico's script disables unless another has one of `values` (any value, if there are none).
#[derive(Debug, Clone, Deserialize)]
pub(super) struct Condition {
    field: String,
    #[serde(default)]
    values: Option<Vec<Value>>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Fields {
    pub(super) fields: Vec<Field>,
    prefix: String,
    takes_any: bool,
}

impl Fields {
    /// Fields that take any name.
    pub fn unchecked() -> Self {
        Self { takes_any: true, ..Self::default() }
    }

    /// Some forms start every name alike; the getters and setters then take the rest.
    pub fn use_prefix(&mut self, prefix: &str) {
        prefix.clone_into(&mut self.prefix);
    }

    /// Takes the fields of a fresh copy of the form, and keeps the prefix.
    pub(super) fn replace_with(&mut self, fresh: Self) {
        self.fields = fresh.fields;
    }

    pub(super) fn full_name(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name.strip_prefix(&self.prefix) == Some(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter_map(|field| field.name.strip_prefix(&self.prefix))
    }

    pub fn has(&self, name: &str) -> bool {
        self.field(name).is_some()
    }

    pub fn values(&self, name: &str) -> &[String] {
        self.field(name).map_or(&[], |field| &field.values)
    }

    /// A field's first value; empty if it has none or is not there.
    pub fn text(&self, name: &str) -> &str {
        self.values(name).first().map_or("", String::as_str)
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        // Indico strips what it is sent, and browsers have left either kind of line ending in stored text.
        if self.has(name) && is_same_text(self.text(name), value) {
            return Ok(());
        }
        refuse_shortened(value, self.text(name)).map_err(|error| error.about(name))?;
        self.set_all(name, vec![value.trim().to_owned()])
    }

    /// Sets a field if the caller gave a value for it.
    pub fn set_given(&mut self, name: &str, value: Option<&str>) -> Result<()> {
        value.map_or(Ok(()), |value| self.set(name, value))
    }

    pub fn set_all(&mut self, name: &str, values: Vec<String>) -> Result<()> {
        let field = self.field_to_change(name)?;
        if field.values != values {
            let loaded = std::mem::replace(&mut field.values, values);
            field.original.get_or_insert(loaded);
        }
        Ok(())
    }

    /// Replaces what is sent without it counting as a change: for a value that must be worded differently to stay
    /// the same, or one that only steers the submission.
    pub fn restate(&mut self, name: &str, values: Vec<String>) {
        if let Ok(field) = self.field_to_change(name) {
            field.values = values;
        }
    }

    /// For a field that Indico keeps as it is if it is not sent. Getters, and so previews, still see its values.
    pub fn leave_out(&mut self, name: &str) {
        if let Ok(field) = self.field_to_change(name) {
            field.is_left_out = true;
        }
    }

    /// Sends a field that the markup does not have, such as one that a script adds.
    pub fn add(&mut self, name: &str, value: &str) {
        self.add_all(name, vec![value.to_owned()]);
    }

    pub fn add_all(&mut self, name: &str, values: Vec<String>) {
        let name = self.full_name(name);
        self.fields.retain(|field| field.name != name);
        self.fields.push(Field { name, values, ..Field::default() });
    }

    pub fn is_changed(&self, name: &str) -> bool {
        self.field(name).is_some_and(|field| field.original.is_some())
    }

    pub fn has_changes(&self) -> bool {
        self.fields.iter().any(|field| field.original.is_some())
    }

    /// The changed fields that `stored` still shows as they were loaded.
    pub(super) fn changes_missing_from(&self, stored: &Self) -> Vec<String> {
        let is_missing = |field: &&Field| {
            let now = stored.fields.iter().find(|other| other.name == field.name);
            field.original.is_some() && now.map(|now| &now.values) == field.original.as_ref()
        };
        self.fields.iter().filter(is_missing).map(|field| field.name.clone()).collect()
    }

    /// The names and values to send.
    pub fn submission(&self) -> Vec<(String, String)> {
        let sent = self.fields.iter().filter(|field| !field.is_left_out && self.is_enabled(field, self.fields.len()));
        sent.flat_map(|field| field.values.iter().map(|value| (field.name.clone(), value.clone()))).collect()
    }

    /// `depth` ends a circle of conditions.
    fn is_enabled(&self, field: &Field, depth: usize) -> bool {
        let Some(condition) = &field.condition else { return true };
        let Some(other) = self.fields.iter().find(|other| other.name == condition.field) else { return true };
        let wanted = condition.values.as_deref().unwrap_or_default();
        let matches = |value: &String| match wanted {
            [] => !["", "0", "false", "__None"].contains(&value.as_str()),
            _ => wanted.iter().any(|wanted| match wanted {
                Value::String(text) => text == value,
                Value::Bool(on) => *on == ["y", "1", "true"].contains(&value.as_str()),
                other => other.to_string().eq(value),
            }),
        };
        // A box that is disabled is unticked too. Two that exclude each other would otherwise disable both.
        let is_rightly_unticked = other.values.is_empty() && wanted.contains(&Value::Bool(false));
        is_rightly_unticked || (other.values.iter().any(matches) && depth > 0 && self.is_enabled(other, depth - 1))
    }

    fn field_to_change(&mut self, name: &str) -> Result<&mut Field> {
        let name = self.full_name(name);
        let position = self.fields.iter().position(|field| field.name == name);
        match position {
            None if self.takes_any => self.fields.push(Field { name, ..Field::default() }),
            None => return Err(self.lacks(&name)),
            Some(_) => {}
        }
        let position = position.unwrap_or(self.fields.len() - 1);
        self.fields.get_mut(position).ok_or_else(|| Error::unsupported("The form has no fields."))
    }

    pub fn lacks(&self, name: &str) -> Error {
        let names = self.fields.iter().map(|field| &field.name).filter(|name| *name != "csrf_token");
        Error::unsupported(format!(
            "Indico's form has no field {name}, so nothing was sent. For this user and event it has: {}.",
            comma_list(names, 40)
        ))
    }
}

/// Results and messages mark with an ellipsis where they cut a text. Handed back, that must not replace the whole.
pub(super) fn refuse_shortened(new: &str, old: &str) -> Result<()> {
    const SHORTEST_CUT: usize = 60;
    let is_marked = |text: &str| text.trim().starts_with('…') || text.trim().ends_with('…');
    if is_marked(new) && !is_marked(old) && (SHORTEST_CUT..=old.chars().count()).contains(&new.chars().count()) {
        return Err(Error::invalid_input(
            "this looks like the stored text as a result shortened it, at \"…\". Give the whole text or leave it out; \
             if the dots are meant, write \"...\".",
        ));
    }
    Ok(())
}
