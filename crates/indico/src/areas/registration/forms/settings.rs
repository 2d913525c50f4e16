//! A form's general settings, and the record of a change to them.

use indico_model::ids::{EventId, RegistrationFormId};
use indico_model::questions::Amount;
use indico_model::text::{Format, comma_list};
use indico_model::{Error, Price, Result, Title};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::restoring::KEEP_THEIR_PRICE;
use crate::form::{Edit, FieldEdits, Fields, Form};
use crate::http::Route;
use crate::markdown;
use crate::registration::RegistrationForm;
use crate::undo::{Record, Reversal, Undoing};

pub(crate) const SETTINGS: Route = Route::form(
    "event/{event}/manage/registration/{form}/edit",
    &["introduction", "moderation_enabled", "limit_registrations", "registration_limit", "base_price", "currency"],
);
/// Indico clears it along with moderation.
const APPROVAL_RESET: &str = "reset_approval_on_modification";

/// `None` leaves a setting as it is.
pub struct SettingsEdit {
    pub title: Option<Title>,
    /// Markdown.
    pub introduction: Option<String>,
    pub moderated: Option<bool>,
    /// 0 is no limit.
    pub capacity: Option<u32>,
    pub fee: Option<Amount>,
    pub currency: Option<String>,
}

impl SettingsEdit {
    pub(super) fn prepare(&self, form: Form, regform: &RegistrationForm) -> Result<Edit> {
        let RegistrationForm { event, id, .. } = *regform;
        let edit = form.edit(format!("editing form {id}"), view, |form| self.fill(form))?;
        Ok(edit.recorded_as(move |fields| FormEdited { event, form: id, fields }))
    }

    pub(super) fn fill(&self, form: &mut Fields) -> Result<()> {
        form.set_given("title", self.title.as_deref())?;
        if let Some(text) = &self.introduction {
            form.set("introduction", &markdown::to_store_over("introduction", text, form.text("introduction"))?)?;
        }
        if let Some(moderated) = self.moderated {
            form.tick("moderation_enabled", moderated)?;
            if !moderated && form.is_ticked(APPROVAL_RESET) {
                form.tick(APPROVAL_RESET, false)?;
            }
        }
        if let Some(capacity) = self.capacity {
            form.tick("limit_registrations", capacity > 0)?;
            form.set("registration_limit", &if capacity > 0 { capacity.to_string() } else { String::new() })?;
        }
        if let Some(amount) = self.fee.map(Amount::get).filter(|amount| *amount != fee(form).amount) {
            form.set("base_price", &format!("{amount:.2}"))?;
        }
        if let Some(code) = self.currency.as_deref().map(currency_code).transpose()? {
            let offered: Vec<_> = form.offered("currency").map(|choice| choice.value.clone()).collect();
            if !offered.contains(&code) {
                return Err(Error::invalid_input(format!(
                    "currency: this site has {}, and only its administrators can add {code}.",
                    comma_list(offered, 30)
                )));
            }
            form.set("currency", &code)?;
        }
        Ok(())
    }
}

pub(super) fn currency_code(typed: &str) -> Result<String> {
    match typed.trim().to_uppercase() {
        code if code == "€" => Ok("EUR".to_owned()),
        code if code.len() == 3 && code.chars().all(|letter| letter.is_ascii_uppercase()) => Ok(code),
        _ => Err(Error::invalid_input(format!("currency: {typed:?} is not a code like EUR."))),
    }
}

pub(super) fn fee(form: &Fields) -> Price {
    Price::new(form.text("base_price").parse().unwrap_or_default(), form.text("currency"))
}

fn view(form: &Fields) -> Result<Value> {
    Ok(json!({
        "title": form.text("title"),
        "introduction": Format::Markdown.read(form.text("introduction")),
        "moderated": form.is_ticked("moderation_enabled"),
        APPROVAL_RESET: form.is_ticked(APPROVAL_RESET),
        "capacity": form.text("registration_limit").parse::<u32>().ok(),
        "fee": fee(form).if_any(),
        "currency": form.text("currency"),
    }))
}

#[derive(Serialize, Deserialize)]
pub struct FormEdited {
    event: EventId,
    form: RegistrationFormId,
    fields: FieldEdits,
}

impl Record for FormEdited {
    const KIND: &'static str = "registration_form_edited";
    const ROUTES: Route = SETTINGS;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let regform = RegistrationForm::new(&undoing.client, self.event, self.form)?;
        let form = Form::load(&undoing.client, regform.at(SETTINGS)).await.map_err(|error| regform.explain(error))?;
        let thing = format!("form {} {:?}", self.form, form.text("title"));
        let reversal = form.reversal(thing.clone(), view, |form| self.fields.restore(form, thing, view))?;
        if reversal.changes.iter().any(|(_, changes)| changes.has("fee") || changes.has("currency")) {
            undoing.client.warn(KEEP_THEIR_PRICE);
        }
        Ok(reversal)
    }
}
