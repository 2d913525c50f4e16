//! Whether an address can still register. An account has one registration, under any of its addresses.

use futures::{StreamExt, TryStreamExt};
use indico_model::{Email, Error, Result, all_or_refusals};
use serde::Deserialize;
use tokio::sync::OnceCell;

use crate::http::{REQUESTS_PER_TOKEN, Route};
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

/// The form's list is read once someone turns out to be on it. It then answers for all who are, as in a repeated call.
pub async fn address_checks(regform: &RegistrationForm, emails: &[&Email]) -> Result<Vec<AddressCheck>> {
    let everyone = OnceCell::new();
    let checks: Vec<_> = emails.iter().map(|email| address_check(regform, email, &everyone)).collect();
    futures::stream::iter(checks).buffered(REQUESTS_PER_TOKEN).try_collect().await
}

async fn address_check(
    regform: &RegistrationForm,
    email: &Email,
    everyone: &OnceCell<Vec<Registration>>,
) -> Result<AddressCheck> {
    let listed_in = |everyone: &Vec<Registration>| {
        let own = everyone.iter().filter(|person| person.email == **email);
        // Someone who withdrew may have registered again.
        own.max_by_key(|person| person.is_active()).cloned().map(AddressStatus::Registered)
    };
    if let Some(status) = everyone.get().and_then(listed_in) {
        return Ok(AddressCheck { status: Ok(status), account: None });
    }
    let check = EmailCheck::ask(regform, AS_MANAGER, email).await?;
    let status = if check.is_registered() {
        let everyone = everyone.get_or_try_init(|| regform.list()).await?;
        listed_in(everyone).unwrap_or(AddressStatus::RegisteredUnderAnotherAddress)
    } else {
        AddressStatus::Free
    };
    Ok(AddressCheck { status: check.check(email).map(|()| status), account: check.user })
}

pub(super) async fn is_registered(regform: &RegistrationForm, email: &Email) -> Result<bool> {
    Ok(EmailCheck::ask(regform, AS_MANAGER, email).await?.is_registered())
}
