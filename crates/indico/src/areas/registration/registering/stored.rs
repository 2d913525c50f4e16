//! A registration's answers as Indico stores them, from the page on which managers edit it.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use indico_model::ids::RegistrationId;
use indico_model::questions::Answer;
use indico_model::{Error, Result};
use scraper::Html;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::SubmissionForm;
use super::field::Field;
use crate::http::Route;
use crate::registration::layout::{self, Layout, attribute};
use crate::registration::listing::FEW;
use crate::registration::{FieldAnswer, RegistrationForm};

pub(crate) const EDIT_PAGE: Route =
    Route::get("event/{event}/manage/registration/{form}/registrations/{registration}/edit");

pub(crate) struct StoredAnswers {
    /// By the fields' names.
    pub(super) values: Map<String, Value>,
    /// As they are for this person: with choices that have left the form, the prices that they got, and locks.
    fields: Vec<Field>,
}

impl StoredAnswers {
    pub async fn read(regform: &RegistrationForm, id: RegistrationId) -> Result<Self> {
        let page = regform.client.read(EDIT_PAGE.at(&[&regform.event, &regform.id, &id])).page().await;
        Self::on(&page.map_err(|error| error.or_missing(regform.missing(id)))?)
    }

    fn on(page: &str) -> Result<Self> {
        let page = Html::parse_document(page);
        let form = layout::container(&page).ok_or_else(|| Error::unsupported("Indico offers no form to edit it."))?;
        let Layout::<IgnoredAny, Field> { items, .. } = Layout::of(form)?;
        let mut values: Map<String, Value> = attribute(form, "data-registration-data")?;
        // Lists show a file by its name, where the form has a placeholder.
        let files: Map<String, Value> = attribute(form, "data-file-data")?;
        values.extend(files.into_iter().filter_map(|(field, file)| Some((field, file.get("filename")?.clone()))));
        Ok(Self { values, fields: items.into_values().collect() })
    }

    pub(super) fn own<'a>(&'a self, field: &'a Field) -> &'a Field {
        // No page has the session blocks.
        self.fields.iter().find(|own| own.id == field.id && own.input_type != "sessions").unwrap_or(field)
    }

    pub(super) fn value(&self, field: &Field) -> &Value {
        self.values.get(&field.html_name).unwrap_or(&Value::Null)
    }

    /// Values are compared in words, as Indico stores one in another shape than it takes it.
    pub(super) fn words(&self, field: &Field, value: &Value) -> String {
        match field.input_type.as_str() {
            "checkbox" => FieldAnswer::yes_or_no(value == true).text,
            _ if field.is_answered_by(value) => self.own(field).in_words(value).replace("\r\n", "\n"),
            _ => String::new(),
        }
    }
}

impl SubmissionForm {
    /// One for each id, with at least the fields that have these `names`.
    pub(crate) async fn stored_answers(
        &self,
        regform: &RegistrationForm,
        ids: &[RegistrationId],
        names: &BTreeSet<String>,
    ) -> Result<Vec<StoredAnswers>> {
        let fields: Vec<_> = self.fields.iter().filter(|field| names.contains(&field.html_name)).collect();
        let mut listed = BTreeMap::new();
        if ids.len() > FEW && self.is_told_by_table(&fields) {
            let titles: Vec<_> = fields.iter().map(|field| field.title.as_str()).collect();
            // Whatever keeps the table from answering, each person's page still does.
            listed = regform.answers_in_table(ids, &titles).await.unwrap_or_default();
        }
        let mut reads = Vec::new();
        for id in ids {
            let known = listed.get(id).and_then(|answers| from_words(&fields, answers));
            reads.push(async move {
                match known {
                    Some(known) => Ok(known),
                    None => StoredAnswers::read(regform, *id).await,
                }
            });
        }
        try_join_all(reads).await
    }

    /// Whether the words of the managers' table are all there is to know: no price, link or condition hides in them.
    fn is_told_by_table(&self, fields: &[&Field]) -> bool {
        let is_plain = |field: &&Field| match field.input_type.as_str() {
            "text" | "textarea" | "phone" | "email" => true,
            "affiliation" => !self.has_predefined_affiliations,
            "checkbox" | "single_choice" => field.price == 0.0 && field.choices.iter().all(|it| it.price == 0.0),
            _ => false,
        };
        fields.iter().all(is_plain) && self.fields.iter().all(|field| field.show_if_field_id.is_none())
    }
}

fn from_words(fields: &[&Field], answers: &[FieldAnswer]) -> Option<StoredAnswers> {
    let mut values = Map::new();
    for (field, answer) in fields.iter().zip(answers) {
        // A disabled field may have the same title.
        if answer.id != field.html_name.starts_with("field_").then_some(field.id) {
            return None;
        }
        let value = field.value_of(&field.question(), &Answer::new("", &answer.text), true).ok()??;
        values.insert(field.html_name.clone(), value);
    }
    Some(StoredAnswers { values, fields: Vec::new() })
}
