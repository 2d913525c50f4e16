//! Choosing the registrants to act on, and reporting a form's dates and a mail's recipients.

use std::collections::HashSet;

use indico::events::clocks;
use indico::registration::{Registration, RegistrationForm, Roll};
use indico::{Client, participants};
use indico_model::ids::{EventId, RegistrationFormId, RegistrationId};
use indico_model::text::{Words, fold};
use indico_model::time::{LocalTime, Zone};
use indico_model::{Email, Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::registrations::Filter;
use crate::runtime::Call;

/// Indico writes to each while the request waits.
const MOST_PEOPLE: usize = 500;
const MOST_SHOWN: usize = 200;

// Tools flatten it into their parameters. All that is given must hold.
#[derive(Deserialize, JsonSchema)]
pub struct Selection {
    /// From list_registrations.
    registration_ids: Option<Vec<RegistrationId>>,
    #[serde(flatten)]
    filter: Filter,
    /// Only those who have this tag.
    tag: Option<String>,
    /// Needed to mean all registrants.
    #[serde(default)]
    everyone: bool,
}

impl Selection {
    /// Those who were rejected or withdrew count only if chosen by id or by that state.
    pub async fn people(&self, call: &Call, roll: Roll<'_>) -> Result<Vec<Registration>> {
        self.refuse_if_empty()?;
        let mut people = match &self.registration_ids {
            Some(ids) if !self.has_filter() => participants::with_ids(roll, ids).await?,
            _ => self.filter.apply(call, roll, &[]).await?,
        };
        if let Some(ids) = &self.registration_ids {
            people.retain(|person| ids.contains(&person.id));
        }
        if let Some(tag) = self.tag.as_deref().map(fold) {
            people.retain(|person| person.tags.iter().any(|title| fold(title) == tag));
        }
        if self.registration_ids.is_none() && self.filter.state.is_none() {
            let gone = people.extract_if(.., |person| !person.is_active()).count();
            if gone > 0 {
                call.warn(format!("{gone} who were rejected or withdrew are left out. To reach them, give state."));
            }
        }
        if people.is_empty() {
            call.warn("Nobody matches the selection.");
        }
        Ok(people)
    }

    fn has_filter(&self) -> bool {
        let Filter { state, checked_in, query, r#where } = &self.filter;
        let has_words = !Words::new(query.as_deref()).is_empty();
        state.is_some() || checked_in.is_some() || has_words || !r#where.is_empty()
    }

    fn refuse_if_empty(&self) -> Result<()> {
        match &self.registration_ids {
            Some(ids) if ids.is_empty() => {
                Err(Error::invalid_input("registration_ids is empty, which selects nobody."))
            }
            None if !(self.everyone || self.has_filter() || self.tag.is_some()) => Err(Error::invalid_input(
                "Nobody is selected. Give registration_ids, state, checked_in, query, where or tag; or everyone: true.",
            )),
            _ => Ok(()),
        }
    }
}

/// Refuses a list of `people` that is empty, too long or has an address twice.
pub fn check_addresses<'a>(emails: impl ExactSizeIterator<Item = &'a Email>) -> Result<()> {
    let mut seen = HashSet::new();
    match emails.len() {
        0 => Err(Error::invalid_input("people is empty.")),
        1..=MOST_PEOPLE => match emails.into_iter().find(|email| !seen.insert(*email)) {
            Some(email) => Err(Error::invalid_input(format!("people has {email} twice."))),
            None => Ok(()),
        },
        _ => Err(Error::too_large(format!("One call takes {MOST_PEOPLE} people at most."))),
    }
}

pub const UNDER_ANOTHER_ADDRESS: &str = "already registered under another address";

#[derive(Serialize)]
pub struct Skipped {
    pub email: Email,
    pub reason: String,
}

/// Tools flatten it into their results, after the text, so that a long list never pushes that out.
#[derive(Serialize)]
pub struct Recipients {
    recipient_count: usize,
    recipients: Vec<String>,
}

impl FromIterator<String> for Recipients {
    fn from_iter<I: IntoIterator<Item = String>>(all: I) -> Self {
        let mut recipients: Vec<_> = all.into_iter().collect();
        let recipient_count = recipients.len();
        if recipient_count > MOST_SHOWN {
            recipients.truncate(MOST_SHOWN);
            recipients.push(format!("… and {} more", recipient_count - MOST_SHOWN));
        }
        Self { recipient_count, recipients }
    }
}

pub fn warn_of_preview(call: &Call) {
    call.warn("This is a preview, and nothing was sent or stored. To go ahead, call again with send: true.");
}

#[derive(Serialize)]
pub struct FormState {
    event_id: EventId,
    form_id: RegistrationFormId,
    title: String,
    url: String,
    open: Option<bool>,
    timezone: Zone,
    start: Option<LocalTime>,
    end: Option<LocalTime>,
}

impl FormState {
    pub async fn of(client: &Client, event_id: EventId, form: &RegistrationForm, zone: &Zone) -> Result<Self> {
        let zone = clocks::at_instants(client, zone, form.dates()).await?;
        Ok(Self {
            event_id,
            form_id: form.id,
            title: form.title.clone(),
            url: form.url(client, event_id),
            open: form.is_open,
            timezone: zone.clone(),
            start: form.start_dt.map(|start| zone.local(start)),
            end: form.end_dt.map(|end| zone.local(end)),
        })
    }
}
