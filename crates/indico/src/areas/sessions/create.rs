//! Creating a session.

use indico_model::ids::{EventId, SessionId};
use indico_model::{Changes, Result};
use serde::Deserialize;
use serde_json::json;

use super::created::values_in;
use super::edit::{FIELDS, view};
use super::poster_type::PROVIDE_TYPE;
use super::{LIST, PosterType, Session, SessionCreated, SessionEdit, list};
use crate::form::Form;
use crate::html::is_same_title;
use crate::http::{Client, Route, Writer, confirm, only_new};
use crate::undo::Recording;

/// The timetable's dialog answers with the one session; the session list's renders them all.
pub const CREATE: Route = Route::form("event/{event}/manage/timetable/add-session", FIELDS).also(&[LIST, PROVIDE_TYPE]);

impl SessionEdit {
    pub async fn prepare_new(&self, client: &Client, event: EventId) -> Result<NewSession> {
        let (new, before) = tokio::try_join!(self.prepare_unlike_any(client, event), list(client, event))?;
        Ok(NewSession { before, ..new })
    }

    /// Spares reading the list first, for a title that no session of the event has.
    pub async fn prepare_unlike_any(&self, client: &Client, event: EventId) -> Result<NewSession> {
        let mut form = Form::load(client, CREATE.at(&[&event])).await?;
        self.fill(&mut form)?;
        let poster_type = match self.poster {
            Some(true) => Some(PosterType::choose(client, event, &form).await?),
            _ => None,
        };
        Ok(NewSession { event, form, poster_type, before: Vec::new() })
    }
}

/// A filled creation form.
pub struct NewSession {
    event: EventId,
    form: Form,
    poster_type: Option<PosterType>,
    /// The sessions so far, by which ours is told if the reply is lost.
    before: Vec<Session>,
}

impl NewSession {
    pub fn changes(&self) -> Result<Changes> {
        let mut changes = Changes::creating(view(&self.form)?);
        if let Some(poster_type) = &self.poster_type {
            changes.merge(Changes::creating(json!({"poster": true, "type": poster_type.name})));
        }
        Ok(changes)
    }

    pub async fn create(mut self, writer: &Writer) -> Result<SessionId> {
        #[derive(Deserialize)]
        struct Created {
            session: Named,
        }
        #[derive(Deserialize)]
        struct Named {
            id: SessionId,
        }

        let title = self.form.text("title").to_owned();
        let has_title = |session: &Session| is_same_title(&session.title, &title);
        let namesakes = self.before.iter().filter(|session| has_title(session)).map(|session| session.id).collect();
        let values = values_in(&self.form)?;
        let mut record = SessionCreated { event: self.event, id: None, namesakes, values, new_type: None };
        let recording = writer.recording(&record);
        self.give_type(&recording, &mut record).await?;
        let id = match self.form.submit::<Created>(&recording, format!("creating the session {title:?}")).await {
            Ok(created) => created.session.id,
            sent => {
                let look = async {
                    let namesakes = list(writer, self.event).await?.into_iter().filter(has_title).map(|it| it.id);
                    only_new(namesakes.filter(|id| !record.namesakes.contains(id)).collect())
                };
                confirm(sent, look).await?
            }
        };
        recording.amend(&SessionCreated { id: Some(id), ..record });
        Ok(id)
    }

    async fn give_type(&mut self, recording: &Recording<SessionCreated>, record: &mut SessionCreated) -> Result<()> {
        let Some(mut poster_type) = self.poster_type.take() else { return Ok(()) };
        if poster_type.id.is_none() {
            // Of the sessions that one call creates side by side, only the first may make the type.
            let _turn = recording.site().lock_session_types(self.event).await;
            poster_type = PosterType::choose(recording, self.event, &self.form).await?;
            if poster_type.id.is_none() {
                record.new_type = Some(poster_type.clone());
                recording.amend(record);
                poster_type.make(recording, self.event).await?;
                record.new_type = Some(poster_type.clone());
            }
        }
        // The form may be older than the type, and then lacks the choice or the whole field.
        self.form.add_all("type", poster_type.id.iter().map(u64::to_string).collect());
        record.values.insert("type".to_owned(), poster_type.name.into());
        recording.amend(record);
        Ok(())
    }
}
