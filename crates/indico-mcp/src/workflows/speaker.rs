//! Whose talks are meant: by part of a name, by an email address, or the caller's own.

use std::collections::HashSet;

use indico::contents::{ContentItem, Contents};
use indico::users::{self, Addresses};
use indico::{Client, Owner, Route};
use indico_model::people::StoredPerson;
use indico_model::text::{Words, fold};
use indico_model::{Email, Result};

pub const ROUTES: Route = users::OWN_ADDRESSES;

#[derive(Debug, Clone)]
pub enum Speaker {
    Named(Words),
    /// Never matched by name, which others may share.
    Addressed(Addresses),
}

impl Speaker {
    /// `None` for a blank text.
    pub async fn of(client: &Client, text: &str) -> Result<Option<Self>> {
        if fold(text) == "me" {
            return Self::caller(client).await.map(Some);
        }
        if text.contains('@') {
            let address: Email = text.parse()?;
            // Indico tells nobody's second addresses but the caller's own.
            let own = client.if_entitled(Addresses::own(client)).await?.filter(|own| own.include(&address));
            return Ok(Some(Self::Addressed(own.unwrap_or_else(|| Addresses::new([&*address])))));
        }
        // "Müller, Anna" is a name too.
        let words = Words::new(Some(&text.replace(',', " ")));
        Ok((!words.is_empty()).then_some(Self::Named(words)))
    }

    pub async fn caller(client: &Client) -> Result<Self> {
        Addresses::own(client).await.map(Self::Addressed)
    }

    pub fn is(&self, person: &StoredPerson) -> bool {
        match self {
            Self::Named(words) => words.all_in([person.name()]),
            Self::Addressed(addresses) => addresses.belong_to(person),
        }
    }

    pub fn is_among(&self, people: &[StoredPerson]) -> bool {
        people.iter().any(|person| self.is(person))
    }
}

/// Tells the parts that `speaker` presents, and without one admits all. A subcontribution that names nobody is
/// presented by the speakers of its contribution.
pub fn presented_by<'a>(speaker: Option<&'a Speaker>, contents: &Contents) -> impl Fn(&ContentItem) -> bool + use<'a> {
    let is_named = |part: &ContentItem| speaker.is_some_and(|speaker| speaker.is_among(&part.speakers));
    let own: HashSet<_> = contents.parts.iter().filter(|part| is_named(part)).map(|part| part.owner).collect();
    move |part| match part.owner {
        _ if speaker.is_none() => true,
        Owner::Subcontribution(event, whole, _) if part.speakers.is_empty() => {
            own.contains(&Owner::Contribution(event, whole))
        }
        owner => own.contains(&owner),
    }
}
