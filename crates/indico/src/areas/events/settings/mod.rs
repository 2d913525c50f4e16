//! The dialogs of an event's settings page, except its dates.

mod undo;

use futures::future::try_join_all;
use indico_model::ids::EventId;
use indico_model::people::PeopleEdit;
use indico_model::text::{Format, TextChange};
use indico_model::{Changes, Email, Error, Place, Result, Title};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use undo::EventEdited;

use crate::Owner;
use crate::form::{Edit, Fields, Form};
use crate::http::{Client, Route, Writer};
use crate::people::{Directory, KEEP_SUBMITTERS, LOOK_UP, ListEdits, ListKind, described, keeping_submitters};

pub const EDIT: Route = Route::group(&[CONTACT, PERSONS, CLASSIFICATION, LOCATION, DATA, LOOK_UP, KEEP_SUBMITTERS]);
const CONTACT: Route =
    Route::form("event/{event}/manage/settings/contact-info", &["contact_title", "contact_emails", "contact_phones"]);
const PERSONS: Route = Route::form("event/{event}/manage/settings/persons", &["person_link_data"]);
const CLASSIFICATION: Route = Route::form("event/{event}/manage/settings/classification", &["keywords"]);
pub(crate) const LOCATION: Route = Route::form("event/{event}/manage/settings/location", &["location_data"]);
const DATA: Route = Route::form("event/{event}/manage/settings/data", &["title", "description"]);
const CHAIRS: (&str, ListKind) = ("person_link_data", ListKind::Chairs);

/// What to change. `None` leaves a field as it is.
#[derive(Debug, Clone, Default)]
pub struct EventEdit {
    pub title: Option<Title>,
    pub description: Option<TextChange>,
    pub place: Place,
    pub people: PeopleEdit,
    pub contact_title: Option<Title>,
    pub contact_emails: Option<Vec<Email>>,
    pub contact_phones: Option<Vec<String>>,
    pub keywords: Option<Vec<String>>,
    /// One of the site's, or empty for none.
    pub label: Option<String>,
    pub label_message: Option<String>,
}

/// One dialog of the settings page.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Dialog {
    People,
    Contact,
    Keywords,
    Place,
    Data,
}

impl Dialog {
    fn route(self) -> Route {
        match self {
            Self::People => PERSONS,
            Self::Contact => CONTACT,
            Self::Keywords => CLASSIFICATION,
            Self::Place => LOCATION,
            Self::Data => DATA,
        }
    }

    fn contents(self) -> &'static str {
        match self {
            Self::People => "people",
            Self::Contact => "contact details",
            Self::Keywords => "keywords and label",
            Self::Place => "place",
            Self::Data => "title and description",
        }
    }

    fn view(self) -> fn(&Fields) -> Result<Value> {
        match self {
            Self::People => view_people,
            Self::Contact => view_contact,
            Self::Keywords => view_classification,
            Self::Place => |form| form.with_place(json!({})),
            Self::Data => view_data,
        }
    }
}

/// An edit of an event's settings that is checked but not yet sent.
pub struct SettingsEdit {
    wanted: EventEdit,
    event: EventId,
    directory: Directory,
    /// Those that have changes.
    dialogs: Vec<(Dialog, Edit)>,
}

impl SettingsEdit {
    pub fn changes(&self) -> Result<Changes> {
        let mut changes = Changes::default();
        for (_, edit) in &self.dialogs {
            changes.merge(edit.changes()?);
        }
        Ok(changes)
    }

    /// A dialog that other writes went before is loaded afresh, so that it does not undo what someone saved meanwhile;
    /// `is_stale` says that this holds for the first one too.
    pub async fn save(self, writer: &Writer, mut is_stale: bool) -> Result<Changes> {
        let mut changes = Changes::default();
        for (dialog, mut edit) in self.dialogs {
            if std::mem::replace(&mut is_stale, true) {
                edit = self.wanted.prepare_dialog(writer, self.event, dialog, &self.directory).await?;
            }
            let writer = keeping_submitters(writer, Owner::Event(self.event), &edit).await?;
            changes.merge(edit.save(&writer).await?);
        }
        Ok(changes)
    }
}

impl EventEdit {
    pub fn is_given(&self) -> bool {
        !self.dialogs().is_empty()
    }

    /// Loads and fills the dialogs that this edit needs.
    pub async fn prepare(self, client: &Client, event: EventId) -> Result<SettingsEdit> {
        let (dialogs, directory) = (self.dialogs(), Directory::new(event));
        let loads: Vec<_> =
            dialogs.iter().map(|dialog| self.prepare_dialog(client, event, *dialog, &directory)).collect();
        let edits = try_join_all(loads).await?;
        client.warn_of(directory.notes());
        let dialogs = dialogs.into_iter().zip(edits).filter(|(_, edit)| edit.has_changes()).collect();
        Ok(SettingsEdit { wanted: self, event, directory, dialogs })
    }

    /// Those that Indico is likeliest to reject come first.
    fn dialogs(&self) -> Vec<Dialog> {
        let has_contact =
            self.contact_title.is_some() || self.contact_emails.is_some() || self.contact_phones.is_some();
        let dialogs = [
            (Dialog::People, self.people.is_given()),
            (Dialog::Contact, has_contact),
            (Dialog::Keywords, self.keywords.is_some() || self.label.is_some() || self.label_message.is_some()),
            (Dialog::Place, self.place.is_given()),
            (Dialog::Data, self.title.is_some() || self.description.is_some()),
        ];
        dialogs.into_iter().filter_map(|(dialog, is_needed)| is_needed.then_some(dialog)).collect()
    }

    async fn prepare_dialog(
        &self,
        client: &Client,
        event: EventId,
        dialog: Dialog,
        directory: &Directory,
    ) -> Result<Edit> {
        let (target, view) = (dialog.route().at(&[&event]), dialog.view());
        let action = format!("saving the {} of event {event}", dialog.contents());
        if let Dialog::People = dialog {
            let (form, people) = directory.load(client, target, CHAIRS, &self.people).await?;
            let (list, edit) = (people.recorder(), form.edit(action, view, |form| people.put(form))?);
            return Ok(edit.recorded_as(move |mut fields| EventEdited {
                people: list.take(&mut fields),
                event,
                dialog,
                fields,
            }));
        }
        let edit = Form::load(client, target).await?.edit(action, view, |form| match dialog {
            Dialog::Contact => self.set_contact(form),
            Dialog::Keywords => self.set_classification(form),
            Dialog::Place => form.set_place(&self.place),
            Dialog::Data | Dialog::People => self.set_data(form),
        })?;
        Ok(edit.recorded_as(move |fields| EventEdited { event, dialog, fields, people: ListEdits::default() }))
    }

    fn set_data(&self, form: &mut Fields) -> Result<()> {
        form.set_given("title", self.title.as_deref())?;
        let stored = form.text("description").to_owned();
        form.describe(self.description.as_ref(), &stored, Format::Html)
    }

    fn set_classification(&self, form: &mut Fields) -> Result<()> {
        if let Some(keywords) = &self.keywords {
            form.set_keywords(keywords)?;
        }
        let message = self.label_message.as_deref().map(str::trim);
        if !form.has("label") {
            let asks_for_one = [self.label.as_deref(), message].into_iter().flatten().any(|it| !it.trim().is_empty());
            return match asks_for_one {
                true => Err(Error::unsupported("This site has no labels for events. Its administrators can add some.")),
                false => Ok(()),
            };
        }
        if let Some(label) = &self.label {
            form.choose("label", label)?;
        }
        if form.selected_label("label").is_empty() && message.is_some_and(|message| !message.is_empty()) {
            return Err(Error::invalid_input("label_message needs a label; Indico shows it only with one."));
        }
        // The old message explained the old label.
        let message = message.or(form.is_changed("label").then_some(""));
        form.set_given("label_message", message)
    }

    fn set_contact(&self, form: &mut Fields) -> Result<()> {
        form.set_given("contact_title", self.contact_title.as_deref())?;
        if let Some(emails) = &self.contact_emails {
            set_strings(form, "contact_emails", "email", emails.iter().map(|email| &**email))?;
        }
        if let Some(phones) = &self.contact_phones {
            set_strings(form, "contact_phones", "phone", phones.iter().map(|phone| phone.trim()))?;
        }
        Ok(())
    }
}

fn view_data(form: &Fields) -> Result<Value> {
    Ok(json!({"title": form.text("title"), "description": Format::Html.read(form.text("description"))}))
}

fn view_classification(form: &Fields) -> Result<Value> {
    let (label, message) = (form.selected_label("label"), form.text("label_message").trim());
    Ok(json!({"keywords": form.keywords()?, "label": label, "label_message": message}))
}

fn view_people(form: &Fields) -> Result<Value> {
    Ok(json!({"persons": described(form, CHAIRS.0, CHAIRS.1)?}))
}

fn view_contact(form: &Fields) -> Result<Value> {
    Ok(json!({
        "contact_title": form.text("contact_title"),
        "contact_emails": strings(form, "contact_emails", "email")?,
        "contact_phones": strings(form, "contact_phones", "phone")?,
    }))
}

/// A list of texts, which the widget keeps as `[{key: text}]`.
fn strings(form: &Fields, field: &str, key: &str) -> Result<Vec<String>> {
    Ok(form.json::<Vec<Value>>(field)?.iter().filter_map(|item| Some(item.get(key)?.as_str()?.to_owned())).collect())
}

fn set_strings<'a>(form: &mut Fields, field: &str, key: &str, texts: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    let texts: Vec<_> = texts.filter(|text| !text.is_empty() && seen.insert(*text)).collect();
    if form.has(field) && strings(form, field, key)? == texts {
        return Ok(());
    }
    form.set_json(field, &texts.into_iter().map(|text| json!({key: text})).collect::<Vec<_>>())
}
