//! The API of Indico's check-in app. Its records hold the secret of each ticket, which no type here reads.

use futures::future::try_join_all;
use indico_model::ids::RegistrationId;
use indico_model::questions::number_repeats;
use indico_model::registration::RegistrationState;
use indico_model::time::Timestamp;
use indico_model::{Price, Result, if_allowed};
use serde::Deserialize;
use serde_json::Value;

use super::columns::Columns;
use super::names;
use crate::http::Route;
use crate::registration::answers::RecordField;
use crate::registration::layout::Choice;
use crate::registration::session_blocks::SessionBlocks;
use crate::registration::{Registration, RegistrationForm};

pub(super) const LIST: Route = Route::get("api/checkin/event/{event}/forms/{form}/registrations/");
pub(crate) const READ: Route = Route::get("api/checkin/event/{event}/forms/{form}/registrations/{registration}");

#[derive(Default, Deserialize)]
pub struct RegistrationDetails {
    pub registration_date: Option<Timestamp>,
    pub checked_in_dt: Option<Timestamp>,
    #[serde(default)]
    price: f64,
    #[serde(default)]
    pub(super) currency: String,
    pub is_paid: Option<bool>,
}

#[derive(Deserialize)]
pub(crate) struct Record {
    id: RegistrationId,
    full_name: String,
    email: String,
    state: RegistrationState,
    pub checked_in: bool,
    /// Objects, or titles in older releases.
    tags: Vec<Value>,
    #[serde(default)]
    registration_data: Vec<Section>,
    #[serde(flatten)]
    pub details: RegistrationDetails,
}

#[derive(Deserialize)]
struct Section {
    fields: Vec<RecordField>,
}

impl Record {
    fn fields(&self) -> impl Iterator<Item = &RecordField> {
        self.registration_data.iter().flat_map(|section| &section.fields)
    }

    /// Nothing here marks the fields for the name, but they are the oldest of a form.
    fn whole_name(&self) -> String {
        let mut fields: Vec<_> = self.fields().collect();
        fields.sort_by_key(|field| field.id);
        let texts: Vec<_> = fields.into_iter().filter_map(RecordField::line_of_text).collect();
        names::behind(&self.full_name, &texts).map_or_else(|| self.full_name.clone(), |name| name.to_string())
    }

    fn split(self, blocks: &SessionBlocks) -> (Registration, RegistrationDetails) {
        let name = self.whole_name();
        let Self { id, email, state, checked_in, tags, registration_data, details, .. } = self;
        let tags = tags.iter().filter_map(|tag| tag.get("title").unwrap_or(tag).as_str()).map(str::to_owned).collect();
        let fields = registration_data.into_iter().flat_map(|section| section.fields);
        let mut answers: Vec<_> = fields.map(|field| field.into_answer(blocks)).collect();
        number_repeats(answers.iter_mut().map(|answer| &mut answer.field));
        let (price, is_paid) = (Price::new(details.price, &details.currency).if_any(), details.is_paid == Some(true));
        (Registration { id, name, email, state, checked_in, tags, price, is_paid, answers }, details)
    }

    pub fn without_answers(self) -> Registration {
        Registration { answers: Vec::new(), ..self.split(&SessionBlocks::default()).0 }
    }
}

pub(super) async fn list(regform: &RegistrationForm) -> Result<Vec<Registration>> {
    let records: Vec<Record> = regform.client.read(regform.at(LIST)).json().await?;
    Ok(records.into_iter().map(Record::without_answers).collect())
}

pub(crate) async fn read(regform: &RegistrationForm, id: RegistrationId) -> Result<Record> {
    let target = READ.at(&[&regform.event, &regform.id, &id]);
    regform.client.read(target).json().await.map_err(|error| error.or_missing(regform.missing(id)))
}

impl RegistrationForm {
    /// These people with all their answers, at a request each.
    pub(super) async fn read_each(&self, ids: &[RegistrationId]) -> Result<Vec<(Registration, RegistrationDetails)>> {
        let records = try_join_all(ids.iter().map(|id| read(self, *id)).collect::<Vec<_>>()).await?;
        let chosen: Vec<_> = records.iter().flat_map(Record::fields).flat_map(RecordField::blocks).collect();
        let mut blocks = if chosen.is_empty() { SessionBlocks::default() } else { SessionBlocks::read(self).await? };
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
