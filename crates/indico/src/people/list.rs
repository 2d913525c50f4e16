//! Edits the JSON list behind Indico's person widget. Entries go back with every key that they came with, so titles,
//! phones, addresses and rights survive.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{AuthorType, ListedPerson, PeopleEdit, Person};
use crate::form::Fields;
use crate::text::{fold, listed};
use crate::{Error, Result};

/// Decides which roles a list has, and so what new people get.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ListKind {
    /// Speakers may upload material.
    Talk,
    /// Speakers and authors with no rights: subcontributions and abstracts.
    Speakers,
    /// Chairs and lecturers, who may upload material.
    Chairs,
    Conveners,
}

const SPEAKER: &str = "speaker";
const SUBMITTER: &str = "submitter";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Link(Map<String, Value>);

impl Link {
    fn text(&self, key: &str) -> &str {
        self.0.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    fn put(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.to_owned(), value.into());
    }

    fn order(&self) -> u64 {
        self.0.get("display_order").and_then(Value::as_u64).unwrap_or_default()
    }

    fn roles(&self) -> Vec<&str> {
        self.0.get("roles").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
    }

    fn has_role(&self, role: &str) -> bool {
        self.roles().contains(&role)
    }

    fn set_role(&mut self, role: &str, on: bool) {
        if self.has_role(role) != on {
            let others = self.roles().into_iter().filter(|other| *other != role);
            let roles: Vec<_> = others.chain(on.then_some(role)).map(str::to_owned).collect();
            self.put("roles", roles);
        }
    }

    fn listed(&self, kind: ListKind) -> ListedPerson {
        let author_type = match (self.has_role("primary"), self.has_role("secondary")) {
            (true, _) => AuthorType::Primary,
            (_, true) => AuthorType::Secondary,
            _ => AuthorType::None,
        };
        ListedPerson {
            first_name: self.text("first_name").to_owned(),
            last_name: self.text("last_name").to_owned(),
            email: Some(self.text("email").to_owned()),
            affiliation: self.text("affiliation").to_owned(),
            speaker: matches!(kind, ListKind::Talk | ListKind::Speakers).then(|| self.has_role(SPEAKER)),
            author_type,
        }
    }

    fn new(person: &Person, kind: ListKind) -> Self {
        let mut link = Self::default();
        link.put("roles", Vec::from_iter((kind == ListKind::Chairs).then_some(SUBMITTER)));
        link.update(&Person { speaker: person.speaker.or(Some(true)), ..person.clone() }, kind);
        link
    }

    fn update(&mut self, person: &Person, kind: ListKind) {
        self.put("last_name", &*person.last_name);
        if let Some(first_name) = &person.first_name {
            self.put("first_name", first_name.trim());
        }
        if let Some(email) = person.email.as_deref().filter(|email| *email != self.text("email")) {
            // Giving an existing entry an address would change that person throughout the event. As a new entry,
            // it is linked to whoever has the address.
            self.0.retain(|key, _| !["type", "person_id"].contains(&key.as_str()));
            self.put("email", email);
        }
        if let Some(affiliation) =
            person.affiliation.as_deref().map(str::trim).filter(|text| *text != self.text("affiliation"))
        {
            // A predefined affiliation would win over the text.
            self.put("affiliation_id", Value::Null);
            self.put("affiliation", affiliation);
        }
        if matches!(kind, ListKind::Talk | ListKind::Speakers) {
            self.update_roles(person, kind);
        }
    }

    fn update_roles(&mut self, person: &Person, kind: ListKind) {
        if let Some(speaks) = person.speaker {
            if speaks && !self.has_role(SPEAKER) && kind == ListKind::Talk {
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

/// A form's people, a line each, for reporting changes.
pub(crate) fn described(form: &Fields, field: &str, kind: ListKind) -> Result<Vec<String>> {
    Ok(form.json::<Vec<Link>>(field)?.iter().map(|link| link.listed(kind).describe()).collect())
}

impl Person {
    /// Who this is on a list: by email, else by name among those whose email does not say otherwise.
    pub fn position_in(&self, people: &[ListedPerson]) -> Result<Option<usize>> {
        let email_of = |person: &ListedPerson| person.email.clone().filter(|email| !email.is_empty());
        let email = self.email.as_deref();
        if let Some(position) = people.iter().position(|person| email.is_some() && email_of(person).as_deref() == email)
        {
            return Ok(Some(position));
        }
        let first_name = self.first_name.as_deref().map(fold).filter(|name| !name.is_empty());
        let is_namesake = |person: &ListedPerson| {
            fold(&person.last_name) == fold(&self.last_name)
                && first_name.as_ref().is_none_or(|name| *name == fold(&person.first_name))
                && (email.is_none() || email_of(person).is_none())
        };
        only_one(people, is_namesake, &self.last_name)
    }
}

fn only_one(people: &[ListedPerson], matches: impl Fn(&ListedPerson) -> bool, name: &str) -> Result<Option<usize>> {
    let found: Vec<_> = people.iter().enumerate().filter(|(_, person)| matches(person)).collect();
    if found.len() > 1 {
        let candidates = listed(found.iter().map(|(_, person)| person.describe()), 10);
        return Err(Error::invalid_input(format!("{name:?} could be any of {candidates}. Give an email.")));
    }
    Ok(found.first().map(|(position, _)| *position))
}

impl PeopleEdit {
    /// Finds what is wrong with the people of something that does not exist yet.
    pub fn check_for_empty_list(&self) -> Result<()> {
        self.apply(&mut Fields::unchecked(), "people", ListKind::Chairs)
    }

    pub(crate) fn apply(&self, form: &mut Fields, field: &str, kind: ListKind) -> Result<()> {
        if !self.is_given() {
            return Ok(());
        }
        let mut list = List { links: form.json(field)?, kind };
        if let Some(persons) = &self.persons {
            list.replace(persons).map_err(|error| error.about("persons"))?;
        }
        for name in self.remove_persons.iter().flatten() {
            list.remove(name).map_err(|error| error.about("remove_persons"))?;
        }
        for person in self.add_persons.iter().flatten() {
            list.add(person).map_err(|error| error.about("add_persons"))?;
        }
        let has_no_role =
            |person: &ListedPerson| person.speaker == Some(false) && person.author_type == AuthorType::None;
        if let Some(person) = list.people().into_iter().find(has_no_role) {
            return Err(Error::invalid_input(format!("{} must be a speaker or have an author_type.", person.name())));
        }
        form.set_json(field, &list.links)
    }
}

struct List {
    links: Vec<Link>,
    kind: ListKind,
}

impl List {
    fn people(&self) -> Vec<ListedPerson> {
        self.links.iter().map(|link| link.listed(self.kind)).collect()
    }

    fn replace(&mut self, persons: &[Person]) -> Result<()> {
        let before = self.people();
        let old = std::mem::take(&mut self.links);
        let (mut positions, mut emails) = (Vec::new(), std::collections::HashSet::new());
        for person in persons {
            let position = person.position_in(&before)?;
            let is_repeated = position.is_some() && positions.contains(&position);
            if is_repeated || person.email.as_ref().is_some_and(|email| !emails.insert(email)) {
                return Err(Error::invalid_input(format!("{} is on the list twice.", person.last_name)));
            }
            let mut link = position
                .and_then(|position| old.get(position).cloned())
                .unwrap_or_else(|| Link::new(person, self.kind));
            link.update(person, self.kind);
            self.links.push(link);
            positions.push(position);
        }
        // Indico sorts by name unless the entries are numbered.
        if positions.len() > 1 && !(positions.iter().all(Option::is_some) && positions.is_sorted()) {
            self.links.iter_mut().zip(1u64..).for_each(|(link, number)| link.put("display_order", number));
        }
        Ok(())
    }

    fn add(&mut self, person: &Person) -> Result<()> {
        let position = person.position_in(&self.people())?;
        if let Some(link) = position.and_then(|position| self.links.get_mut(position)) {
            link.update(person, self.kind);
            return Ok(());
        }
        let mut link = Link::new(person, self.kind);
        let last = self.links.iter().map(Link::order).max().unwrap_or_default();
        link.put("display_order", if last == 0 { 0 } else { last + 1 });
        self.links.push(link);
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        let (people, wanted) = (self.people(), fold(name));
        let matches = |person: &ListedPerson| {
            let last_first = format!("{}, {}", person.last_name, person.first_name);
            let names = [person.email.clone().unwrap_or_default(), person.name(), last_first];
            !wanted.is_empty() && names.iter().any(|name| fold(name) == wanted)
        };
        let Some(position) = only_one(&people, matches, name)? else {
            let present = listed(people.iter().map(ListedPerson::describe), 20);
            return Err(Error::invalid_input(format!("{name:?} is not on the list, which has: {present}.")));
        };
        self.links.remove(position);
        Ok(())
    }
}
