//! Indico's web forms: load one, change what was asked, and send the rest back as a browser would.
//!
//! Leaving a field out has no single meaning in Indico (some are kept, some wiped, some are a 500), so the whole
//! form always goes back.

mod edit;
mod field;
mod place;
mod reader;
mod restore;
mod schedule;
#[cfg(test)]
mod tests;
mod widgets;

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use edit::Edit;
pub(crate) use edit::View;
pub(crate) use field::{Choice, Field, Fields};
pub use restore::FieldEdits;
pub(crate) use schedule::{Dates, DatesEdit, ScheduleDialog};

use crate::http::{Client, Reply, Target, TextFile, Upload, WebSession, Writer, confirm};

use indico_model::Result;

/// A form with its values. It dereferences to its [`Fields`], which have the getters and setters.
pub(crate) struct Form {
    target: Target,
    fields: Fields,
    session: Option<WebSession>,
    files: Vec<(String, Upload)>,
    text_file: Option<TextFile>,
}

impl std::ops::Deref for Form {
    type Target = Fields;

    fn deref(&self) -> &Fields {
        &self.fields
    }
}

impl std::ops::DerefMut for Form {
    fn deref_mut(&mut self) -> &mut Fields {
        &mut self.fields
    }
}

/// What a dialog answers. A refusal is a 200 too: the form again, without `success`.
#[derive(Deserialize)]
struct Dialog {
    #[serde(default)]
    success: bool,
    redirect: Option<String>,
}

impl Form {
    pub async fn load(client: &Client, target: Target) -> Result<Self> {
        Ok(Self::load_with_markup(client, target).await?.0)
    }

    /// Also gives the markup, for what stands beside the fields.
    pub async fn load_with_markup(client: &Client, target: Target) -> Result<(Self, String)> {
        let markup = client.read(target.clone()).page().await?;
        Ok((Self::with_fields(target, Fields::read(&markup)), markup))
    }

    /// A creation form that is filled without loading it, where the extra request would count. It takes any field,
    /// so the caller must check what Indico made of them.
    pub fn unloaded(target: Target) -> Self {
        Self::with_fields(target, Fields::unchecked())
    }

    /// For a form that arrived some other way, such as inside a page or as the answer to a POST.
    pub fn with_fields(target: Target, fields: Fields) -> Self {
        Self { target, fields, session: None, files: Vec::new(), text_file: None }
    }

    pub fn use_session(&mut self, session: Option<WebSession>) {
        self.session = session;
    }

    pub fn attach(&mut self, name: &str, upload: Upload) {
        self.files.push((self.fields.full_name(name), upload));
    }

    pub fn attach_text(&mut self, file: TextFile) {
        self.text_file = Some(file);
    }

    /// Sends a dialog and gives its JSON answer. `action` names the write: `creating the session "Plenary"`.
    pub async fn submit<T: DeserializeOwned>(&mut self, writer: &Writer, action: impl Into<String>) -> Result<T> {
        self.send(writer, action.into(), Reply::json).await
    }

    /// Sends a dialog or a full-page form, and gives the address that Indico would show next, if any.
    pub async fn submit_for_redirect(&mut self, writer: &Writer, action: impl Into<String>) -> Result<Option<String>> {
        self.send(writer, action.into(), |reply| match &reply.redirect {
            Some(path) => Ok(Some(format!("/{path}"))),
            None => Ok(reply.json::<Dialog>()?.redirect),
        })
        .await
    }

    /// Submits an edit and loads the form again, to see that every changed field did change. Afterwards the form
    /// holds what Indico stored. A form without changes is not sent.
    pub async fn save(&mut self, writer: &Writer, action: impl Into<String>) -> Result<()> {
        if !self.fields.has_changes() && self.files.is_empty() {
            return Ok(());
        }
        let sent = self.submit_for_redirect(writer, action).await;
        let mut ignored = Vec::new();
        let look = async {
            let stored = Self::load(writer, self.target.clone()).await?.fields;
            ignored = self.fields.changes_missing_from(&stored);
            Ok(ignored.is_empty().then_some(stored))
        };
        match confirm(sent, look).await {
            Ok(stored) => self.fields.replace_with(stored),
            Err(error) if ignored.is_empty() => return Err(error),
            Err(error) => return Err(error.and(format_args!("Unchanged: {}.", ignored.join(", ")))),
        }
        Ok(())
    }

    async fn send<T>(
        &mut self,
        writer: &Writer,
        action: String,
        interpret: impl FnOnce(&Reply) -> Result<T>,
    ) -> Result<T> {
        let request = writer.write(self.target.clone(), action).session(self.session.as_ref());
        let request = self.files.drain(..).fold(request, |request, (name, upload)| request.file(&name, upload));
        let request = request.text_file(self.text_file.take()).fields(self.fields.submission()).expect_redirect();
        request
            .parse(|reply| {
                let accepted = reply.redirect.is_some() || reply.json::<Dialog>().is_ok_and(|dialog| dialog.success);
                if accepted {
                    return interpret(reply);
                }
                Err(reader::rejection(&reply.page()?))
            })
            .await
    }
}
