//! An event's contribution types, such as Oral and Poster.

use indico_model::ids::EventId;
use indico_model::{Error, Result};
use scraper::ElementRef;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::form::{Edit, FieldEdits, Fields, Form};
use crate::html::{first, numbers_after, select, text_of};
use crate::http::{Client, Route, Target, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, changed_since};

pub const LIST: Route = Route::get("event/{event}/manage/contributions/types/");
const CREATE: Route = Route::form("event/{event}/manage/contributions/types/create", &["name"]);
const EDIT: Route = Route::form("event/{event}/manage/contributions/types/{contribution_type}", &["name"]);
pub const WRITE: Route = Route::group(&[LIST, CREATE, EDIT]);
pub const DELETE: Route =
    Route::new(Verb::Post, "event/{event}/manage/contributions/types/{contribution_type}/delete").also(&[LIST, EDIT]);

pub struct ContributionType {
    event: EventId,
    pub id: u32,
    /// No other type of the event has it, in any case.
    pub name: String,
    /// Its name, description and privacy as the list shows them, only for comparing.
    pub cells: Vec<String>,
}

/// For managers only.
pub async fn list(client: &Client, event: EventId) -> Result<Vec<ContributionType>> {
    let page = client.read(LIST.at(&[&event])).document().await?;
    let in_row = |row: ElementRef| {
        let link = first(row, ".js-edit-type")?.attr("data-href")?;
        let id = numbers_after(link, "/types/").next()?;
        let cells: Vec<_> = select(row, "td").into_iter().map(text_of).collect();
        Some(ContributionType { event, id, name: cells.first()?.clone(), cells })
    };
    let types = select(page.root_element(), ".manage-types tbody tr").into_iter().map(in_row).collect::<Option<_>>();
    types
        .ok_or_else(|| Error::unsupported("This Indico's list of contribution types has a layout that we do not know."))
}

/// `name` must be new, and have single spaces as the list shows them. Gives the id.
pub async fn create(writer: &Writer, event: EventId, name: &str) -> Result<u32> {
    let mut form = Form::load(writer, CREATE.at(&[&event])).await?;
    form.set("name", name)?;
    let sent =
        form.submit_for_redirect(writer, format!("adding the contribution type {name:?} to event {event}")).await;
    let look = async { Ok(list(writer, event).await?.iter().find(|it| it.name == name).map(|it| it.id)) };
    confirm(sent, look).await
}

impl ContributionType {
    /// Its talks and abstracts keep it.
    pub async fn rename(&self, client: &Client, name: &str) -> Result<Edit> {
        let Self { event, id, .. } = *self;
        let action = format!("renaming the contribution type {:?} of event {event}", self.name);
        let edit = Form::load(client, form_of(event, id)).await?.edit(action, view, |form| form.set("name", name))?;
        Ok(edit.recorded_as(move |fields| TypeEdited { event, id, fields }))
    }

    /// Whether it has nothing but this name, as a new one does.
    pub async fn require_unedited(&self, client: &Client, name: &str, thing: &str) -> Result<()> {
        let form = Form::load(client, form_of(self.event, self.id)).await?;
        let made = [("name", name), ("description", ""), ("is_private", "")];
        let edited = made.into_iter().find(|(field, value)| form.text(field).trim() != *value);
        edited.map_or(Ok(()), |(field, _)| Err(changed_since(thing, field, form.text(field))))
    }

    /// Indico takes it from the talks and abstracts that have it.
    pub async fn delete(&self, writer: &Writer) -> Result<()> {
        let action = format!("deleting the contribution type {:?}", self.name);
        let sent = writer.write(DELETE.at(&[&self.event, &self.id.to_string()]), action).done().await;
        let look = async { Ok(list(writer, self.event).await?.iter().all(|it| it.id != self.id).then_some(())) };
        confirm(sent, look).await
    }
}

fn form_of(event: EventId, id: u32) -> Target {
    EDIT.at(&[&event, &id.to_string()])
}

fn view(form: &Fields) -> Result<Value> {
    Ok(json!({"name": form.text("name")}))
}

#[derive(Serialize, Deserialize)]
pub struct TypeEdited {
    event: EventId,
    id: u32,
    fields: FieldEdits,
}

impl Record for TypeEdited {
    const KIND: &'static str = "contribution_type_edited";
    const ROUTES: Route = EDIT;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let thing = format!("a contribution type of event {}", self.event);
        let form = Form::load(&undoing.client, form_of(self.event, self.id)).await?;
        form.reversal(thing.clone(), view, |form| self.fields.restore(form, &thing, view))
    }
}
