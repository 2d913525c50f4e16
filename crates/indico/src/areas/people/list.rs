//! Edits a list of people, once it is known who they are.

use indico_model::people::{AuthorType, PeopleEdit, Person, StoredPerson, only_one};
use indico_model::text::{comma_list, fold};
use indico_model::{Error, Result};

use super::Rules;
use super::person_link::{ListKind, PersonLink};
use crate::form::Fields;

/// A form's people, a line each, for reporting changes.
pub(crate) fn described(form: &Fields, field: &str, kind: ListKind) -> Result<Vec<String>> {
    Ok(form.json::<Vec<PersonLink>>(field)?.iter().map(|link| link.as_stored(kind).describe()).collect())
}

pub(super) struct ListEditor<'a> {
    pub links: Vec<PersonLink>,
    pub kind: ListKind,
    pub rules: &'a Rules,
    /// The accounts and people of the event that the given persons were found to be.
    pub known: Vec<(&'a Person, PersonLink)>,
}

impl ListEditor<'_> {
    pub fn edited(mut self, edit: &PeopleEdit) -> Result<Vec<PersonLink>> {
        if let Some(persons) = &edit.persons {
            self.replace(persons, edit.keeps_authors).map_err(|error| error.about("persons"))?;
        }
        for name in edit.remove_persons.iter().flatten() {
            self.remove(name).map_err(|error| error.about("remove_persons"))?;
        }
        for person in edit.add_persons.iter().flatten() {
            self.add(person).map_err(|error| error.about("add_persons"))?;
        }
        let has_no_role =
            |person: &StoredPerson| person.speaker == Some(false) && person.author_type == AuthorType::None;
        if let Some(person) = self.people().into_iter().find(has_no_role) {
            return Err(Error::invalid_input(format!("{} must be a speaker or have an author_type.", person.name())));
        }
        Ok(self.links)
    }

    fn people(&self) -> Vec<StoredPerson> {
        self.links.iter().map(|link| link.as_stored(self.kind)).collect()
    }

    fn known_as(&self, person: &Person) -> Option<&PersonLink> {
        self.known.iter().find(|(other, _)| *other == person).map(|(_, link)| link)
    }

    /// `people` are those of `self.links`.
    fn position(&self, person: &Person, people: &[StoredPerson]) -> Result<Option<usize>> {
        match self.known_as(person).and_then(|known| self.links.iter().position(|link| link.is_same_person(known))) {
            Some(position) => Ok(Some(position)),
            None => person.position_in(people),
        }
    }

    /// A person's entry, made from the one that they have, if any.
    fn entry(&self, person: &Person, old: Option<&PersonLink>) -> Result<PersonLink> {
        let mut link = old.cloned().unwrap_or_else(|| PersonLink::new(person, self.kind));
        let email = person.email.as_deref();
        let known = self.known_as(person);
        match known {
            Some(known) if !link.is_same_person(known) => link.identify_as(known),
            None if email.is_some_and(|email| email != link.text("email")) => {
                let mut stranger = PersonLink::default();
                stranger.put("email", email);
                link.identify_as(&stranger);
            }
            _ => {}
        }
        if self.rules.only_known_people {
            require_unchanged(person, known.unwrap_or(&link))?;
            link.update_roles(person, self.kind);
            return Ok(link);
        }
        link.update(person, self.kind);
        match self.rules.required.iter().find(|key| link.is_typed_in() && link.text(key).is_empty()) {
            Some(key) => Err(Error::invalid_input(format!("this site needs the {key} of {}.", link.name()))),
            None => Ok(link),
        }
    }

    fn replace(&mut self, persons: &[Person], keeps_authors: bool) -> Result<()> {
        let before = self.people();
        let (mut links, mut positions) = (Vec::<PersonLink>::new(), Vec::new());
        for person in persons {
            let position = self.position(person, &before)?;
            let link = self.entry(person, position.and_then(|position| self.links.get(position)))?;
            let is_repeated = position.is_some() && positions.contains(&position);
            if is_repeated || links.iter().any(|other| other.is_same_person(&link)) {
                return Err(Error::invalid_input(format!("{} is on the list twice.", person.last_name)));
            }
            links.push(link);
            positions.push(position);
        }
        for (position, (mut link, person)) in std::mem::take(&mut self.links).into_iter().zip(before).enumerate() {
            if keeps_authors && person.author_type != AuthorType::None && !positions.contains(&Some(position)) {
                link.stop_speaking();
                links.push(link);
                positions.push(Some(position));
            }
        }
        // Indico sorts by name unless the entries are numbered.
        if positions.len() > 1 && !(positions.iter().all(Option::is_some) && positions.is_sorted()) {
            links.iter_mut().zip(1u64..).for_each(|(link, number)| link.put("display_order", number));
        }
        self.links = links;
        Ok(())
    }

    fn add(&mut self, person: &Person) -> Result<()> {
        let position = self.position(person, &self.people())?;
        let mut link = self.entry(person, position.and_then(|position| self.links.get(position)))?;
        if let Some(old) = position.and_then(|position| self.links.get_mut(position)) {
            *old = link;
            return Ok(());
        }
        let last = self.links.iter().filter_map(|link| link.number("display_order")).max().unwrap_or_default();
        link.put("display_order", if last == 0 { 0 } else { last + 1 });
        self.links.push(link);
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        let (people, wanted) = (self.people(), fold(name));
        let matches = |person: &StoredPerson| {
            let last_first = format!("{}, {}", person.last_name, person.first_name);
            let names = [person.email.clone().unwrap_or_default(), person.name(), last_first];
            !wanted.is_empty() && names.iter().any(|name| fold(name) == wanted)
        };
        let Some(position) = only_one(&people, matches, name)? else {
            let present = comma_list(people.iter().map(StoredPerson::describe), 20);
            return Err(Error::invalid_input(format!("{name:?} is not on the list, which has: {present}.")));
        };
        self.links.remove(position);
        Ok(())
    }
}

/// Where people cannot be typed in, Indico rejects strangers, and ignores other details without a word.
fn require_unchanged(person: &Person, stored: &PersonLink) -> Result<()> {
    const RULE: &str = "this event takes people only as their accounts or the event have them";
    if stored.is_typed_in() {
        let unknown = match &person.email {
            Some(email) => format!("none that you may look up has the address {email}"),
            None => format!("{} needs the email of one", person.last_name),
        };
        return Err(Error::invalid_input(format!("{RULE}, and {unknown}.")));
    }
    let given = [
        ("last_name", Some(&*person.last_name)),
        ("first_name", person.first_name.as_deref()),
        ("affiliation", person.affiliation.as_deref()),
    ];
    match given.into_iter().find(|(key, text)| text.is_some_and(|text| fold(text) != fold(stored.text(key)))) {
        Some((key, _)) => Err(Error::invalid_input(format!(
            "{RULE}, so the {key} of {} stays {:?}.",
            stored.name(),
            stored.text(key)
        ))),
        None => Ok(()),
    }
}
