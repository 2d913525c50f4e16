//! Changing a page.

use indico_model::ids::{EventId, MenuEntryId};
use indico_model::text::{Format, TextChange};
use indico_model::{Result, Title};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::form::{Edit, FieldEdits, Fields, Form};
use crate::http::{Client, Route, Target};
use crate::undo::{Record, Reversal, Undoing};

pub const EDIT: Route = Route::form("event/{event}/manage/layout/menu/{menu_entry}/", &["title", "html"]);

/// `None` leaves a field as it is.
pub struct PageEdit {
    pub title: Option<Title>,
    pub text: Option<TextChange>,
    pub in_menu: Option<bool>,
}

impl PageEdit {
    pub async fn prepare(&self, client: &Client, event: EventId, entry: MenuEntryId) -> Result<Edit> {
        let form = load(client, EDIT.at(&[&event, &entry])).await?;
        let action = format!("editing the page {:?}", form.text("title"));
        let edit = form.edit(action, view, |form| self.fill(form))?;
        Ok(edit.recorded_as(move |fields| PageEdited { event, entry, fields }))
    }

    fn fill(&self, form: &mut Fields) -> Result<()> {
        form.set_given("title", self.title.as_deref())?;
        if let Some(change) = &self.text {
            let stored = form.text("html").to_owned();
            form.change_text(["html", "text"], change, &stored, Format::Html)?;
        }
        self.in_menu.map_or(Ok(()), |is_shown| form.tick("is_enabled", is_shown))
    }
}

/// A browser sends the access list only of a protected page, and Indico refuses it of any other.
pub(super) async fn load(client: &Client, target: Target) -> Result<Form> {
    let mut form = Form::load(client, target).await?;
    if form.text("protection_mode") != "protected" {
        form.leave_out("acl");
    }
    Ok(form)
}

pub(super) fn view(form: &Fields) -> Result<Value> {
    let text = Format::Html.read(form.text("html"));
    Ok(json!({"title": form.text("title"), "text": text, "in_menu": form.is_ticked("is_enabled")}))
}

#[derive(Serialize, Deserialize)]
pub struct PageEdited {
    event: EventId,
    entry: MenuEntryId,
    fields: FieldEdits,
}

impl Record for PageEdited {
    const KIND: &'static str = "page_edited";
    const ROUTES: Route = EDIT;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let form = load(&undoing.client, EDIT.at(&[&self.event, &self.entry])).await?;
        let thing = format!("the page {:?}", form.text("title"));
        form.reversal(thing.clone(), view, |form| self.fields.restore(form, thing, view))
    }
}
