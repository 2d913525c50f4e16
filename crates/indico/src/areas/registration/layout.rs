//! A form's fields, as Indico hands them to its own script on the page where one registers.

use std::collections::{BTreeMap, HashMap};

use indico_model::text::fold;
use indico_model::{Error, Result};
use scraper::{ElementRef, Html};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::RegistrationForm;
use crate::html::select;
use crate::http::{Route, WebSession};

pub(super) const FOR_OTHERS: Route = Route::get("event/{event}/manage/registration/{form}/registrations/create");
pub(super) const FOR_ONESELF: Route = Route::get("event/{event}/registrations/{form}/");

/// The fields that every form has, in the order of the managers' table: Indico's name, and the title that a new form
/// gives them. Organisers rename and translate the titles.
pub(super) const PERSONAL: [(&str, &str); 10] = [
    ("title", "Title"),
    ("first_name", "First Name"),
    ("last_name", "Last Name"),
    ("email", "Email Address"),
    ("position", "Position"),
    ("affiliation", "Affiliation"),
    ("address", "Address"),
    ("phone", "Phone Number"),
    ("country", "Country"),
    ("picture", "Picture"),
];

/// Indico's name for the personal field that is called this, whatever its title on a given form.
pub(super) fn personal_name(called: &str) -> Option<&'static str> {
    let called = fold(called);
    PERSONAL.iter().find(|(name, title)| *name == called || fold(title) == called).map(|(name, _)| *name)
}

/// What a personal field is called, whatever its title on a given form.
pub(super) fn usual_names(field: &str) -> Vec<String> {
    PERSONAL
        .iter()
        .filter(|(name, _)| *name == field)
        .flat_map(|(name, title)| [name, title])
        .map(ToString::to_string)
        .collect()
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Choice {
    #[serde(alias = "countryKey")]
    pub id: String,
    pub caption: String,
    pub is_enabled: Option<bool>,
    pub is_no_accommodation: bool,
    #[serde(deserialize_with = "or_zero")]
    pub price: f64,
    #[serde(deserialize_with = "or_zero")]
    pub places_limit: u64,
    #[serde(deserialize_with = "or_zero")]
    pub max_extra_slots: u64,
    pub extra_slots_pay: Option<bool>,
}

impl Choice {
    pub fn new(id: impl ToString, caption: String) -> Self {
        Self { id: id.to_string(), caption, ..Self::default() }
    }
}

/// A number that old forms also store as text, or as nothing.
pub(super) fn or_zero<'de, D: Deserializer<'de>, T: std::str::FromStr + Default>(number: D) -> Result<T, D::Error> {
    let number = Value::deserialize(number)?;
    Ok(number.as_str().map_or_else(|| number.to_string().parse(), str::parse).unwrap_or_default())
}

pub(super) async fn page(regform: &RegistrationForm, route: Route) -> Result<String> {
    page_and_session(regform, route).await.map(|(page, _)| page)
}

pub(super) async fn page_and_session(regform: &RegistrationForm, route: Route) -> Result<(String, Option<WebSession>)> {
    let read = regform.client.read(regform.at(route)).parse(|reply| Ok((reply.page()?, reply.session.clone())));
    read.await.map_err(|error| regform.explain(error))
}

/// The element whose attributes describe the form. A form that takes no registrations has none.
pub(super) fn container(page: &Html) -> Option<ElementRef<'_>> {
    select(page.root_element(), "#registration-form-submission-container").pop()
}

/// A form's sections and fields by their ids, as any types that pick from them.
#[derive(Deserialize)]
pub(super) struct Layout<S, F> {
    pub sections: BTreeMap<u32, S>,
    pub items: BTreeMap<u32, F>,
}

impl<S: DeserializeOwned, F: DeserializeOwned> Layout<S, F> {
    pub fn of(container: ElementRef) -> Result<Self> {
        attribute(container, "data-form-data")
    }
}

pub(super) fn attribute<T: DeserializeOwned>(container: ElementRef, name: &str) -> Result<T> {
    serde_json::from_str(container.attr(name).unwrap_or_default())
        .map_err(|error| Error::unsupported(format!("The registration form has a shape that we do not know: {error}.")))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Item {
    #[serde(default)]
    html_name: String,
    pub input_type: String,
    #[serde(default)]
    pub choices: Vec<Choice>,
}

/// The enabled fields, by name or number. Those who may not register others learn them only while they
/// could register themselves.
pub(super) async fn items(regform: &RegistrationForm) -> Result<HashMap<String, Item>> {
    let page = match page(regform, FOR_OTHERS).await {
        Err(error) if error.is_denial() => page(regform, FOR_ONESELF).await?,
        other => other?,
    };
    let page = Html::parse_document(&page);
    let Some(container) = container(&page) else { return Ok(HashMap::new()) };
    let Layout::<IgnoredAny, Item> { items, .. } = Layout::of(container)?;
    Ok(items.into_values().map(|item| (item.html_name.replace("field_", ""), item)).collect())
}
