//! Creating a session.

use indico_model::ids::{EventId, SessionId};
use indico_model::{Changes, Result};
use serde::Deserialize;

use super::created::values_in;
use super::edit::{FIELDS, view};
use super::{LIST, Session, SessionCreated, SessionEdit, list};
use crate::form::Form;
use crate::http::{Client, Route, Writer, confirm, only_new};

/// The timetable's dialog answers with the one session; the session list's renders them all.
pub const CREATE: Route = Route::form("event/{event}/manage/timetable/add-session", FIELDS).also(&[LIST]);

impl SessionEdit {
    pub async fn prepare_new(&self, client: &Client, event: EventId) -> Result<NewSession> {
        let (new, before) = tokio::try_join!(self.prepare_unlike_any(client, event), list(client, event))?;
        Ok(NewSession { before, ..new })
    }

    /// Spares reading the list first, for a title that no session of the event has.
    pub async fn prepare_unlike_any(&self, client: &Client, event: EventId) -> Result<NewSession> {
        let mut form = Form::load(client, CREATE.at(&[&event])).await?;
        self.fill(&mut form)?;
        Ok(NewSession { event, form, before: Vec::new() })
    }
}

/// A filled creation form.
pub struct NewSession {
    event: EventId,
    form: Form,
    /// The sessions so far, by which ours is told if the reply is lost.
    before: Vec<Session>,
}

impl NewSession {
    pub fn changes(&self) -> Result<Changes> {
        view(&self.form).map(Changes::creating)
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
        let has_title = |session: &Session| session.title.split_whitespace().eq(title.split_whitespace());
        let namesakes = self.before.iter().filter(|session| has_title(session)).map(|session| session.id).collect();
        let record = SessionCreated { event: self.event, id: None, namesakes, values: values_in(&self.form)? };
        let recording = writer.recording(&record);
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
}
