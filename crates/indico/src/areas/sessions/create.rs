//! Creating a session.

use indico_model::ids::{EventId, SessionId};
use indico_model::{Changes, Result};
use serde::Deserialize;

use super::edit::{FIELDS, view};
use super::list::{in_list, list_page};
use super::{LIST, Session, SessionEdit, list};
use crate::form::Form;
use crate::http::{Client, Route, Writer, confirm, only_new};

/// The timetable's dialog answers with the one session; the session list's renders them all.
pub const CREATE: Route = Route::form("event/{event}/manage/timetable/add-session", FIELDS).also(&[LIST]);

impl SessionEdit {
    pub async fn prepare_new(&self, client: &Client, event: EventId) -> Result<NewSession> {
        let (new, list_before) = tokio::try_join!(self.prepare_unlike_any(client, event), list_page(client, event))?;
        Ok(NewSession { list_before, ..new })
    }

    /// Spares reading the list first, for a title that no session of the event has.
    pub async fn prepare_unlike_any(&self, client: &Client, event: EventId) -> Result<NewSession> {
        let mut form = Form::load(client, CREATE.at(&[&event])).await?;
        self.fill(&mut form)?;
        Ok(NewSession { event, form, list_before: String::new() })
    }
}

/// A filled creation form.
pub struct NewSession {
    event: EventId,
    form: Form,
    /// The page of the sessions so far, which is large and matters only if the reply is lost.
    list_before: String,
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
        let sent = self.form.submit::<Created>(writer, format!("creating the session {title:?}")).await;
        if let Ok(created) = sent {
            return Ok(created.session.id);
        }
        confirm(sent, async {
            let before = in_list(&self.list_before)?;
            let is_ours = |session: &Session| {
                session.title.split_whitespace().eq(title.split_whitespace())
                    && before.iter().all(|old| old.id != session.id)
            };
            only_new(list(writer, self.event).await?.into_iter().filter(is_ours).map(|session| session.id).collect())
        })
        .await
    }
}
