//! Badges and certificates, as Indico prints them. Nothing of either is stored.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use indico_model::ids::RegistrationId;
use indico_model::text::{comma_list, pick};
use indico_model::{Cause, Error, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::RegistrationForm;
use crate::form::Fields;
use crate::html::json_after;
use crate::http::{Download, Route, Verb};

const SETTINGS: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/registration/{form}/badges/config");
const PRINT: Route = Route::get("event/{event}/manage/registration/{form}/badges/print/{template}/{key}");
pub const BADGES: Route = Route::group(&[SETTINGS, PRINT]);
const TEMPLATES: Route = Route::get("event/{event}/manage/receipts/templates");
/// Unlike generating them, this leaves no document on the registration.
const RENDER: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/receipts/{template}/preview");
pub const CERTIFICATES: Route = Route::group(&[TEMPLATES, RENDER]);

#[derive(Clone, Deserialize)]
pub struct CertificateTemplate {
    id: u32,
    pub title: String,
    custom_fields: Vec<TemplateField>,
}

#[derive(Clone, Deserialize)]
struct TemplateField {
    name: String,
    attributes: Attributes,
}

#[derive(Clone, Deserialize)]
struct Attributes {
    value: Option<Value>,
    #[serde(default)]
    options: Vec<String>,
    default: Option<usize>,
}

impl RegistrationForm {
    /// With the page settings that the event has saved. `people` must not be empty, which would mean everyone.
    pub async fn badges(&self, people: &[RegistrationId], template: Option<&str>, limit: u64) -> Result<Download> {
        #[derive(Deserialize)]
        struct Job {
            redirect: String,
        }
        let ask = |fields: Vec<(String, String)>| {
            self.client.read(self.at(SETTINGS)).fields(fields).field_for_each("registration_id", people)
        };
        let dialog = ask(Vec::new()).page().await.map_err(|error| self.explain(error))?;
        let mut form = Fields::read(&dialog);
        let offered: Vec<_> = form.offered("template").map(|choice| choice.label.clone()).collect();
        form.choose("template", &chosen("badge", offered, template, |title| title)?)?;
        // The form opens on a layout with two sides, on which Indico fails unless the template has a back.
        let templates: Value = json_after(&dialog, "setupBadgePrinting(").unwrap_or_default();
        if templates.pointer(&format!("/{}/backside_tpl_id", form.text("template"))).is_none_or(Value::is_null) {
            form.set("page_layout", "front_only")?;
        }
        form.set("submitted", "1")?;
        ["save_values", "registration_id"].into_iter().for_each(|field| form.leave_out(field));
        let Job { redirect } = ask(form.submission()).json().await?;
        let (template, key) = (form.text("template"), redirect.rsplit('/').next().unwrap_or_default());
        self.client.read(PRINT.at(&[&self.event, &self.id, &template, &key])).download(None, limit).await
    }

    pub async fn certificate_template(&self, title: Option<&str>) -> Result<CertificateTemplate> {
        let all: Vec<CertificateTemplate> = self.client.read(TEMPLATES.at(&[&self.event])).json().await?;
        if all.is_empty() {
            let lack = "This event has no document template, and only an administrator of Indico can add one.";
            return Err(Error::unsupported(lack));
        }
        chosen("document", all, title, |template| &template.title)
    }

    /// A PDF. The template's own fields have the values that Indico's dialog opens with.
    pub async fn certificate(&self, template: &CertificateTemplate, person: RegistrationId) -> Result<Vec<u8>> {
        #[derive(Deserialize)]
        struct Rendered {
            pdf: String,
        }
        let usual = |TemplateField { name, attributes }: &TemplateField| {
            let option = attributes.default.and_then(|place| attributes.options.get(place));
            (name.clone(), option.map(|it| json!(it)).or(attributes.value.clone()).unwrap_or_default())
        };
        let values: Map<_, _> = template.custom_fields.iter().map(usual).collect();
        let request = self.client.read(RENDER.at(&[&self.event, &template.id.to_string()]));
        let Rendered { pdf } =
            request.body(json!({"registration_ids": [person], "custom_fields": values})).json().await?;
        BASE64_STANDARD.decode(pdf).map_err(|_| Error::unsupported("Indico sent the document in a way we do not know."))
    }
}

/// Of several, none is guessed.
fn chosen<T: Clone>(kind: &str, all: Vec<T>, title: Option<&str>, title_of: fn(&T) -> &String) -> Result<T> {
    match (title, &all[..]) {
        (Some(title), _) => {
            pick(&all, title, |it| vec![title_of(it)]).cloned().map_err(|error| error.about("template"))
        }
        (None, [only]) => Ok(only.clone()),
        (None, _) => {
            let titles = comma_list(all.iter().map(|it| format!("{:?}", title_of(it))), 20);
            Err(Error::invalid_input(format!("The {kind} templates are: {titles}.")).because(Cause::TemplateUnchosen))
        }
    }
}
