//! An event's registration forms.

use indico_model::ids::{EventId, RegistrationFormId};
use indico_model::time::Timestamp;
use indico_model::{Code, Result};
use serde::Deserialize;

use crate::form::Dates;
use crate::http::{Client, Route};
use crate::registration::{RegistrationForm, or_other_route};

pub const LIST: Route = Route::get("api/checkin/event/{event}/forms/").also(&[TITLES]);
const TITLES: Route = Route::get("event/{event}/api/registration-forms");

/// Those who may not check people in get just the id and title.
#[derive(Clone, Deserialize)]
pub struct FormSummary {
    pub id: RegistrationFormId,
    #[serde(alias = "name")]
    pub title: String,
    pub is_open: Option<bool>,
    pub start_dt: Option<Timestamp>,
    pub end_dt: Option<Timestamp>,
    pub registration_count: Option<u64>,
    pub checked_in_count: Option<u64>,
}

impl FormSummary {
    pub fn dates(&self) -> Vec<Timestamp> {
        self.period().instants().collect()
    }

    pub(super) fn period(&self) -> Dates {
        Dates { start: self.start_dt, end: self.end_dt }
    }

    pub(super) fn in_words(&self) -> String {
        format!("form {} {:?}", self.id, self.title)
    }

    pub fn url(&self, client: &Client, event: EventId) -> String {
        url(client, event, self.id)
    }
}

fn url(client: &Client, event: EventId, form: RegistrationFormId) -> String {
    client.link(format_args!("event/{event}/registrations/{form}/"))
}

pub async fn list(client: &Client, event: EventId) -> Result<Vec<FormSummary>> {
    let mut forms: Vec<FormSummary> = match client.read(LIST.at(&[&event])).json().await {
        Err(error) if error.code == Code::Forbidden => {
            or_other_route(error, client.read(TITLES.at(&[&event])).json()).await?
        }
        other => other?,
    };
    forms.sort_by_key(|form| form.id);
    Ok(forms)
}

impl RegistrationForm {
    pub fn url(&self) -> String {
        url(&self.client, self.event, self.id)
    }

    pub async fn summary(&self) -> Result<FormSummary> {
        let found = list(&self.client, self.event).await?.into_iter().find(|form| form.id == self.id);
        found.ok_or_else(|| self.unknown())
    }
}
