//! One entry of the JSON list behind Indico's person widget. It goes back with every key that it came with, so
//! titles, phones, addresses and rights survive.

use indico_model::people::{AuthorType, Person, StoredPerson};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Decides which roles a list has, and so what new people get.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ListKind {
    /// Speakers may upload material.
    Contribution,
    /// Speakers and authors with no rights: subcontributions and abstracts.
    Speakers,
    /// Chairs and lecturers, who may upload material.
    Chairs,
    Conveners,
}

impl ListKind {
    /// Indico fails on the form of a subcontribution that comes without its list.
    pub(super) fn must_be_sent(self) -> bool {
        self == Self::Speakers
    }
}

pub(super) const SPEAKER: &str = "speaker";
pub(super) const SUBMITTER: &str = "submitter";
/// The keys that say who an entry is. Without `type`, it is someone typed in by hand.
const IDENTITY: [&str; 4] = ["type", "person_id", "user_id", "email"];
const DETAILS: [&str; 4] = ["first_name", "last_name", "title", "affiliation"];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PersonLink(Map<String, Value>);

impl From<Map<String, Value>> for PersonLink {
    fn from(keys: Map<String, Value>) -> Self {
        Self(keys)
    }
}

impl PersonLink {
    pub fn text(&self, key: &str) -> &str {
        self.0.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn number(&self, key: &str) -> Option<u64> {
        self.0.get(key).and_then(Value::as_u64)
    }

    pub fn put(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.to_owned(), value.into());
    }

    pub fn name(&self) -> String {
        self.as_stored(ListKind::Conveners).name()
    }

    pub fn is_typed_in(&self) -> bool {
        self.text("type").is_empty()
    }

    pub fn is_same_person(&self, other: &Self) -> bool {
        let shares = |key| self.number(key).is_some() && self.number(key) == other.number(key);
        shares("person_id")
            || shares("user_id")
            || !self.text("email").is_empty() && self.text("email") == other.text("email")
    }

    /// An affiliation that is not one of the site's predefined ones.
    pub fn custom_affiliation(&self) -> Option<&str> {
        Some(self.text("affiliation")).filter(|text| !text.is_empty() && self.number("affiliation_id").is_none())
    }

    /// Without an email, there is nobody to hold the right.
    pub fn may_submit(&self) -> bool {
        self.has_role(SUBMITTER) && !self.text("email").is_empty()
    }

    fn roles(&self) -> Vec<&str> {
        self.0.get("roles").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
    }

    pub fn has_role(&self, role: &str) -> bool {
        self.roles().contains(&role)
    }

    fn set_role(&mut self, role: &str, on: bool) {
        if self.has_role(role) != on {
            let others = self.roles().into_iter().filter(|other| *other != role);
            let roles: Vec<_> = others.chain(on.then_some(role)).map(str::to_owned).collect();
            self.put("roles", roles);
        }
    }

    pub fn stop_speaking(&mut self) {
        self.set_role(SPEAKER, false);
    }

    pub fn as_stored(&self, kind: ListKind) -> StoredPerson {
        let author_type = match (self.has_role("primary"), self.has_role("secondary")) {
            (true, _) => AuthorType::Primary,
            (_, true) => AuthorType::Secondary,
            _ => AuthorType::None,
        };
        StoredPerson {
            first_name: self.text("first_name").to_owned(),
            last_name: self.text("last_name").to_owned(),
            email: Some(self.text("email").to_owned()),
            email_hash: None,
            affiliation: self.text("affiliation").to_owned(),
            speaker: matches!(kind, ListKind::Contribution | ListKind::Speakers).then(|| self.has_role(SPEAKER)),
            author_type,
        }
    }

    /// An entry for nobody yet, with the roles that newcomers get.
    pub fn new(person: &Person, kind: ListKind) -> Self {
        let mut link = Self::default();
        link.put("roles", Vec::from_iter((kind == ListKind::Chairs).then_some(SUBMITTER)));
        link.update_roles(&Person { speaker: person.speaker.or(Some(true)), ..person.clone() }, kind);
        link
    }

    /// Makes the entry stand for `known`, whose details fill its blanks. Indico stores what it is sent, blanks too,
    /// and any other email would become that person's throughout the event.
    pub fn identify_as(&mut self, known: &Self) {
        for key in IDENTITY {
            match known.0.get(key) {
                Some(value) => self.put(key, value.clone()),
                None => _ = self.0.remove(key),
            }
        }
        if self.text("affiliation").is_empty() {
            self.put("affiliation_id", known.number("affiliation_id"));
        }
        for key in DETAILS {
            if self.text(key).is_empty() {
                self.put(key, known.text(key));
            }
        }
    }

    /// Takes the details and roles that are given.
    pub fn update(&mut self, person: &Person, kind: ListKind) {
        self.put("last_name", &*person.last_name);
        if let Some(first_name) = &person.first_name {
            self.put("first_name", first_name.trim());
        }
        if let Some(affiliation) =
            person.affiliation.as_deref().map(str::trim).filter(|text| *text != self.text("affiliation"))
        {
            // A predefined affiliation would win over the text.
            self.put("affiliation_id", Value::Null);
            self.put("affiliation", affiliation);
        }
        self.update_roles(person, kind);
    }

    pub fn update_roles(&mut self, person: &Person, kind: ListKind) {
        if !matches!(kind, ListKind::Contribution | ListKind::Speakers) {
            return;
        }
        if let Some(speaks) = person.speaker {
            if speaks && !self.has_role(SPEAKER) && kind == ListKind::Contribution {
                self.set_role(SUBMITTER, true);
            }
            self.set_role(SPEAKER, speaks);
        }
        if let Some(author_type) = person.author_type {
            self.set_role("none", author_type == AuthorType::None);
            self.set_role("primary", author_type == AuthorType::Primary);
            self.set_role("secondary", author_type == AuthorType::Secondary);
        }
    }
}
