//! An item's people replace a contribution's speakers, and leave its other authors alone.

use indico_model::people::{AuthorType, PeopleEdit, Person, StoredPerson};
use indico_model::text::fold;
use indico_model::{Error, Result};

/// The edit that makes `wanted` the speakers, or `None` if they already are.
pub fn replace(current: &[StoredPerson], wanted: &[Person]) -> Result<Option<PeopleEdit>> {
    if lists_namesakes_already(current, wanted) {
        return Ok(None);
    }
    let mut list: Vec<Person> = Vec::new();
    let mut kept = Vec::new();
    let mut differs = false;
    for person in wanted {
        let person = completed_from(person, current);
        if person.speaker == Some(false) && person.author_type == Some(AuthorType::None) {
            return Err(Error::invalid_input(format!("{} must be a speaker or an author.", person.last_name)));
        }
        let position = person.position_in(current)?;
        let has_email_of = |other: &Person| person.email.is_some() && other.email == person.email;
        if position.is_some_and(|position| kept.contains(&position)) || list.iter().any(has_email_of) {
            return Err(Error::invalid_input(format!("{} is on the list twice.", person.last_name)));
        }
        differs |= position.and_then(|position| current.get(position)).is_none_or(|listed| changes(&person, listed));
        kept.extend(position);
        list.push(person);
    }
    let mut others = current.iter().enumerate().filter(|(position, _)| !kept.contains(position));
    differs |= others.any(|(_, listed)| listed.speaks());
    Ok(differs.then(|| PeopleEdit { keeps_authors: true, ..PeopleEdit::whole_list(Some(list)) }))
}

/// A name cannot pick one of two namesakes, but it need not if all of them are there as wanted.
fn lists_namesakes_already(current: &[StoredPerson], wanted: &[Person]) -> bool {
    if wanted.iter().all(|person| person.position_in(current).is_ok()) {
        return false;
    }
    let mut wanted: Vec<_> = wanted.iter().map(|person| completed_from(person, current)).collect();
    // Whoever is described best chooses first.
    wanted.sort_by_key(|person| (person.email.is_none(), person.affiliation.is_none(), person.first_name.is_none()));
    let mut left: Vec<_> = current.iter().collect();
    let mut take = |person: &Person| left.iter().position(|listed| !changes(person, listed)).map(|at| left.remove(at));
    wanted.iter().all(|person| take(person).is_some()) && !left.iter().any(|listed| listed.speaks())
}

/// A sheet has whole names, so where the first name ends is a guess; the list knows better.
fn completed_from(person: &Person, current: &[StoredPerson]) -> Person {
    let mut person = Person { speaker: person.speaker.or(Some(true)), ..person.clone() };
    let (first, last) = (person.first_name.as_deref().unwrap_or_default(), &*person.last_name);
    let split_otherwise = |listed: &&StoredPerson| {
        // Only capitals make a sheet's name turn round.
        let is_turned = last.to_uppercase() == last && listed.name() == format!("{last} {first}");
        (is_turned || fold(&listed.name()) == fold(&format!("{first} {last}"))) && fold(&listed.last_name) != fold(last)
    };
    if let Some(listed) = current.iter().find(split_otherwise)
        && let Ok(last_name) = listed.last_name.parse()
    {
        (person.first_name, person.last_name) = (Some(listed.first_name.clone()), last_name);
    }
    person
}

fn changes(person: &Person, listed: &StoredPerson) -> bool {
    let differs = |wanted: Option<&str>, actual: &str| {
        wanted.is_some_and(|wanted| !wanted.split_whitespace().eq(actual.split_whitespace()))
    };
    differs(Some(&person.last_name), &listed.last_name)
        || differs(person.first_name.as_deref(), &listed.first_name)
        || differs(person.affiliation.as_deref(), &listed.affiliation)
        || listed.email.as_deref().is_some_and(|email| differs(person.email.as_deref(), email))
        || listed.speaker.is_some_and(|speaks| {
            person.speaker != Some(speaks) || person.author_type.is_some_and(|wanted| wanted != listed.author_type)
        })
}

/// How a new person will be listed.
pub fn as_stored(person: &Person) -> StoredPerson {
    StoredPerson {
        first_name: person.first_name.clone().unwrap_or_default(),
        last_name: person.last_name.to_string(),
        email: Some(person.email.as_deref().unwrap_or_default().to_owned()),
        email_hash: None,
        affiliation: person.affiliation.clone().unwrap_or_default(),
        speaker: person.speaker.or(Some(true)),
        author_type: person.author_type.unwrap_or_default(),
    }
}
