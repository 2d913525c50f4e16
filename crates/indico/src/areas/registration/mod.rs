//! Registration forms and the people on them.
//!
//! The check-in API is cheap, but has answers only for one person at a time and is closed to those who only
//! moderate. The managers' table has every answer at once, but choosing its columns takes a POST.

mod answers;
pub(crate) mod blocks;
mod cells;
mod checkin;
mod columns;
mod everyone;
pub(crate) mod layout;
mod moderation;
mod names;
mod occupancy;
mod price;
mod sheet;
mod table;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use answers::Answer;
pub(crate) use answers::country_code;
pub use checkin::{CHECK_IN, Details, FORMS, RegistrationForm, forms, set_checked_in};
use columns::Columns;
pub use moderation::{Decision, MODERATE, Pending};
pub use names::Name;
pub use occupancy::{OCCUPANCY, Occupancy, occupancy};
pub use price::Price;

use crate::http::{Client, Route};
use indico_model::ids::{EventId, RegistrationFormId, RegistrationId};
use indico_model::text::pick;
use indico_model::{Code, Error, Result};

pub const READ: Route = Route::group(&[
    checkin::READ,
    columns::COLUMNS,
    table::SHOW,
    layout::FOR_OTHERS,
    layout::FOR_ONESELF,
    blocks::BLOCKS,
    sheet::ROUTES,
]);
pub const LIST: Route = Route::group(&[checkin::LIST, READ]);

/// So few cost less one by one than a list of a large form.
pub(crate) const FEW: usize = 8;
const MOST_READ_SINGLY: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Complete,
    Pending,
    Rejected,
    Withdrawn,
    Unpaid,
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone)]
pub struct Registration {
    pub id: RegistrationId,
    pub name: String,
    pub email: String,
    pub state: State,
    pub checked_in: bool,
    pub tags: Vec<String>,
    /// Those that were asked for.
    pub answers: Vec<Answer>,
}

impl Registration {
    pub fn is_active(&self) -> bool {
        !matches!(self.state, State::Rejected | State::Withdrawn)
    }
}

/// The registrations of one form.
#[derive(Clone, Copy)]
pub struct Roll<'a> {
    pub(crate) client: &'a Client,
    pub(crate) event: EventId,
    pub(crate) form: RegistrationFormId,
}

impl<'a> Roll<'a> {
    pub fn new(client: &'a Client, event: EventId, form: RegistrationFormId) -> Result<Self> {
        client.require_token().map(|()| Self { client, event, form })
    }

    /// Everyone, without answers, and with names as Indico shows them until [`Self::spell_out_names`].
    pub async fn list(self) -> Result<Vec<Registration>> {
        match checkin::list(self).await {
            Err(error) if error.code == Code::Forbidden => or_else(error, self.read_table(Some(&[]), &|_| true)).await,
            other => other.map_err(|error| self.explain(error)),
        }
    }

    /// Those who are wanted, with their answers to the fields that have these titles, in that order.
    pub async fn list_with_answers(
        self,
        state: Option<State>,
        titles: &[&str],
        is_wanted: &(dyn Fn(&Registration) -> bool + Sync),
    ) -> Result<Vec<Registration>> {
        let columns = match Columns::read_for(self, Some(titles)).await {
            Err(error) if error.code == Code::Auth => return self.read_singly(state, titles, is_wanted, error).await,
            other => other.map_err(|error| self.explain(error))?,
        };
        let asked = columns.titled(Some(titles))?;
        match everyone::read(self, state, (&columns, &asked), is_wanted).await {
            Err(error) if error.code == Code::Auth => {
                let titles: Vec<_> = asked.iter().map(|column| column.title.as_str()).collect();
                self.read_singly(state, &titles, is_wanted, error).await
            }
            other => other,
        }
    }

    /// For a token that may not choose the table's columns.
    async fn read_singly(
        self,
        state: Option<State>,
        titles: &[&str],
        is_wanted: &(dyn Fn(&Registration) -> bool + Sync),
        denial: Error,
    ) -> Result<Vec<Registration>> {
        let mut people = self.list().await?;
        people.retain(|person| state.is_none_or(|state| state == person.state));
        let has_names = self.spell_out_names(&mut people, state).await?;
        let ids: Vec<_> = people.iter().filter(|person| is_wanted(person)).map(|person| person.id).collect();
        if ids.len() > MOST_READ_SINGLY || !has_names {
            return Err(denial.and(format_args!(
                "Without it, answers can be read for {MOST_READ_SINGLY} people at most: narrow by state or query."
            )));
        }
        let with_asked = |(person, _): (Registration, _)| {
            let answers =
                titles.iter().map(|title| pick(&person.answers, title, |answer| vec![&answer.field]).cloned());
            Ok(Registration { answers: answers.collect::<Result<_>>()?, ..person })
        };
        self.read_each(&ids).await?.into_iter().map(with_asked).collect()
    }

    async fn read_table(
        self,
        titles: Option<&[&str]>,
        is_wanted: &(dyn Fn(&Registration) -> bool + Sync),
    ) -> Result<Vec<Registration>> {
        let columns = Columns::read_for(self, titles).await?;
        everyone::read(self, None, (&columns, &columns.titled(titles)?), is_wanted).await
    }

    /// One person with all their answers.
    pub async fn read(self, id: RegistrationId) -> Result<(Registration, Details)> {
        let found = match self.read_each(&[id]).await {
            Err(error) if error.code == Code::Forbidden => {
                let rows = or_else(error, self.read_table(None, &|person| person.id == id)).await?;
                rows.into_iter().next().map(|person| (person, Details::default()))
            }
            other => other?.pop(),
        };
        found.ok_or_else(|| self.missing(id))
    }

    pub fn url(self, id: RegistrationId) -> String {
        self.client.link(format_args!("event/{}/manage/registration/{}/registrations/{id}/", self.event, self.form))
    }

    pub fn missing(self, id: RegistrationId) -> Error {
        Error::not_found(format!(
            "Form {} of event {} has no registration {id}. Take registration_id from list_registrations.",
            self.form, self.event
        ))
    }

    pub(crate) fn explain(self, error: Error) -> Error {
        error.or_missing(Error::not_found(format!(
            "There is no registration form {} in event {}. Take form_id from list_registration_forms.",
            self.form, self.event
        )))
    }
}

/// If the other route is denied too, the first denial is the one to report.
async fn or_else<T>(denial: Error, other_route: impl Future<Output = Result<T>>) -> Result<T> {
    indico_model::if_allowed(other_route.await)?.ok_or(denial)
}
