//! A session's form.

use indico_model::ids::{EventId, SessionId};
use indico_model::text::{Format, TextChange};
use indico_model::{Minutes, Place, Result, Title};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{SessionTraits, missing};
use crate::form::{Edit, FieldEdits, Fields, Form};
use crate::http::{Client, Route};
use crate::timetable;
use crate::undo::{Record, Reversal, Undoing};

pub(super) const FIELDS: &[&str] = &["title", "description", "default_contribution_duration", "location_data"];
pub const EDIT: Route =
    Route::form("event/{event}/manage/sessions/{session}/modify", FIELDS).also(&[timetable::READ_SESSION]);

pub(super) async fn load_form(client: &Client, event: EventId, session: SessionId) -> Result<Form> {
    let form = Form::load(client, EDIT.at(&[&event, &session])).await;
    form.map_err(|error| error.or_missing(missing(event, session)))
}

async fn load_form_to_save(client: &Client, event: EventId, session: SessionId) -> Result<Form> {
    let mut form = load_form(client, event, session).await?;
    if !form.text("description").is_empty() {
        // That page is slow, so the form is loaded again after it.
        let stored = SessionTraits::read(client, event, session).await?.description;
        form = load_form(client, event, session).await?;
        form.keep_indent(&stored);
    }
    Ok(form)
}

/// The default length of a session's contributions. For those who manage it.
pub async fn contribution_length(client: &Client, event: EventId, session: SessionId) -> Result<Option<Minutes>> {
    let minutes = load_form(client, event, session).await?.minutes("default_contribution_duration");
    Ok(minutes.and_then(|minutes| minutes.try_into().ok()))
}

/// What to put into a session's form. `None` leaves a field as it is.
#[derive(Debug, Clone, Default)]
pub struct SessionEdit {
    pub title: Option<Title>,
    pub description: Option<TextChange>,
    pub code: Option<String>,
    pub contribution_length: Option<Minutes>,
    pub place: Place,
}

impl SessionEdit {
    pub async fn prepare(&self, client: &Client, event: EventId, session: SessionId) -> Result<Edit> {
        let form = load_form_to_save(client, event, session).await?;
        let edit = form.edit(format!("editing session {session}"), view, |form| self.fill(form))?;
        Ok(edit.recorded_as(move |fields| SessionEdited { event, session, fields }))
    }

    pub(super) fn fill(&self, form: &mut Fields) -> Result<()> {
        form.set_given("title", self.title.as_deref())?;
        form.describe_in_markdown(self.description.as_ref())?;
        // Only a conference's sessions have a code.
        form.set_given("code", self.code.as_deref().filter(|code| form.has("code") || !code.is_empty()))?;
        if let Some(length) = self.contribution_length {
            form.set_duration("default_contribution_duration", length.duration())?;
        }
        form.set_place(&self.place)
    }
}

#[derive(Serialize, Deserialize)]
pub struct SessionEdited {
    event: EventId,
    session: SessionId,
    fields: FieldEdits,
}

impl Record for SessionEdited {
    const KIND: &'static str = "session_edited";
    const ROUTES: Route = EDIT;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let form = load_form_to_save(&undoing.client, self.event, self.session).await?;
        let thing = format!("session {} {:?}", self.session, form.text("title"));
        form.reversal(thing.clone(), view, |form| self.fields.restore(form, thing, view))
    }
}

pub(super) fn view(form: &Fields) -> Result<Value> {
    let view = json!({
        "title": form.text("title"),
        "description": Format::Markdown.read(form.text("description")),
        "code": form.text("code"),
        "default_contribution_minutes": form.minutes("default_contribution_duration"),
    });
    form.with_place(view)
}
