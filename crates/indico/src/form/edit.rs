//! An edit that is checked but not yet sent, and the report of what it changed.

use indico_model::{Changes, Result};
use serde_json::Value;

use super::{Fields, Form};
use crate::http::Writer;

/// A form's values under the names that callers use.
pub(crate) type View = fn(&Fields) -> Result<Value>;

/// A loaded form with the caller's changes applied. A call that edits several forms prepares them all before it
/// saves the first.
pub struct Edit {
    form: Form,
    view: View,
    before: Value,
    action: String,
}

impl Form {
    /// `action` names the write: `editing contribution 12`.
    pub fn edit(mut self, action: String, view: View, change: impl FnOnce(&mut Fields) -> Result<()>) -> Result<Edit> {
        let before = view(&self)?;
        change(&mut self)?;
        Ok(Edit { form: self, view, before, action })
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

    /// What saving would change.
    pub fn changes(&self) -> Result<Changes> {
        Ok(Changes::between(&self.before, &(self.view)(&self.form)?))
    }

    /// Saves, confirms, and gives what differs in a fresh copy of the form.
    pub async fn save(mut self, writer: &Writer) -> Result<Changes> {
        self.form.save(writer, &self.action).await?;
        self.changes()
    }
}
