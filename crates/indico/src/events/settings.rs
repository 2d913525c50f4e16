//! The dialogs of an event's settings page, except its dates.

use serde_json::{Value, json};

use crate::form::{Edit, Fields, Form};
use crate::http::{Client, Route};
use crate::ids::EventId;
use crate::people::{ListKind, PeopleEdit, described};
use crate::text::{html_to_markdown, markdown_to_html};
use crate::{Email, Place, Result, Title};

pub const EDIT: Route = Route::group(&[CONTACT, PERSONS, CLASSIFICATION, LOCATION, DATA]);
const CONTACT: Route =
    Route::form("event/{event}/manage/settings/contact-info", &["contact_title", "contact_emails", "contact_phones"]);
const PERSONS: Route = Route::form("event/{event}/manage/settings/persons", &["person_link_data"]);
const CLASSIFICATION: Route = Route::form("event/{event}/manage/settings/classification", &["keywords"]);
const LOCATION: Route = Route::form("event/{event}/manage/settings/location", &["location_data"]);
const DATA: Route = Route::form("event/{event}/manage/settings/data", &["title", "description"]);

/// What to change. `None` leaves a field as it is.
#[derive(Debug, Clone, Default)]
pub struct EventEdit {
    pub title: Option<Title>,
    /// Markdown, in which HTML is allowed.
    pub description: Option<String>,
    pub place: Place,
    pub people: PeopleEdit,
    pub contact_title: Option<Title>,
    pub contact_emails: Option<Vec<Email>>,
    pub contact_phones: Option<Vec<String>>,
    pub keywords: Option<Vec<String>>,
}

impl EventEdit {
    /// Loads and fills the dialogs that this edit needs. Those that Indico is likeliest to reject come first.
    pub async fn prepare(&self, client: &Client, event: EventId) -> Result<Vec<Edit>> {
        let load = async |is_needed: bool, route: Route| match is_needed {
            true => Form::load(client, route.at(&[&event])).await.map(Some),
            false => Ok(None),
        };
        let (contact, persons, classification, location, data) = tokio::try_join!(
            load(
                self.contact_title.is_some() || self.contact_emails.is_some() || self.contact_phones.is_some(),
                CONTACT
            ),
            load(self.people.is_given(), PERSONS),
            load(self.keywords.is_some(), CLASSIFICATION),
            load(self.place.is_given(), LOCATION),
            load(self.title.is_some() || self.description.is_some(), DATA),
        )?;
        let saving = |part: &str| format!("saving the {part} of event {event}");
        let edits = [
            contact.map(|form| form.edit(saving("contact details"), view_contact, |form| self.set_contact(form))),
            persons.map(|form| {
                form.edit(saving("people"), view_people, |form| {
                    self.people.apply(form, "person_link_data", ListKind::Chairs)
                })
            }),
            classification.map(|form| {
                let keywords = self.keywords.as_deref().unwrap_or_default();
                form.edit(
                    saving("keywords"),
                    |form| Ok(json!({"keywords": form.keywords()?})),
                    |form| form.set_keywords(keywords),
                )
            }),
            location.map(|form| {
                form.edit(saving("place"), |form| Place::add_to_view(json!({}), form), |form| self.place.apply(form))
            }),
            data.map(|form| form.edit(saving("title and description"), view_data, |form| self.set_data(form))),
        ];
        edits.into_iter().flatten().collect()
    }

    fn set_data(&self, form: &mut Fields) -> Result<()> {
        form.set_given("title", self.title.as_deref())?;
        // Our Markdown is a simplified view of the stored HTML, so giving it back unchanged must not replace that.
        let current = html_to_markdown(form.text("description"));
        let description = self.description.as_deref().filter(|description| description.trim() != current.trim());
        form.set_given("description", description.map(markdown_to_html).as_deref())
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
    Ok(json!({"title": form.text("title"), "description": html_to_markdown(form.text("description"))}))
}

fn view_people(form: &Fields) -> Result<Value> {
    Ok(json!({"persons": described(form, "person_link_data", ListKind::Chairs)?}))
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
