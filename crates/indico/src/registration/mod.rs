//! Registration forms and the people on them.
//!
//! The check-in API is cheap, but has answers only for one person at a time and is closed to those who only
//! moderate. The managers' table has every answer at once, but choosing its columns takes a POST.

mod answers;
mod checkin;
mod moderation;
mod table;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use answers::Answer;
pub(crate) use answers::number_repeats;
pub use checkin::{CHECK_IN, Details, FORMS, RegistrationForm, forms, set_checked_in};
pub use moderation::{Decision, MODERATE, Pending};

use crate::http::{Client, Route};
use crate::ids::{EventId, RegistrationFormId, RegistrationId};
use crate::{Code, Error, Result};

pub const LIST: Route = Route::group(&[checkin::LIST, table::ROUTES]);
pub const READ: Route = Route::group(&[checkin::READ, table::ROUTES]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

    /// Everyone, without answers.
    pub async fn list(self) -> Result<Vec<Registration>> {
        match checkin::list(self).await {
            Err(error) if error.code == Code::Forbidden => or_else(error, self.list_with_answers(None, &[])).await,
            other => other.map_err(|error| self.explain(error)),
        }
    }

    /// With the answers to the fields that have these titles, in that order. It needs a token that may POST.
    pub async fn list_with_answers(self, state: Option<State>, titles: &[&str]) -> Result<Vec<Registration>> {
        table::read(self, state, Some(titles)).await.map_err(|error| self.explain(error))
    }

    /// One person with all their answers.
    pub async fn read(self, id: RegistrationId) -> Result<(Registration, Details)> {
        let from_table = async {
            let row = table::read(self, None, None).await?.into_iter().find(|row| row.id == id);
            Ok((row.ok_or_else(|| self.missing(id))?, Details::default()))
        };
        match checkin::read(self, id).await {
            Err(error) if error.code == Code::Forbidden => or_else(error, from_table).await,
            other => other,
        }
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
    crate::if_allowed(other_route.await)?.ok_or(denial)
}
