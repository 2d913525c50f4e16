//! The people of a contribution, block or event: as callers give them, and as Indico has them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{comma_list, fold};
use crate::{Email, Error, Result, Title};

// A person as a caller gives them. What is left out stays as it is for someone already on the list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Person {
    pub last_name: Title,
    pub first_name: Option<String>,
    #[serde(default, deserialize_with = "blank_as_none")]
    #[schemars(with = "Option<Email>", skip_serializing_if = "Option::is_none")]
    pub email: Option<Email>,
    pub affiliation: Option<String>,
    #[schemars(extend("default" = true))]
    pub speaker: Option<bool>,
    pub author_type: Option<AuthorType>,
}

fn blank_as_none<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Email>, D::Error> {
    let text = Option::<String>::deserialize(deserializer)?.filter(|text| !text.trim().is_empty());
    text.map(|text| text.parse().map_err(|error: Error| serde::de::Error::custom(error.message))).transpose()
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AuthorType {
    #[default]
    None,
    Primary,
    Secondary,
}

impl AuthorType {
    fn is_none(&self) -> bool {
        *self == Self::None
    }
}

// What people do in an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Speakers,
    Authors,
    Conveners,
    Chairs,
    Reviewers,
}

impl Role {
    pub const ALL: [Self; 5] = [Self::Speakers, Self::Authors, Self::Conveners, Self::Chairs, Self::Reviewers];
}

/// A person as Indico has them. The keys are those of [`Person`], so a list that was read can be given back.
#[derive(Debug, Clone, Default, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredPerson {
    #[serde(alias = "firstName")]
    pub first_name: String,
    #[serde(alias = "familyName")]
    pub last_name: String,
    /// Indico shows it to managers only.
    pub email: Option<String>,
    /// What exports give every reader in place of the address.
    #[serde(alias = "emailHash", skip_serializing)]
    pub email_hash: Option<String>,
    pub affiliation: String,
    /// `None` on lists that have no such role, such as chairs.
    #[serde(alias = "is_speaker")]
    pub speaker: Option<bool>,
    #[serde(skip_serializing_if = "AuthorType::is_none")]
    pub author_type: AuthorType,
}

/// Forms have no hash, so it does not count: a person is the same by whichever route they were read.
impl PartialEq for StoredPerson {
    fn eq(&self, other: &Self) -> bool {
        let Self { first_name, last_name, email, email_hash: _, affiliation, speaker, author_type } = self;
        (first_name, last_name, email) == (&other.first_name, &other.last_name, &other.email)
            && (affiliation, speaker, author_type) == (&other.affiliation, &other.speaker, &other.author_type)
    }
}

impl StoredPerson {
    pub fn name(&self) -> String {
        format!("{} {}", self.first_name, self.last_name).trim().to_owned()
    }

    /// A form has an empty one for someone without.
    pub fn known_email(&self) -> Option<&str> {
        self.email.as_deref().filter(|email| !email.is_empty())
    }

    /// On a list without roles, everyone does.
    pub fn speaks(&self) -> bool {
        self.speaker != Some(false)
    }

    /// `Ada Example <ada@example.org> (Example Lab) [speaker, primary]`, for reporting changes.
    pub fn describe(&self) -> String {
        let author = match self.author_type {
            AuthorType::None => None,
            AuthorType::Primary => Some("primary author"),
            AuthorType::Secondary => Some("secondary author"),
        };
        let roles: Vec<_> = (self.speaker == Some(true)).then_some("speaker").into_iter().chain(author).collect();
        let details = [
            ('<', self.email.clone().unwrap_or_default(), '>'),
            ('(', self.affiliation.clone(), ')'),
            ('[', roles.join(", "), ']'),
        ];
        let details = details.iter().filter(|(_, text, _)| !text.is_empty());
        details.fold(self.name(), |line, (open, text, close)| format!("{line} {open}{text}{close}"))
    }
}

impl Person {
    pub fn name(&self) -> String {
        format!("{} {}", self.first_name.as_deref().unwrap_or_default(), self.last_name).trim().to_owned()
    }

    /// Who this is on a list: by email, else by name among those whose email does not say otherwise.
    pub fn position_in(&self, people: &[StoredPerson]) -> Result<Option<usize>> {
        let email = self.email.as_deref();
        if let Some(position) = people.iter().position(|person| email.is_some() && person.known_email() == email) {
            return Ok(Some(position));
        }
        let first_name = self.first_name.as_deref().map(fold).filter(|name| !name.is_empty());
        let is_namesake = |person: &StoredPerson| {
            fold(&person.last_name) == fold(&self.last_name)
                && first_name.as_ref().is_none_or(|name| *name == fold(&person.first_name))
                && (email.is_none() || person.known_email().is_none())
        };
        only_one(people, is_namesake, &self.last_name)
    }
}

/// The position of the one person who `matches`. `name` is what they were sought by.
pub fn only_one(people: &[StoredPerson], matches: impl Fn(&StoredPerson) -> bool, name: &str) -> Result<Option<usize>> {
    let found: Vec<_> = people.iter().enumerate().filter(|(_, person)| matches(person)).collect();
    if found.len() > 1 {
        let candidates = comma_list(found.iter().map(|(_, person)| person.describe()), 10);
        return Err(Error::invalid_input(format!("{name:?} could be any of {candidates}. Give an email.")));
    }
    Ok(found.first().map(|(position, _)| *position))
}

// The three ways to change a list of people, which tools flatten into their parameters.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct PeopleEdit {
    /// The whole list; anyone left out is removed.
    pub persons: Option<Vec<Person>>,
    /// People to add or update.
    pub add_persons: Option<Vec<Person>>,
    /// Emails or full names.
    pub remove_persons: Option<Vec<String>>,
    // Whether authors whom `persons` leaves out only stop speaking.
    #[serde(skip)]
    pub keeps_authors: bool,
}

impl PeopleEdit {
    pub fn whole_list(persons: Option<Vec<Person>>) -> Self {
        Self { persons, ..Self::default() }
    }

    /// Everyone that is to be on the list.
    pub fn named(&self) -> impl Iterator<Item = &Person> {
        self.persons.iter().chain(&self.add_persons).flatten()
    }

    pub fn is_given(&self) -> bool {
        self.persons.is_some() || self.add_persons.is_some() || self.remove_persons.is_some()
    }
}
