//! Who can be given a right: users, groups, roles, a form's registrants, networks and bare addresses.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico_model::access::PrincipalKind;
use indico_model::ids::{EventId, UserId};
use indico_model::people::StoredPerson;
use indico_model::{Cause, Email, Error, Result};
use serde::Deserialize;
use serde_json::json;

use crate::html::json_after;
use crate::http::{Client, Route, Verb};

pub const SEARCH_USERS: Route = Route::get("user/search/");
pub const PUBLIC_SEARCH: Route = Route::get("user/favorites/");
pub const SEARCH_GROUPS: Route = Route::get("groups/api/search");
pub(crate) const IN_EVENT: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/api/principals");

pub(crate) fn kind_of(identifier: &str) -> PrincipalKind {
    match identifier.split(':').next().unwrap_or_default() {
        "User" => PrincipalKind::User,
        "Group" => PrincipalKind::Group,
        "EventRole" => PrincipalKind::EventRole,
        "CategoryRole" => PrincipalKind::CategoryRole,
        "RegistrationForm" => PrincipalKind::Registrants,
        "IPNetworkGroup" => PrincipalKind::Network,
        "Email" => PrincipalKind::Email,
        _ => PrincipalKind::Other,
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(from = "WirePrincipal")]
pub struct Principal {
    /// Opaque, and the same for every caller: `User:4:signature`, `Group::7`.
    pub identifier: String,
    pub name: String,
    /// The beginning of a user's `name`.
    first_name: String,
    pub email: Option<String>,
    pub affiliation: Option<String>,
}

#[derive(Deserialize)]
struct WirePrincipal {
    identifier: String,
    /// A user's is as the caller likes names shown, such as "DOE, J.".
    #[serde(alias = "full_name")]
    name: String,
    #[serde(alias = "firstName")]
    first_name: Option<String>,
    #[serde(alias = "familyName")]
    last_name: Option<String>,
    email: Option<String>,
    affiliation: Option<String>,
}

impl From<WirePrincipal> for Principal {
    fn from(WirePrincipal { identifier, name, first_name, last_name, email, affiliation }: WirePrincipal) -> Self {
        let whole = first_name.clone().zip(last_name).map(|(first, last)| format!("{first} {last}").trim().to_owned());
        let name = whole.filter(|whole| !whole.is_empty()).unwrap_or(name);
        Self { identifier, name, first_name: first_name.unwrap_or_default(), email, affiliation }
    }
}

impl Principal {
    pub(crate) fn without_account(email: &Email) -> Self {
        let address = email.to_string();
        let (identifier, name) = (format!("Email:{address}"), address.clone());
        Self { identifier, name, first_name: String::new(), email: Some(address), affiliation: None }
    }

    /// A group has only a last name.
    pub fn as_person(&self) -> StoredPerson {
        StoredPerson {
            first_name: self.first_name.clone(),
            last_name: self.name.strip_prefix(&self.first_name).unwrap_or(&self.name).trim().to_owned(),
            email: self.email.clone(),
            affiliation: self.affiliation.clone().unwrap_or_default(),
            ..StoredPerson::default()
        }
    }

    pub fn kind(&self) -> PrincipalKind {
        kind_of(&self.identifier)
    }

    pub fn user_id(&self) -> Option<UserId> {
        user_id_of(&self.identifier)
    }
}

pub(crate) fn user_id_of(identifier: &str) -> Option<UserId> {
    identifier.strip_prefix("User:")?.split(':').next()?.parse().ok()
}

/// Who these identifiers from one of an event's forms are.
pub(crate) async fn in_event(
    client: &Client,
    event: EventId,
    identifiers: Vec<&String>,
) -> Result<HashMap<String, Principal>> {
    if identifiers.is_empty() {
        return Ok(HashMap::new());
    }
    client.read(IN_EVENT.at(&[&event])).body(json!({"values": identifiers})).json().await
}

/// The first ten matches, which is all that Indico gives.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Matches {
    #[serde(alias = "users", alias = "groups")]
    pub principals: Vec<Principal>,
    pub total: usize,
}

/// Indico lets only those search for users whom it has handed a token, in a form where they could pick one.
pub struct UserSearch {
    client: Client,
    /// Releases before 3.3.7 have none, and need none.
    token: Option<String>,
}

impl UserSearch {
    /// From the markup of any form that picks users. This also serves those who hold only a partial right, to whom
    /// Indico's own endpoint for the token is closed.
    pub(crate) fn offered_by(client: &Client, page: &str) -> Self {
        Self { client: client.clone(), token: json_after(page, "searchToken:") }
    }

    /// The search that any user has for their favourites, unless the site turns it off.
    pub async fn public(client: &Client) -> Result<Self> {
        client.require_token()?;
        let page = client.read(PUBLIC_SEARCH.at(&[])).page().await?;
        match json_after::<String>(&page, "data-search-token=") {
            Some(token) if token.is_empty() => {
                Err(Error::forbidden("On this site only managers may search for users.")
                    .because(Cause::UserSearchRestricted))
            }
            token => Ok(Self { client: client.clone(), token }),
        }
    }

    /// The account that has this address, as its main one or not.
    pub async fn require(&self, email: &Email) -> Result<Principal> {
        let found = self.search(&[("email", email), ("exact", "true")]).await?;
        // Indico's exact match still ignores accents, and sorts the true one first.
        found.principals.into_iter().next().ok_or_else(|| {
            Error::not_found(format!(
                "No Indico account has the address {email}. Check its spelling, or ask them to sign in to Indico once."
            ))
        })
    }

    /// Users by a part of their address, or of their first and last name in either order.
    pub async fn matching(&self, query: &str) -> Result<Vec<Matches>> {
        let query = query.replace(',', " ");
        let words: Vec<_> = query.split_whitespace().collect();
        let whole = words.join(" ");
        // Indico refuses to look for less than four letters of an address.
        let mut searches = if whole.chars().count() > 3 { vec![vec![("email", whole.as_str())]] } else { Vec::new() };
        if !whole.contains('@') {
            searches.extend([vec![("last_name", whole.as_str())], vec![("first_name", whole.as_str())]]);
        }
        if let [first, .., last] = words.as_slice() {
            searches.push(vec![("first_name", first), ("last_name", last)]);
            searches.push(vec![("first_name", last), ("last_name", first)]);
        }
        let searches: Vec<_> = searches.iter().map(|criteria| self.search(criteria)).collect();
        try_join_all(searches).await
    }

    async fn search(&self, criteria: &[(&str, &str)]) -> Result<Matches> {
        let token = self.token.as_deref().map(|token| ("token", token));
        let target = SEARCH_USERS.at(&[]);
        let target = criteria.iter().copied().chain(token).fold(target, |target, (key, text)| target.query(key, text));
        self.client.read(target).json().await
    }
}

/// Groups by a part of their name. Open to every user.
pub async fn groups(client: &Client, name: &str) -> Result<Matches> {
    client.read(SEARCH_GROUPS.at(&[]).query("name", name)).json().await
}
