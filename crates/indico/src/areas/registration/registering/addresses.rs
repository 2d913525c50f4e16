//! Whether an address can still register. An account has one registration, under any of its addresses.

use futures::future::try_join_all;
use indico_model::{Email, Error, Result, all_or_refusals};
use serde::Deserialize;

use crate::http::Route;
use crate::registration::{Registration, RegistrationForm, listing};

const AS_MANAGER: Route = Route::get("event/{event}/manage/registration/{form}/registrations/check-email");
pub(super) const AS_REGISTRANT: Route = Route::get("event/{event}/registrations/{form}/check-email");
pub const ROUTES: Route = Route::group(&[AS_MANAGER, listing::LIST]);

/// What Indico's own form asks while an address is typed.
#[derive(Deserialize)]
pub(super) struct EmailCheck {
    status: String,
    conflict: Option<String>,
    /// The name on the account that has the address.
    pub user: Option<String>,
    #[serde(default, rename = "self")]
    pub is_callers: bool,
}

impl EmailCheck {
    pub async fn ask(regform: &RegistrationForm, route: Route, email: &str) -> Result<Self> {
        let target = regform.at(route).query("email", email);
        regform.client.read(target).json().await.map_err(|error| regform.explain(error))
    }

    pub fn is_registered(&self) -> bool {
        matches!(self.conflict.as_deref(), Some("email-already-registered" | "user-already-registered"))
    }

    /// Fails for any objection but an existing registration.
    pub fn check(&self, email: &str) -> Result<()> {
        let why = match self.conflict.as_deref().unwrap_or("no reason given") {
            _ if self.status != "error" || self.is_registered() => return Ok(()),
            "email-invalid" => "it is not a working address",
            "no-user" => "the form takes only addresses of Indico accounts",
            "email-other-user-restricted" => "it belongs to another account",
            other => other,
        };
        Err(Error::invalid_input(format!("Indico does not take {email}: {why}.")))
    }
}

pub enum AddressStatus {
    Free,
    Registered(Registration),
    RegisteredUnderAnotherAddress,
}

pub struct AddressCheck {
    /// Or why Indico does not take it.
    pub status: Result<AddressStatus>,
    /// The name on the account that has it.
    pub account: Option<String>,
}

/// One for each address, as a manager.
pub async fn address_statuses(regform: &RegistrationForm, emails: &[&Email]) -> Result<Vec<AddressStatus>> {
    all_or_refusals(address_checks(regform, emails).await?.into_iter().map(|check| check.status))
}

pub async fn address_checks(regform: &RegistrationForm, emails: &[&Email]) -> Result<Vec<AddressCheck>> {
    let asked: Vec<_> = emails.iter().map(|email| EmailCheck::ask(regform, AS_MANAGER, email)).collect();
    let checks = try_join_all(asked).await?;
    let everyone = if checks.iter().any(EmailCheck::is_registered) { regform.list().await? } else { Vec::new() };
    let status = |check: &EmailCheck, email: &&Email| -> Result<AddressStatus> {
        check.check(email)?;
        Ok(match everyone.iter().find(|person| person.email == ***email) {
            Some(person) => AddressStatus::Registered(person.clone()),
            None if check.is_registered() => AddressStatus::RegisteredUnderAnotherAddress,
            None => AddressStatus::Free,
        })
    };
    let checked = checks.iter().zip(emails);
    Ok(checked
        .map(|(check, email)| AddressCheck { status: status(check, email), account: check.user.clone() })
        .collect())
}

pub(super) async fn is_registered(regform: &RegistrationForm, email: &Email) -> Result<bool> {
    Ok(EmailCheck::ask(regform, AS_MANAGER, email).await?.is_registered())
}
