//! Session types. A session is a poster session if its type says so.

use futures::future::try_join_all;
use indico_model::ids::{EventId, SessionId};
use indico_model::text::comma_list;
use indico_model::{Changes, Code, Error, Result};
use scraper::{ElementRef, Html};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{LIST, list};
use crate::form::{Fields, Form};
use crate::html::{first, numbers_after, select, text_of};
use crate::http::{Client, Route, Verb, Writer, confirm, is_gone};

const FIELDS: &[&str] = &["name", "is_poster"];
const TYPES: Route = Route::get("event/{event}/manage/sessions/types/");
/// The list says "Yes" in the event's language, so only a type's form tells.
pub const READ_TYPE: Route = Route::get("event/{event}/manage/sessions/types/{type}");
const CREATE: Route = Route::form("event/{event}/manage/sessions/types/create", FIELDS);
const DELETE: Route = Route::new(Verb::Post, "event/{event}/manage/sessions/types/{type}/delete");
pub(super) const PROVIDE_TYPE: Route = Route::group(&[TYPES, READ_TYPE, CREATE]);
pub(crate) const REMOVE_TYPE: Route = Route::group(&[TYPES, READ_TYPE, DELETE, LIST]);

const NAME: &str = "Poster";

/// A type for poster sessions. It is a part of stored records.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct PosterType {
    /// `None` until it is made.
    pub(super) id: Option<u64>,
    pub(super) name: String,
}

impl PosterType {
    /// The event's oldest, or one that is yet to be made. `form` is that of the session that is to get it.
    pub(super) async fn choose(client: &Client, event: EventId, form: &Fields) -> Result<Self> {
        require_conference(form)?;
        let types = list_types(client, event).await.map_err(|error| match error.code {
            Code::Forbidden => Error::forbidden(
                "poster: only the event's managers can see which session types are for posters, or make one.",
            ),
            _ => error,
        })?;
        let marks = try_join_all(types.iter().map(|(id, _)| is_poster_type(client, event, *id))).await?;
        let fitting: Vec<_> = types.iter().zip(marks).filter_map(|(it, is_poster)| is_poster.then_some(it)).collect();
        if let Some((id, name)) = fitting.first() {
            if fitting.len() > 1 {
                let all = comma_list(fitting.iter().map(|(_, name)| format!("{name:?}")), 10);
                client.warn(format!("Of the event's session types for posters ({all}), {name:?} is taken."));
            }
            return Ok(Self { id: Some(*id), name: name.clone() });
        }
        let mut names = std::iter::once(NAME.to_owned()).chain((2..).map(|number| format!("{NAME} {number}")));
        let name = names.find(|name| types.iter().all(|(_, taken)| !taken.eq_ignore_ascii_case(name)));
        let name = name.unwrap_or_default();
        client.warn(format!("The event had no session type for posters, so it gets one: {name:?}."));
        Ok(Self { id: None, name })
    }

    pub(super) async fn make(&mut self, writer: &Writer, event: EventId) -> Result<()> {
        let mut form = Form::load(writer, CREATE.at(&[&event])).await?;
        form.set("name", &self.name)?;
        form.tick("is_poster", true)?;
        let sent = form.submit::<IgnoredAny>(writer, format!("creating the session type {:?}", self.name)).await;
        self.id = Some(confirm(sent, self.find(writer, event)).await?);
        Ok(())
    }

    /// No two types of an event have the same name.
    async fn find(&self, client: &Client, event: EventId) -> Result<Option<u64>> {
        let is_ours = |(id, name): &(u64, String)| self.id.map_or(*name == self.name, |ours| ours == *id);
        Ok(list_types(client, event).await?.into_iter().find(is_ours).map(|(id, _)| id))
    }

    /// For a type that a change made. `None` if it is gone, or has to stay because someone has edited it or given it
    /// to a session that is not `leaving` it.
    pub(crate) async fn removal(
        &self,
        client: &Client,
        event: EventId,
        leaving: &[SessionId],
    ) -> Result<Option<TypeRemoval>> {
        let Some(id) = self.find(client, event).await? else { return Ok(None) };
        let (form, sessions) = tokio::try_join!(load_type(client, event, id), list(client, event))?;
        let is_edited = form.text("name") != self.name || !form.is_ticked("is_poster") || !form.text("code").is_empty();
        if is_edited || sessions.iter().any(|session| session.type_id == Some(id) && !leaving.contains(&session.id)) {
            client.warn(format!("The session type {:?} stays: it has been used or edited since.", form.text("name")));
            return Ok(None);
        }
        Ok(Some(TypeRemoval { event, made: self.clone() }))
    }
}

pub(crate) struct TypeRemoval {
    event: EventId,
    made: PosterType,
}

impl TypeRemoval {
    pub fn changes(&self) -> (String, Changes) {
        (format!("session type {:?}", self.made.name), Changes::removing(json!({"title": self.made.name})))
    }

    /// Comes after the sessions have left it, and looks again: Indico would silently take it from any that have it.
    pub async fn apply(&self, writer: &Writer) -> Result<()> {
        let Self { event, made } = self;
        let (unused, id) = tokio::try_join!(made.removal(writer, *event, &[]), made.find(writer, *event))?;
        let Some(id) = unused.and(id) else { return Ok(()) };
        let action = format!("deleting the session type {:?}", made.name);
        let sent = writer.write(DELETE.at(&[event, &id.to_string()]), action).done().await;
        confirm(sent, is_gone(load_type(writer, *event, id))).await
    }
}

/// Only a conference's session form has a code, and a type.
pub(super) fn require_conference(form: &Fields) -> Result<()> {
    match form.has("code") {
        true => Ok(()),
        false => Err(Error::invalid_input("poster: Indico offers poster sessions only in conferences.")),
    }
}

/// For the event's managers.
pub async fn is_poster_type(client: &Client, event: EventId, id: u64) -> Result<bool> {
    Ok(load_type(client, event, id).await?.is_ticked("is_poster"))
}

async fn load_type(client: &Client, event: EventId, id: u64) -> Result<Form> {
    Form::load(client, READ_TYPE.at(&[&event, &id.to_string()])).await
}

/// Ids and names, oldest first.
async fn list_types(client: &Client, event: EventId) -> Result<Vec<(u64, String)>> {
    let in_row = |row: ElementRef| {
        let id = numbers_after(first(row, ".js-edit-type")?.attr("data-href")?, "/types/").last()?;
        Some((id, text_of(first(row, "td")?)))
    };
    let page = Html::parse_fragment(&client.read(TYPES.at(&[&event])).page().await?);
    let mut types: Vec<_> = select(page.root_element(), "tr").into_iter().filter_map(in_row).collect();
    types.sort();
    Ok(types)
}
