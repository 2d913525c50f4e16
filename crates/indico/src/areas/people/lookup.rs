//! Asks Indico who has an address or a name, and which affiliations it knows.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use futures::future::BoxFuture;
use indico_model::ids::EventId;
use indico_model::people::Person;
use indico_model::text::fold;
use indico_model::{Cause, Email, Error, Result, if_allowed};
use serde::Deserialize;
use tokio::sync::OnceCell;

use super::Rules;
use super::person_link::PersonLink;
use crate::http::{Client, Route, Target, locked};
use crate::users::affiliations::{self, Affiliation};
use crate::users::principals::SEARCH_USERS;

/// For the event's managers. The searches serve everyone else who has a form with a list of people.
const CHECK_EMAIL: Route = Route::get("event/{event}/check-person-email");
const SEARCH_PERSONS: Route = Route::get("event/{event}/manage/api/persons/search");
pub const LOOK_UP: Route = Route::group(&[CHECK_EMAIL, SEARCH_PERSONS, SEARCH_USERS, affiliations::SEARCH]);

/// An account, or one of an event's people.
#[derive(Clone, Deserialize)]
struct WirePerson {
    id: u64,
    first_name: String,
    last_name: String,
    email: String,
    affiliation: Option<String>,
    affiliation_id: Option<u64>,
    title: Option<String>,
    /// `User:4`, perhaps with a signature.
    user_identifier: Option<String>,
}

impl WirePerson {
    fn user_id(&self) -> Option<u64> {
        self.user_identifier.as_deref()?.split(':').nth(1)?.parse().ok()
    }

    fn into_person(self) -> PersonLink {
        let (person_id, user_id) = (self.id, self.user_id());
        let mut link = self.into_link("event_person", user_id);
        link.put("person_id", person_id);
        link
    }

    fn into_account(self) -> PersonLink {
        let user_id = self.id;
        self.into_link("user", Some(user_id))
    }

    fn into_link(self, kind: &str, user_id: Option<u64>) -> PersonLink {
        let mut link = PersonLink::default();
        link.put("type", kind);
        link.put("user_id", user_id);
        link.put("first_name", self.first_name);
        link.put("last_name", self.last_name);
        link.put("email", self.email);
        link.put("affiliation", self.affiliation);
        link.put("affiliation_id", self.affiliation_id);
        link.put("title", self.title);
        link
    }
}

#[derive(Clone, Deserialize)]
struct Holders {
    user: Option<WirePerson>,
    event_person: Option<WirePerson>,
}

/// Replies by their question. `None` is where the caller was denied.
type Replies<T> = Mutex<HashMap<String, Arc<OnceCell<Option<T>>>>>;

/// What one call has been told.
#[derive(Default)]
pub(super) struct LookupCache {
    holders: Replies<Holders>,
    searches: Replies<Vec<WirePerson>>,
    affiliations: Replies<Vec<Affiliation>>,
}

impl LookupCache {
    /// For a name that is about to join the event.
    pub fn forget_name(&self, first_name: &str, last_name: &str) {
        locked(&self.searches).remove(&name_question(first_name, last_name));
    }

    /// For a name that none of the event's people has.
    pub fn rule_out_name(&self, first_name: &str, last_name: &str) {
        locked(&self.searches).insert(name_question(first_name, last_name), Arc::new(OnceCell::from(Some(Vec::new()))));
    }
}

fn name_question(first_name: &str, last_name: &str) -> String {
    format!("name {}\n{}", fold(first_name), fold(last_name))
}

pub(super) struct Lookup<'a> {
    pub client: &'a Client,
    /// `None` while the event does not exist.
    pub event: Option<EventId>,
    pub rules: &'a Rules,
    pub cache: &'a LookupCache,
    /// Whether any reply had to be waited for.
    pub waited: AtomicBool,
}

impl Lookup<'_> {
    /// The entry that a person gets if Indico knows them.
    pub async fn identify(&self, person: &Person) -> Result<Option<PersonLink>> {
        if person.email.is_none() && person.last_name.parse::<Email>().is_ok() {
            let refusal = Error::invalid_input(format!("last_name: {:?} is an address.", &*person.last_name));
            return Err(refusal.because(Cause::AddressAsName));
        }
        let Some(event) = self.event else { return Ok(None) };
        if let Some(email) = &person.email {
            return self.holder(event, email).await;
        }
        // A name alone never leads to someone with an email, who would gain rights by a guess.
        let namesakes = self.namesakes(event, person.first_name.as_deref().unwrap_or_default(), &person.last_name);
        let wanted = fold(person.affiliation.as_deref().unwrap_or_default());
        let fitting = namesakes.await?.into_iter().filter_map(|record| {
            let affiliation = fold(record.affiliation.as_deref().unwrap_or_default());
            let fits = affiliation == wanted || affiliation.is_empty() || wanted.is_empty();
            (fits && record.email.is_empty() && record.user_id().is_none()).then_some((affiliation != wanted, record))
        });
        Ok(fitting.min_by_key(|(is_inexact, record)| (*is_inexact, record.id)).map(|(_, record)| record.into_person()))
    }

    /// The event may have an account's holder under any of the account's addresses.
    pub async fn holder(&self, event: EventId, email: &str) -> Result<Option<PersonLink>> {
        let account = match self.holders(event, email).await? {
            Holders { event_person: Some(person), .. } => return Ok(Some(person.into_person())),
            Holders { user: Some(account), .. } => account,
            _ => return Ok(None),
        };
        let (main, namesakes) = tokio::try_join!(
            self.holders(event, &account.email),
            self.namesakes(event, &account.first_name, &account.last_name)
        )?;
        let person = main.event_person.or(namesakes.into_iter().find(|person| person.user_id() == Some(account.id)));
        Ok(Some(person.map_or_else(|| account.into_account(), WirePerson::into_person)))
    }

    /// The part of a lookup that needs no rules.
    pub async fn begin(&self, email: &str) -> Result<()> {
        let Some(event) = self.event else { return Ok(()) };
        self.check(event, email).await.map(drop)
    }

    async fn check(&self, event: EventId, email: &str) -> Result<Option<Holders>> {
        let read = self.client.read(CHECK_EMAIL.at(&[&event]).query("email", email)).json();
        self.ask(&self.cache.holders, email.to_owned(), Box::pin(read)).await
    }

    async fn holders(&self, event: EventId, email: &str) -> Result<Holders> {
        if let Some(holders) = self.check(event, email).await? {
            return Ok(holders);
        }
        let (accounts, persons) = tokio::try_join!(
            self.search(format!("accounts {email}"), SEARCH_USERS.at(&[]).query("email", email)),
            self.search(format!("persons {email}"), SEARCH_PERSONS.at(&[&event]).query("email", email))
        )?;
        Ok(Holders {
            user: accounts.into_iter().next(),
            event_person: persons.into_iter().find(|person| person.email == email),
        })
    }

    async fn namesakes(&self, event: EventId, first_name: &str, last_name: &str) -> Result<Vec<WirePerson>> {
        let names = [("first_name", first_name.trim()), ("last_name", last_name.trim())];
        if names.iter().all(|(_, name)| name.is_empty()) {
            return Ok(Vec::new());
        }
        let given = names.into_iter().filter(|(_, name)| !name.is_empty());
        let target = given.fold(SEARCH_PERSONS.at(&[&event]), |target, (key, name)| target.query(key, name));
        let mut found = self.search(name_question(first_name, last_name), target).await?;
        found.retain(|it| fold(&it.first_name) == fold(first_name) && fold(&it.last_name) == fold(last_name));
        Ok(found)
    }

    async fn search(&self, question: String, target: Target) -> Result<Vec<WirePerson>> {
        #[derive(Deserialize)]
        struct Found {
            users: Vec<WirePerson>,
        }
        if !self.rules.may_search {
            return Ok(Vec::new());
        }
        let target = target.query("exact", true);
        let target = self.rules.search_token.iter().fold(target, |target, token| target.query("token", token));
        let read = async { Ok(self.client.read(target).json::<Found>().await?.users) };
        Ok(self.ask(&self.cache.searches, question, Box::pin(read)).await?.unwrap_or_default())
    }

    /// The predefined affiliation with this name, or else those that come close.
    pub async fn affiliation(&self, name: &str) -> Result<Result<Affiliation, Vec<Affiliation>>> {
        let mut found = Vec::<Affiliation>::new();
        // Indico's search minds accents, so a name typed without them is found only by its other words.
        for query in [name].into_iter().chain(name.split_whitespace().rev().filter(|word| word.len() > 3).take(3)) {
            if found.is_empty() {
                let read = affiliations::search(self.client, query);
                found = self.ask(&self.cache.affiliations, query.to_owned(), Box::pin(read)).await?.unwrap_or_default();
            }
        }
        let exact = found.iter().position(|it| it.name == name);
        Ok(match exact.or_else(|| found.iter().position(|it| fold(&it.name) == fold(name))) {
            Some(position) => Ok(found.swap_remove(position)),
            None => Err(found),
        })
    }

    /// Runs `read` only if the question is new. It is boxed, as lookups nest deeply and would outgrow the stack.
    async fn ask<T: Clone>(
        &self,
        replies: &Replies<T>,
        question: String,
        read: BoxFuture<'_, Result<T>>,
    ) -> Result<Option<T>> {
        let reply = locked(replies).entry(question).or_default().clone();
        self.waited.fetch_or(!reply.initialized(), Ordering::Relaxed);
        reply.get_or_try_init(|| async { if_allowed(read.await) }).await.cloned()
    }
}
