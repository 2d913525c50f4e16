//! From an email or an identifier to a principal. Indico answers a bad identifier on a session or category with a
//! 500, and stores any address at all, so each is looked up first.

use std::collections::HashMap;

use indico_model::ids::UserId;
use indico_model::{Code, Email, Error, Result};
use serde::Deserialize;
use serde_json::json;

use super::{Access, Guarded};
use crate::http::{Route, Verb};
use crate::users::principals::{self, Kind, Principal};

const DESCRIBE: Route = Route::new(Verb::ReadByPost, "api/principals");
pub(super) const ROUTES: Route = Route::group(&[DESCRIBE, principals::SEARCH_USERS]);

impl Access {
    /// `named` is an email, or an identifier as the search gives them.
    pub async fn resolve(&self, named: &str) -> Result<Principal> {
        let named = named.trim();
        let is_named = |known: &&Principal| {
            known.identifier == named || known.email.as_ref().is_some_and(|email| email.eq_ignore_ascii_case(named))
        };
        if let Some(known) =
            self.stored.entries.iter().map(|entry| &entry.principal).chain(&self.offered).find(is_named)
        {
            return Ok(known.clone());
        }
        match Kind::of(named) {
            Kind::User | Kind::Group => self.describe(named).await,
            Kind::Email => self.by_email(named.trim_start_matches("Email:").parse()?, true).await,
            Kind::Other if named.contains('@') => self.by_email(named.parse()?, false).await,
            Kind::Other => Err(Error::invalid_input(format!(
                "{named:?} is neither an email nor a principal from search_principals."
            ))),
            _ => Err(self.unknown(named)),
        }
    }

    async fn by_email(&self, email: Email, even_without_account: bool) -> Result<Principal> {
        let takes_addresses = !matches!(self.guarded, Guarded::Category(_));
        match self.users.require(&email).await {
            Err(error) if error.code == Code::NotFound && takes_addresses => match even_without_account {
                true => Ok(Principal::without_account(&email)),
                false => Err(error.and(format_args!("To mean whoever signs up with it, write Email:{email}."))),
            },
            other => other,
        }
    }

    async fn describe(&self, identifier: &str) -> Result<Principal> {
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
        let request = self.client.read(DESCRIBE.at(&[])).body(json!({"values": [identifier]}));
        let found = match request.json::<HashMap<String, Described>>().await {
            Err(error) if error.code == Code::Rejected => None,
            other => other?.into_values().find(|described| !described.invalid),
        };
        found.map(|described| described.principal).ok_or_else(|| self.unknown(identifier))
    }

    fn unknown(&self, identifier: &str) -> Error {
        Error::not_found(format!(
            "Indico knows no {identifier:?} that {} can take. Copy a principal from search_principals, unchanged.",
            self.guarded
        ))
    }
}
