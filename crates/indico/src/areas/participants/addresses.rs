//! Whether an address can still register. An account has one registration, under any of its addresses.

use futures::future::try_join_all;
use indico_model::{Email, Error, Result};
use serde::Deserialize;

use crate::http::Route;
use crate::registration::{self, Registration, Roll};

const AS_MANAGER: Route = Route::get("event/{event}/manage/registration/{form}/registrations/check-email");
pub(super) const AS_REGISTRANT: Route = Route::get("event/{event}/registrations/{form}/check-email");
pub(super) const ROUTES: Route = Route::group(&[AS_MANAGER, registration::LIST]);

/// What Indico's own form asks while an address is typed.
#[derive(Deserialize)]
pub(super) struct Verdict {
    status: String,
    conflict: Option<String>,
    /// The name on the account that has the address.
    pub user: Option<String>,
    #[serde(default, rename = "self")]
    pub is_callers: bool,
}

impl Verdict {
    pub async fn ask(roll: Roll<'_>, route: Route, email: &str) -> Result<Self> {
        let target = route.at(&[&roll.event, &roll.form]).query("email", email);
        roll.client.read(target).json().await.map_err(|error| roll.explain(error))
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

pub enum Standing {
    Free,
    Registered(Registration),
    RegisteredUnderAnotherAddress,
}

/// One for each address, as a manager.
pub async fn standings(roll: Roll<'_>, emails: &[&Email]) -> Result<Vec<Standing>> {
    let asked: Vec<_> = emails.iter().map(|email| Verdict::ask(roll, AS_MANAGER, email)).collect();
    let verdicts = try_join_all(asked).await?;
    let everyone = if verdicts.iter().any(Verdict::is_registered) { roll.list().await? } else { Vec::new() };
    let standing = |(verdict, email): (&Verdict, &&Email)| {
        verdict.check(email)?;
        Ok(match everyone.iter().find(|person| person.email == ***email) {
            Some(person) => Standing::Registered(person.clone()),
            None if verdict.is_registered() => Standing::RegisteredUnderAnotherAddress,
            None => Standing::Free,
        })
    };
    verdicts.iter().zip(emails).map(standing).collect()
}

pub(super) async fn is_registered(roll: Roll<'_>, email: &Email) -> Result<bool> {
    Ok(Verdict::ask(roll, AS_MANAGER, email).await?.is_registered())
}
