//! From an email or an identifier to a principal. Indico answers a bad identifier on a session or category with a
//! 500, and stores any address at all, so each is looked up first.

use std::collections::HashMap;

use indico_model::access::PrincipalKind;
use indico_model::ids::UserId;
use indico_model::{Cause, Code, Email, Error, IdKind, Result};
use serde::Deserialize;
use serde_json::json;

use super::{Access, Protectable};
use crate::http::{Client, Route, Verb};
use crate::users::principals::{self, Principal};

const DESCRIBE: Route = Route::new(Verb::ReadByPost, "api/principals");
pub const RESOLVE: Route = Route::group(&[DESCRIBE, principals::SEARCH_USERS]);

impl Access {
    /// `named` is an email, or an identifier as the search gives them.
    pub async fn resolve(&self, client: &Client, named: &str) -> Result<Principal> {
        let named = named.trim();
        let is_named = |known: &&Principal| {
            known.identifier == named || known.email.as_ref().is_some_and(|email| email.eq_ignore_ascii_case(named))
        };
        if let Some(known) =
            self.stored.entries.iter().map(|entry| &entry.principal).chain(&self.offered).find(is_named)
        {
            return Ok(known.clone());
        }
        match principals::kind_of(named) {
            PrincipalKind::User | PrincipalKind::Group => self.describe(client, named).await,
            PrincipalKind::Email => self.by_email(named.trim_start_matches("Email:").parse()?, true).await,
            PrincipalKind::Other if named.contains('@') => self.by_email(named.parse()?, false).await,
            PrincipalKind::Other => {
                Err(Error::invalid_input(format!("{named:?} is neither an email nor a principal."))
                    .because(Cause::Unknown(IdKind::Principal)))
            }
            _ => Err(self.unknown(named)),
        }
    }

    async fn by_email(&self, email: Email, even_without_account: bool) -> Result<Principal> {
        let takes_addresses = !matches!(self.protectable, Protectable::Category(_));
        match self.users.require(&email).await {
            Err(error) if error.code == Code::NotFound && takes_addresses => match even_without_account {
                true => Ok(Principal::without_account(&email)),
                false => Err(error.because(Cause::NoAccount { email: email.to_string() })),
            },
            other => other,
        }
    }

    async fn describe(&self, client: &Client, identifier: &str) -> Result<Principal> {
        #[derive(Deserialize)]
        struct Described {
            invalid: bool,
            #[serde(flatten)]
            principal: Principal,
        }

        let number = identifier.strip_prefix("Group::").or(identifier.strip_prefix("User:"));
        let digits = number.and_then(|rest| rest.split(':').next());
        // Indico would take `Group::007` as group 7, and fail on a number that its database cannot hold.
        let is_plain = |digits| serde_json::from_str::<UserId>(digits).is_ok_and(|id| id.to_string() == digits);
        if !digits.is_none_or(is_plain) {
            return Err(self.unknown(identifier));
        }
        let request = client.read(DESCRIBE.at(&[])).body(json!({"values": [identifier]}));
        let found = match request.json::<HashMap<String, Described>>().await {
            Err(error) if error.code == Code::Rejected => None,
            other => other?.into_values().find(|described| !described.invalid),
        };
        found.map(|described| described.principal).ok_or_else(|| self.unknown(identifier))
    }

    fn unknown(&self, identifier: &str) -> Error {
        Error::not_found(format!("Indico knows no {identifier:?} that {} can take.", self.protectable))
            .because(Cause::Unknown(IdKind::Principal))
    }
}
