//! What a save replaced in a form, and putting it back.

use std::collections::BTreeMap;
use std::fmt::Display;

use indico_model::text::is_same_text;
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::edit::View;
use super::{Fields, Form};
use crate::undo::{Reversal, changed_since};

/// The fields that a save changed, as the form holds them. It is a part of stored records.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct FieldEdits {
    fields: BTreeMap<String, FieldEdit>,
    /// Whether `written` was read back. Otherwise it is what was sent, which Indico may have spelled in its own way.
    is_confirmed: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct FieldEdit {
    pub before: Vec<String>,
    pub written: Vec<String>,
}

impl FieldEdits {
    /// What saving this form is about to change.
    pub(crate) fn intended(form: &Fields) -> Self {
        let edit = |field: &super::Field| {
            Some((field.name.clone(), FieldEdit { before: field.original.clone()?, written: field.values.clone() }))
        };
        Self { fields: form.fields.iter().filter_map(edit).collect(), is_confirmed: false }
    }

    /// The same fields, as a form that was loaded after the save has them.
    pub(crate) fn confirmed(mut self, stored: &Fields) -> Self {
        for (name, edit) in &mut self.fields {
            edit.written = values_of(stored, name).to_vec();
        }
        Self { is_confirmed: true, ..self }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.fields.contains_key(name)
    }

    /// Takes out a field that has a rule of its own, or holds a secret.
    pub(crate) fn take(&mut self, name: &str) -> Option<FieldEdit> {
        self.fields.remove(name)
    }

    /// Sets each field of a fresh form to what it held before. `view` names the field in a conflict.
    pub(crate) fn restore(&self, form: &mut Fields, thing: impl Display, view: View) -> Result<()> {
        let present = form.clone();
        for (name, FieldEdit { before, written }) in &self.fields {
            let now = values_of(&present, name);
            if is_same(now, before) {
                continue;
            }
            if !is_same(now, written) {
                let shown = shown_difference(&present, name, written, view)?;
                if shown.is_none() && !self.is_confirmed && shown_difference(&present, name, before, view)?.is_none() {
                    continue;
                }
                if shown.is_some() || self.is_confirmed {
                    let (field, now) = shown.unwrap_or_else(|| (name.clone(), now.join(" ").into()));
                    return Err(changed_since(thing, &field, now));
                }
            }
            set_by_full_name(form, name, before)?;
        }
        Ok(())
    }
}

impl Form {
    /// The reversal that saves this form once `restore` has set its fields.
    pub fn reversal(
        self,
        thing: String,
        view: View,
        restore: impl FnOnce(&mut Fields) -> Result<()>,
    ) -> Result<Reversal> {
        let edit = self.edit(format!("restoring {thing}"), view, restore)?;
        if !edit.has_changes() {
            return Ok(Reversal::default());
        }
        Ok(Reversal::new(vec![(thing, edit.changes()?)], async |writer| edit.save(&writer).await.map(drop)))
    }
}

fn values_of<'a>(form: &'a Fields, full_name: &str) -> &'a [String] {
    form.fields.iter().find(|field| field.name == full_name).map_or(&[], |field| &field.values)
}

fn set_by_full_name(form: &mut Fields, full_name: &str, values: &[String]) -> Result<()> {
    let name = full_name.strip_prefix(&form.full_name("")).unwrap_or(full_name);
    form.set_all(name, values.to_vec()).map_err(|lack| Error::conflict(lack.message))
}

/// The first value that callers would see differently if the field held `values`: its name, and what it is now.
fn shown_difference(form: &Fields, name: &str, values: &[String], view: View) -> Result<Option<(String, Value)>> {
    let mut other = form.clone();
    set_by_full_name(&mut other, name, values)?;
    let (Value::Object(now), other) = (view(form)?, view(&other)?) else { return Ok(None) };
    Ok(now.into_iter().find(|(key, value)| other.get(key) != Some(value)))
}

/// Indico strips texts, browsers leave either line ending, and JSON has no order of keys.
fn is_same(one: &[String], other: &[String]) -> bool {
    let json = |text: &str| serde_json::from_str::<Value>(text).ok().filter(|json| json.is_object() || json.is_array());
    let is_same_value = |(one, other): (&String, &String)| {
        is_same_text(one, other)
            || json(one).zip(json(other)).is_some_and(|(one, other)| one == other || both_inherit(&one, &other))
    };
    one.len() == other.len() && one.iter().zip(other).all(is_same_value)
}

/// A place that is inherited shows the parent's, whatever that is by now.
fn both_inherit(one: &Value, other: &Value) -> bool {
    [one, other].iter().all(|place| place.get("inheriting").is_some_and(|inheriting| inheriting == true))
}
