//! The API of Indico's check-in app. Its records hold the secret of each ticket, which no type here reads.

use futures::future::try_join_all;
use indico_model::ids::{EventId, RegistrationFormId, RegistrationId};
use indico_model::questions::number_repeats;
use indico_model::time::Timestamp;
use indico_model::{Code, Result, if_allowed};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answers::FilledField;
use super::blocks::Blocks;
use super::columns::Columns;
use super::layout::Choice;
use super::{Price, Registration, Roll, State, names, or_else};
use crate::http::{Client, Route, Target, Verb, confirm};

pub const FORMS: Route = Route::get("api/checkin/event/{event}/forms/").also(&[FORM_TITLES]);
const FORM_TITLES: Route = Route::get("event/{event}/api/registration-forms");
pub(super) const LIST: Route = Route::get("api/checkin/event/{event}/forms/{form}/registrations/");
pub(super) const READ: Route = Route::get("api/checkin/event/{event}/forms/{form}/registrations/{registration}");
pub const CHECK_IN: Route = Route::new(Verb::Patch, READ.path).also(&[READ]);

/// Those who may not check people in get just the id and title.
#[derive(Deserialize)]
pub struct RegistrationForm {
    pub id: RegistrationFormId,
    #[serde(alias = "name")]
    pub title: String,
    pub is_open: Option<bool>,
    pub start_dt: Option<Timestamp>,
    pub end_dt: Option<Timestamp>,
    pub registration_count: Option<u64>,
    pub checked_in_count: Option<u64>,
}

impl RegistrationForm {
    pub fn dates(&self) -> Vec<Timestamp> {
        self.start_dt.into_iter().chain(self.end_dt).collect()
    }

    pub fn url(&self, client: &Client, event: EventId) -> String {
        client.link(format_args!("event/{event}/registrations/{}/", self.id))
    }
}

pub async fn forms(client: &Client, event: EventId) -> Result<Vec<RegistrationForm>> {
    let mut forms: Vec<RegistrationForm> = match client.read(FORMS.at(&[&event])).json().await {
        Err(error) if error.code == Code::Forbidden => {
            or_else(error, client.read(FORM_TITLES.at(&[&event])).json()).await?
        }
        other => other?,
    };
    forms.sort_by_key(|form| form.id);
    Ok(forms)
}

#[derive(Default, Deserialize)]
pub struct Details {
    pub registration_date: Option<Timestamp>,
    pub checked_in_dt: Option<Timestamp>,
    #[serde(default)]
    price: f64,
    #[serde(default)]
    currency: String,
    pub is_paid: Option<bool>,
}

impl Details {
    pub fn price(&self) -> Option<Price> {
        Price::new(self.price, &self.currency).if_any()
    }
}

#[derive(Deserialize)]
struct Record {
    id: RegistrationId,
    full_name: String,
    email: String,
    state: State,
    checked_in: bool,
    /// Objects, or titles in older releases.
    tags: Vec<Value>,
    #[serde(default)]
    registration_data: Vec<Section>,
    #[serde(flatten)]
    details: Details,
}

#[derive(Deserialize)]
struct Section {
    fields: Vec<FilledField>,
}

impl Record {
    fn fields(&self) -> impl Iterator<Item = &FilledField> {
        self.registration_data.iter().flat_map(|section| &section.fields)
    }

    /// Nothing here marks the fields for the name, but they are the oldest of a form.
    fn whole_name(&self) -> String {
        let mut fields: Vec<_> = self.fields().collect();
        fields.sort_by_key(|field| field.id);
        let texts: Vec<_> = fields.into_iter().filter_map(FilledField::line_of_text).collect();
        names::behind(&self.full_name, &texts).map_or_else(|| self.full_name.clone(), |name| name.to_string())
    }

    fn split(self, blocks: &Blocks) -> (Registration, Details) {
        let name = self.whole_name();
        let Self { id, email, state, checked_in, tags, registration_data, details, .. } = self;
        let tags = tags.iter().filter_map(|tag| tag.get("title").unwrap_or(tag).as_str()).map(str::to_owned).collect();
        let fields = registration_data.into_iter().flat_map(|section| section.fields);
        let mut answers: Vec<_> = fields.map(|field| field.into_answer(blocks)).collect();
        number_repeats(answers.iter_mut().map(|answer| &mut answer.field));
        (Registration { id, name, email, state, checked_in, tags, answers }, details)
    }

    fn without_answers(self) -> Registration {
        Registration { answers: Vec::new(), ..self.split(&Blocks::default()).0 }
    }
}

fn target(route: Route, roll: Roll, id: RegistrationId) -> Target {
    route.at(&[&roll.event, &roll.form, &id])
}

pub(super) async fn list(roll: Roll<'_>) -> Result<Vec<Registration>> {
    let records: Vec<Record> = roll.client.read(LIST.at(&[&roll.event, &roll.form])).json().await?;
    Ok(records.into_iter().map(Record::without_answers).collect())
}

async fn record(roll: Roll<'_>, id: RegistrationId) -> Result<Record> {
    roll.client.read(target(READ, roll, id)).json().await.map_err(|error| error.or_missing(roll.missing(id)))
}

impl Roll<'_> {
    /// These people with all their answers, at a request each.
    pub(crate) async fn read_each(self, ids: &[RegistrationId]) -> Result<Vec<(Registration, Details)>> {
        let records = try_join_all(ids.iter().map(|id| record(self, *id)).collect::<Vec<_>>()).await?;
        let chosen: Vec<_> = records.iter().flat_map(Record::fields).flat_map(FilledField::blocks).collect();
        let mut blocks = if chosen.is_empty() { Blocks::default() } else { Blocks::read(self).await? };
        if !chosen.iter().all(|id| blocks.has(id)) {
            match if_allowed(Columns::read(self).await)? {
                Some(columns) => blocks.add_missing(columns.blocks()),
                // A token that is only for registrations learns no titles.
                None => {
                    blocks.add_missing(&Vec::from_iter(chosen.iter().map(|id| Choice::new(id, format!("Block {id}")))))
                }
            }
        }
        Ok(records.into_iter().map(|record| record.split(&blocks)).collect())
    }
}

/// Gives the registration as it was. Checking in twice would overwrite the time of arrival, so that is not sent.
pub async fn set_checked_in(roll: Roll<'_>, id: RegistrationId, checked_in: bool) -> Result<Registration> {
    let before = record(roll, id).await?.without_answers();
    if before.checked_in != checked_in {
        let request = roll
            .client
            .old_writer()
            .write(target(CHECK_IN, roll, id), format!("changing the check-in of registration {id}"));
        let sent = request.body(json!({"checked_in": checked_in})).json::<Record>().await;
        if !sent.as_ref().is_ok_and(|record| record.checked_in == checked_in) {
            confirm(sent, async { Ok((record(roll, id).await?.checked_in == checked_in).then_some(())) }).await?;
        }
    }
    Ok(before)
}
