//! Who has registered: by their account or their address, and never by their name.

use std::collections::HashSet;

use indico::people::{self, EventPerson};
use indico::registration::registering::{self, AddressStatus};
use indico::registration::{self, RegistrationForm, forms};
use indico::{Client, Route};
use indico_model::ids::EventId;
use indico_model::{Email, Result};

use super::Person;
use crate::workflows::registration::selection::{active_addresses, all_forms};

pub const ROUTES: Route =
    Route::group(&[forms::LIST, registration::LIST, people::EVENT_PERSONS, registering::CHECK_ADDRESSES]);

pub struct Registered {
    forms: Vec<RegistrationForm>,
    addresses: HashSet<String>,
    /// Indico has matched these by their accounts.
    pub persons: Vec<EventPerson>,
}

impl Registered {
    /// `None` for an event that has no registration form.
    pub async fn read(client: &Client, event: EventId) -> Result<Option<Self>> {
        let forms = all_forms(client, event).await?;
        if forms.is_empty() {
            return Ok(None);
        }
        let (by_address, persons) = tokio::try_join!(active_addresses(&forms), people::event_persons(client, event))?;

        let by_account = persons.iter().filter(|it| it.is_registered).map(|it| it.email.clone());
        let addresses = by_address.into_iter().chain(by_account).collect();
        Ok(Some(Self { forms, addresses, persons }))
    }

    /// `None` for someone without an address, and for a reviewer who may have registered under another.
    pub fn includes(&self, person: &Person) -> Option<bool> {
        let address = person.address()?;
        match self.addresses.contains(address) {
            true => Some(true),
            false => self.persons.iter().any(|known| known.email == address).then_some(false),
        }
    }

    /// Settles those reviewers, with a request for each and each form.
    pub async fn ask_about(&self, people: &mut [Person]) -> Result<()> {
        let open = people.iter_mut().filter(|person| person.registered.is_none());
        let mut open: Vec<(Email, _)> =
            open.filter_map(|person| Some((person.address()?.parse().ok()?, person))).collect();
        open.iter_mut().for_each(|(_, person)| person.registered = Some(false));
        for form in &self.forms {
            let emails: Vec<_> = open.iter().map(|(email, _)| email).collect();
            let statuses = registering::address_statuses(form, &emails).await?;
            for ((_, person), status) in open.iter_mut().zip(statuses) {
                if matches!(status, AddressStatus::RegisteredUnderAnotherAddress) {
                    person.registered = Some(true);
                }
            }
        }
        Ok(())
    }
}
