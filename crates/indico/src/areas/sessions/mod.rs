//! Sessions: the themes that blocks and contributions belong to.

use indico_model::ids::{EventId, SessionId};
use indico_model::text::{Format, TextChange};
use indico_model::{Cause, Changes, Error, IdKind, Minutes, Place, ProtectionMode, Result, Title};
use scraper::{ElementRef, Html};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::form::{Edit, Fields, Form};
use crate::html::{select, text_of};
use crate::http::{Client, Route, Verb, Writer, confirm, is_gone, only_new};
use crate::timetable;

const FIELDS: &[&str] = &["title", "description", "default_contribution_duration", "location_data"];
pub const LIST: Route = Route::get("event/{event}/manage/sessions/");
/// The timetable's dialog answers with the one session; the session list's renders them all.
pub const CREATE: Route = Route::form("event/{event}/manage/timetable/add-session", FIELDS).also(&[LIST]);
pub const EDIT: Route =
    Route::form("event/{event}/manage/sessions/{session}/modify", FIELDS).also(&[timetable::READ_SESSION]);
pub const DELETE: Route = Route::new(Verb::Delete, "event/{event}/manage/sessions/{session}").also(&[EDIT]);

#[derive(Debug, Clone)]
pub struct Session {
    pub id: SessionId,
    pub title: String,
    pub code: String,
    pub protection: ProtectionMode,
}

/// The address of a session's page.
pub fn url(client: &Client, event: EventId, session: SessionId) -> String {
    client.link(format_args!("event/{event}/sessions/{session}/"))
}

/// Every session, also those without a block. For managers only.
pub async fn list(client: &Client, event: EventId) -> Result<Vec<Session>> {
    in_list(&list_page(client, event).await?)
}

async fn list_page(client: &Client, event: EventId) -> Result<String> {
    client.read(LIST.at(&[&event])).page().await
}

fn in_list(markup: &str) -> Result<Vec<Session>> {
    let page = Html::parse_document(markup);
    let sessions = select(page.root_element(), "tr.session-row").into_iter().map(in_row).collect::<Option<_>>();
    sessions.ok_or_else(|| Error::unsupported("This Indico's list of sessions has a layout that we do not know."))
}

fn in_row(row: ElementRef) -> Option<Session> {
    let has = |css| !select(row, css).is_empty();
    let protection = match (has(".icon-protection-self"), has(".icon-protection-public")) {
        (true, _) => ProtectionMode::Protected,
        (_, true) => ProtectionMode::Public,
        _ => ProtectionMode::Inheriting,
    };
    let id = select(row, "input[name=session_id]").first()?.attr("value")?.parse().ok()?;
    let mut cells = select(row, "td[data-searchable]").into_iter().map(text_of);
    Some(Session { id, title: cells.next()?, code: cells.next().unwrap_or_default(), protection })
}

pub fn missing(event: EventId, session: SessionId) -> Error {
    Error::not_found(format!("Event {event} has no session {session}.")).because(Cause::Unknown(IdKind::Session))
}

async fn load_form(client: &Client, event: EventId, session: SessionId) -> Result<Form> {
    let form = Form::load(client, EDIT.at(&[&event, &session])).await;
    form.map_err(|error| error.or_missing(missing(event, session)))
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
        let mut form = load_form(client, event, session).await?;
        if !form.text("description").is_empty() {
            // That page is slow, so the form is loaded again after it.
            let stored = timetable::SessionTraits::read(client, event, session).await?.description;
            form = load_form(client, event, session).await?;
            form.keep_indent(&stored);
        }
        form.edit(format!("editing session {session}"), view, |form| self.fill(form))
    }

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

    fn fill(&self, form: &mut Fields) -> Result<()> {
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

fn view(form: &Fields) -> Result<Value> {
    let view = json!({
        "title": form.text("title"),
        "description": Format::Markdown.read(form.text("description")),
        "code": form.text("code"),
        "default_contribution_minutes": form.minutes("default_contribution_duration"),
    });
    form.with_place(view)
}

/// Deletes a session with its blocks and breaks. A conference keeps their contributions, unscheduled; a meeting deletes
/// them.
pub async fn delete(writer: &Writer, event: EventId, session: SessionId) -> Result<()> {
    let sent = writer.write(DELETE.at(&[&event, &session]), format!("deleting session {session}")).done().await;
    confirm(sent, is_gone(load_form(writer, event, session))).await
}
