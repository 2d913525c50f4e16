//! An edit that is checked but not yet sent, and the report of what it changed.

use indico_model::{Changes, Result};
use serde_json::Value;

use super::{FieldEdits, Fields, Form};
use crate::http::Writer;
use crate::undo::Record;

/// A form's values under the names that callers use.
pub(crate) type View = fn(&Fields) -> Result<Value>;

/// A loaded form with the caller's changes applied. A call that edits several forms prepares them all before it
/// saves the first.
pub struct Edit {
    form: Form,
    view: View,
    before: Value,
    action: String,
    recorder: Option<Recorder>,
}

/// Gives a writer under the record of these edits, and the way to amend that record.
type Recorder = Box<dyn FnOnce(&Writer, FieldEdits) -> (Writer, Amend) + Send + Sync>;
type Amend = Box<dyn FnOnce(FieldEdits) + Send>;

impl Form {
    /// `action` names the write: `editing contribution 12`.
    pub fn edit(mut self, action: String, view: View, change: impl FnOnce(&mut Fields) -> Result<()>) -> Result<Edit> {
        let before = view(&self)?;
        change(&mut self)?;
        Ok(Edit { form: self, view, before, action, recorder: None })
    }
}

impl Edit {
    /// Has the save recorded, so that it can be undone.
    pub(crate) fn recorded_as<R: Record>(self, record: impl Fn(FieldEdits) -> R + Send + Sync + 'static) -> Self {
        let recorder: Recorder = Box::new(|writer, edits| {
            let recording = writer.recording(&record(edits));
            (Writer::clone(&recording), Box::new(move |edits| recording.amend(&record(edits))))
        });
        Self { recorder: Some(recorder), ..self }
    }

    /// The title that the thing has once the edit is saved.
    pub fn title(&self) -> String {
        self.form.text("title").to_owned()
    }

    pub fn has_changes(&self) -> bool {
        self.form.has_changes()
    }

    /// What saving would change, as the form holds it.
    pub(crate) fn intended(&self) -> FieldEdits {
        FieldEdits::intended(&self.form)
    }

    /// What saving would change.
    pub fn changes(&self) -> Result<Changes> {
        Ok(Changes::between(&self.before, &(self.view)(&self.form)?))
    }

    /// Saves, confirms, and gives what differs in a fresh copy of the form.
    pub async fn save(mut self, writer: &Writer) -> Result<Changes> {
        let edits = self.intended();
        let (recording, amend) = self.recorder.take().map(|record| record(writer, edits.clone())).unzip();
        self.form.save(recording.as_ref().unwrap_or(writer), &self.action).await?;
        if let Some(amend) = amend {
            amend(edits.confirmed(&self.form));
        }
        self.changes()
    }
}
