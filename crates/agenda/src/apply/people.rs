//! What an item's people do to the speakers that are there.

use indico_model::people::{Person, StoredPerson};
use indico_model::text::{comma_list, fold};
use indico_model::{Error, Result};

use crate::speakers;

#[derive(Default)]
pub(super) struct SpeakerChange {
    /// `None` if they stay as they are.
    pub wanted: Option<Vec<Person>>,
    pub remarks: Vec<String>,
}

impl SpeakerChange {
    /// `name` is that of the thing that they speak in.
    pub fn between(present: &[StoredPerson], wanted: Option<&[Person]>, name: &str) -> Result<Self> {
        let Some(mut wanted) = wanted.map(<[Person]>::to_vec) else { return Ok(Self::default()) };
        let mut remarks = Vec::new();
        for person in &mut wanted {
            check_email(person, present)?;
            if let Some(listed) = abbreviated_as(person, present) {
                let (short, full) = (person.name(), listed.name());
                remarks.push(format!("In the {name}, {short} is taken to be {full}. An email would tell them apart."));
                (person.first_name, person.last_name) = (Some(listed.first_name.clone()), listed.last_name.parse()?);
            }
        }
        let Some(edit) = speakers::replace(present, &wanted)? else { return Ok(Self { wanted: None, remarks }) };
        let staying: Vec<_> = edit.named().filter_map(|person| person.position_in(present).ok().flatten()).collect();
        let leaving = present.iter().enumerate().filter(|(at, it)| it.speaks() && !staying.contains(at));
        let leaving = leaving.map(|(_, listed)| listed.name()).collect::<Vec<_>>();
        if !leaving.is_empty() {
            remarks.push(format!("The {name} loses as a speaker: {}.", comma_list(leaving, 10)));
        }
        Ok(Self { wanted: Some(wanted), remarks })
    }
}

/// The one listed person whose name this is with initials, or with `ue` for `ü`: E. Mueller for Eun-ji Müller.
fn abbreviated_as<'a>(person: &Person, present: &'a [StoredPerson]) -> Option<&'a StoredPerson> {
    if person.email.is_some() || !matches!(person.position_in(present), Ok(None)) {
        return None;
    }
    let spelled_out = |name: &str| fold(&name.to_lowercase().replace('ä', "ae").replace('ö', "oe").replace('ü', "ue"));
    let is_same = |one: &str, other: &str| fold(one) == fold(other) || spelled_out(one) == spelled_out(other);
    let words = |name: &str| {
        let words = name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
        words.map(str::to_owned).collect::<Vec<_>>()
    };
    let given = words(person.first_name.as_deref().unwrap_or_default());
    let stands_for = |(short, full): (&String, String)| {
        is_same(short, &full) || short.chars().count() == 1 && fold(&full).starts_with(&fold(short))
    };
    let mut alike = present.iter().filter(|listed| {
        let full = words(&listed.first_name);
        is_same(&person.last_name, &listed.last_name)
            && given.len() <= full.len()
            && given.iter().zip(full).all(stands_for)
    });
    alike.next().filter(|_| alike.next().is_none())
}

/// A wholly new name beside an old email would rename that person, who would keep their right to upload.
fn check_email(person: &Person, people: &[StoredPerson]) -> Result<()> {
    let name = fold(&person.name());
    let is_other = |listed: &&StoredPerson| {
        person.email.is_some()
            && listed.email.as_deref() == person.email.as_deref()
            && !fold(&listed.name()).split(' ').any(|word| name.split(' ').any(|other| other == word))
    };
    match people.iter().find(is_other) {
        Some(owner) => Err(Error::invalid_input(format!(
            "{} has the email of {}. Change or clear it.",
            person.last_name,
            owner.name()
        ))),
        None => Ok(()),
    }
}
