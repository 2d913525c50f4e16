//! An empty registration form, and filling it in.

use std::collections::BTreeMap;

use scraper::Html;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Field, GivenAnswer};
use crate::html::{select, text_of};
use crate::http::Route;
use crate::registration::{Roll, number_repeats};
use crate::text::{listed, pick};
use crate::{Error, Result};

pub(super) const FOR_OTHERS: Route = Route::get("event/{event}/manage/registration/{form}/registrations/create");
pub(super) const FOR_ONESELF: Route = Route::get("event/{event}/registrations/{form}/");

#[derive(Deserialize)]
struct Layout {
    sections: BTreeMap<u32, Section>,
    items: BTreeMap<u32, Field>,
}

#[derive(Deserialize)]
struct Section {
    title: String,
    position: u32,
}

pub struct Blank {
    /// In the form's order.
    pub fields: Vec<Field>,
    pub needs_privacy_agreement: bool,
    sections: BTreeMap<u32, Section>,
    /// Defaults, and on one's own form the details of one's profile.
    initial: Map<String, Value>,
}

/// The values to send, by the fields' names.
pub struct Filled(pub(super) Map<String, Value>);

impl Blank {
    pub async fn for_others(roll: Roll<'_>) -> Result<Self> {
        Self::read(&page(roll, FOR_OTHERS).await?)
    }

    pub async fn for_oneself(roll: Roll<'_>) -> Result<Self> {
        let page = page(roll, FOR_ONESELF).await?;
        match own_status(&page) {
            Some(status) => Err(Error::conflict(format!("The token's user has already registered: {status}"))),
            None => Self::read(&page),
        }
    }

    fn read(page: &str) -> Result<Self> {
        let page = Html::parse_document(page);
        let Some(form) = select(page.root_element(), "#registration-form-submission-container").pop() else {
            let why = select(page.root_element(), ".large-icon .message-text .label").pop().map(text_of);
            let why = why.unwrap_or_else(|| "it is closed or full".to_owned());
            return Err(Error::conflict(format!("The form takes no registrations now: {why}.")));
        };
        let unknown =
            |error| Error::unsupported(format!("The registration form has a shape that we do not know: {error}."));
        let data = |name| form.attr(name).unwrap_or_default();
        let Layout { sections, items } = serde_json::from_str(data("data-form-data")).map_err(unknown)?;
        let mut fields: Vec<_> = items.into_values().filter(|field| !field.html_name.is_empty()).collect();
        fields.sort_by_key(|field| (sections.get(&field.section_id).map(|section| section.position), field.position));
        number_repeats(fields.iter_mut().map(|field| &mut field.title));
        Ok(Self {
            fields,
            needs_privacy_agreement: data("data-policy-agreement-required") == "true",
            sections,
            initial: serde_json::from_str(data("data-initial-values")).map_err(unknown)?,
        })
    }

    pub(super) fn section_titled(&self, title: &str) -> Option<u32> {
        self.sections.iter().find(|(_, section)| section.title == title).map(|(id, _)| *id)
    }

    pub(super) fn fields_in(&self, section: u32) -> usize {
        self.fields.iter().filter(|field| field.section_id == section).count()
    }

    /// Fields go by their title, and the personal ones also by name (`first_name`).
    pub fn fill(&self, answers: &[GivenAnswer]) -> Result<Filled> {
        let mut given = Map::new();
        for GivenAnswer { field, value } in answers.iter().filter(|answer| !answer.value.trim().is_empty()) {
            let by_name = self.fields.iter().find(|known| known.html_name == *field);
            let field = by_name.map_or_else(|| pick(&self.fields, field, |known| vec![&known.title]), Ok);
            let field = field.map_err(|error| error.about("field"))?;
            let value = field.value_of(value).map_err(|error| error.about(&field.title))?;
            if given.insert(field.html_name.clone(), value).is_some() {
                return Err(Error::invalid_input(format!("{:?} is answered twice.", field.title)));
            }
        }
        let (mut values, mut missing) = (Map::new(), Vec::new());
        for field in &self.fields {
            match (self.is_shown(field, &given, self.fields.len()), self.value(field, &given)) {
                (true, Some(value)) => drop(values.insert(field.html_name.clone(), value.clone())),
                (true, None) if field.is_required => missing.push(field),
                (false, _) if given.contains_key(&field.html_name) => {
                    return Err(Error::invalid_input(format!(
                        "With the other answers, the form does not ask {:?}. Leave it out.",
                        field.title
                    )));
                }
                _ => {}
            }
        }
        match missing.is_empty() {
            true => Ok(Filled(values)),
            false => Err(Error::invalid_input(format!("The form needs answers to: {}.", listed(missing, 30)))),
        }
    }

    fn value<'a>(&'a self, field: &Field, given: &'a Map<String, Value>) -> Option<&'a Value> {
        let value = given.get(&field.html_name).or(self.initial.get(&field.html_name));
        value.filter(|value| field.is_answered_by(value))
    }

    /// `depth` ends a circle of conditions.
    fn is_shown(&self, field: &Field, given: &Map<String, Value>, depth: usize) -> bool {
        let Some(other) = field.show_if_field_id else { return true };
        self.fields.iter().find(|known| known.id == other).is_some_and(|other| {
            self.value(other, given).is_some_and(|value| field.is_shown_by(value))
                && depth > 0
                && self.is_shown(other, given, depth - 1)
        })
    }

    /// Indico's complaints name fields as `field_12`.
    pub(super) fn with_titles(&self, mut error: Error) -> Error {
        for field in &self.fields {
            error.message = error.message.replace(&format!(" {}: ", field.html_name), &format!(" {}: ", field.title));
        }
        error
    }
}

pub(super) async fn page(roll: Roll<'_>, route: Route) -> Result<String> {
    roll.client.read(route.at(&[&roll.event, &roll.form])).page().await.map_err(|error| roll.explain(error))
}

/// Indico's sentence on the caller's own registration, which takes the form's place once they have one.
pub(super) fn own_status(page: &str) -> Option<String> {
    let page = Html::parse_document(page);
    select(page.root_element(), "#registration-summary").first()?;
    Some(select(page.root_element(), ".action-box .icon-quill + .text .label").pop().map(text_of).unwrap_or_default())
}
