//! Registration forms and the people on them.

mod answers;
pub mod checkin;
pub mod email;
pub mod forms;
pub mod invitations;
mod layout;
mod listing;
pub mod moderation;
mod own;
pub mod printing;
pub mod registering;
mod resetting;
mod session_blocks;
pub mod tags;
mod uninviting;
mod unregistering;
pub mod updating;

use indico_model::ids::{EventId, RegistrationFormId, RegistrationId};
use indico_model::registration::RegistrationState;
use indico_model::{Cause, Error, IdKind, Price, Result, if_allowed};

pub use answers::FieldAnswer;
pub use listing::{LIST, READ, RegistrationDetails};
pub use own::{IS_REGISTERED, is_registered};
pub use resetting::Moderated;
pub use uninviting::Invited;
pub use unregistering::{RegistrationSent, RegistrationsMade};

use crate::http::{Client, Route, Target};

#[derive(Debug, Clone)]
pub struct Registration {
    pub id: RegistrationId,
    pub name: String,
    pub email: String,
    pub state: RegistrationState,
    pub checked_in: bool,
    pub tags: Vec<String>,
    /// `None` if there is nothing to pay.
    pub price: Option<Price>,
    pub is_paid: bool,
    /// Those that were asked for.
    pub answers: Vec<FieldAnswer>,
}

impl Registration {
    fn in_words(&self) -> String {
        format!("registration {} ({})", self.id, self.name)
    }

    pub fn is_active(&self) -> bool {
        !matches!(self.state, RegistrationState::Rejected | RegistrationState::Withdrawn)
    }
}

/// One form, for a caller to read. Indico's short word for it is regform.
#[derive(Clone)]
pub struct RegistrationForm {
    client: Client,
    pub event: EventId,
    pub id: RegistrationFormId,
}

impl RegistrationForm {
    pub fn new(client: &Client, event: EventId, id: RegistrationFormId) -> Result<Self> {
        client.require_token().map(|_| Self { client: client.clone(), event, id })
    }

    pub fn url_of(&self, id: RegistrationId) -> String {
        self.client.link(format_args!("event/{}/manage/registration/{}/registrations/{id}/", self.event, self.id))
    }

    pub fn missing(&self, id: RegistrationId) -> Error {
        Error::not_found(format!("Form {} of event {} has no registration {id}.", self.id, self.event))
            .because(Cause::Unknown(IdKind::Registration))
    }

    fn at(&self, route: Route) -> Target {
        route.at(&[&self.event, &self.id])
    }

    fn unknown(&self) -> Error {
        Error::not_found(format!("There is no registration form {} in event {}.", self.id, self.event))
            .because(Cause::Unknown(IdKind::RegistrationForm))
    }

    fn explain(&self, error: Error) -> Error {
        error.or_missing(self.unknown())
    }
}

/// If the other route is denied too, the first denial is the one to report.
async fn or_other_route<T>(denial: Error, other_route: impl Future<Output = Result<T>>) -> Result<T> {
    if_allowed(other_route.await)?.ok_or(denial)
}
