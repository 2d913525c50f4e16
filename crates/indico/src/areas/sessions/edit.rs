//! A session's form.

use indico_model::ids::{EventId, SessionId};
use indico_model::text::{Format, TextChange};
use indico_model::{Changes, Minutes, Place, Result, Title};
use serde_json::{Value, json};

use super::poster_type::{PROVIDE_TYPE, require_conference};
use super::{PosterType, SessionEdited, SessionTraits, missing};
use crate::form::{Edit, FieldEdits, Fields, Form};
use crate::http::{Client, Route, Writer};
use crate::timetable;

pub(super) const FIELDS: &[&str] = &["title", "description", "default_contribution_duration", "location_data"];
pub const EDIT: Route = Route::form("event/{event}/manage/sessions/{session}/modify", FIELDS)
    .also(&[timetable::READ_SESSION, PROVIDE_TYPE]);

pub(super) async fn load_form(client: &Client, event: EventId, session: SessionId) -> Result<Form> {
    let form = Form::load(client, EDIT.at(&[&event, &session])).await;
    form.map_err(|error| error.or_missing(missing(event, session)))
}

/// If it `asks_of_posters`, it also tells whether this is a poster session.
pub(super) async fn load_form_to_save(
    client: &Client,
    event: EventId,
    session: SessionId,
    asks_of_posters: bool,
) -> Result<(Form, bool)> {
    let form = load_form(client, event, session).await?;
    if form.text("description").is_empty() && !asks_of_posters {
        return Ok((form, false));
    }
    // That page is slow, so the form is loaded again after it.
    let traits = SessionTraits::read(client, event, session).await?;
    let mut form = load_form(client, event, session).await?;
    form.keep_indent(&traits.description);
    Ok((form, traits.is_poster))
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
    /// Gives it a type for posters, which is made if the event has none, or takes that type off.
    pub poster: Option<bool>,
}

impl SessionEdit {
    pub async fn prepare(&self, client: &Client, event: EventId, session: SessionId) -> Result<SessionUpdate> {
        let (form, is_poster) = load_form_to_save(client, event, session, self.poster.is_some()).await?;
        let poster = self.poster.filter(|wanted| *wanted != is_poster);
        let poster_type = match poster {
            Some(true) => Some(PosterType::choose(client, event, &form).await?),
            Some(false) => require_conference(&form).map(|()| None)?,
            None => None,
        };
        let old_type = form.selected_label("type").to_owned();
        let edit = form.edit(format!("editing session {session}"), view, |form| {
            match (poster, poster_type.as_ref().and_then(|it| it.id)) {
                (Some(true), Some(id)) => form.set("type", &id.to_string())?,
                (Some(false), _) => form.choose("type", "")?,
                _ => {}
            }
            self.fill(form)
        })?;
        let edit = edit.recorded_as(move |fields| SessionEdited { event, session, fields, new_type: None });
        let new_type = poster_type.filter(|it| it.id.is_none());
        Ok(SessionUpdate { event, session, asked: self.clone(), edit, poster, old_type, new_type })
    }

    /// All but the type.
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

pub struct SessionUpdate {
    event: EventId,
    session: SessionId,
    asked: SessionEdit,
    edit: Edit,
    poster: Option<bool>,
    old_type: String,
    /// To be made before the form can offer it.
    new_type: Option<PosterType>,
}

impl SessionUpdate {
    pub fn title(&self) -> String {
        self.edit.title()
    }

    /// Whether it becomes a poster session, or stops being one. `None` if it stays as it is.
    pub fn poster(&self) -> Option<bool> {
        self.poster
    }

    pub fn changes(&self) -> Result<Changes> {
        let mut changes = with_poster(self.edit.changes()?, self.poster);
        if let Some(new_type) = &self.new_type {
            changes.note("type", &self.old_type, &new_type.name);
        }
        Ok(changes)
    }

    pub async fn save(mut self, writer: &Writer) -> Result<Changes> {
        let Self { event, session, .. } = self;
        if let Some(mut new_type) = self.new_type.take() {
            let record = |new_type: &PosterType| SessionEdited {
                event,
                session,
                fields: FieldEdits::default(),
                new_type: Some(new_type.clone()),
            };
            let recording = writer.recording(&record(&new_type));
            new_type.make(&recording, event).await?;
            recording.amend(&record(&new_type));
            self = self.asked.prepare(writer, event, session).await?;
        }
        Ok(with_poster(self.edit.save(writer).await?, self.poster))
    }
}

fn with_poster(mut changes: Changes, poster: Option<bool>) -> Changes {
    if let Some(poster) = poster {
        changes.note("poster", !poster, poster);
    }
    changes
}

pub(super) fn view(form: &Fields) -> Result<Value> {
    let view = json!({
        "title": form.text("title"),
        "description": Format::Markdown.read(form.text("description")),
        "code": form.text("code"),
        "default_contribution_minutes": form.minutes("default_contribution_duration"),
        "type": form.selected_label("type"),
    });
    form.with_place(view)
}
