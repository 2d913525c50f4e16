//! A row's speakers, with their emails and affiliations beside them.

use indico_model::people::{Person, StoredPerson};
use indico_model::text::fold;
use indico_model::{Error, Result};

use super::columns::Column;
use super::name::{self, Findings, email, person, unquoted};
use super::name_lists::{NameLists, split};
use crate::agenda::Fault;
use crate::speakers;

/// What people write while something is unknown.
const PLACEHOLDERS: [&str; 15] = [
    "tbd",
    "tba",
    "tbc",
    "to be announced",
    "to be confirmed",
    "to be determined",
    "a confirmer",
    "a definir",
    "n.n.",
    "n/a",
    "-",
    "–",
    "—",
    "?",
    "none",
];
const BETWEEN_VALUES: [&str; 2] = [";", "\n"];

pub(super) fn is_placeholder(text: &str) -> bool {
    PLACEHOLDERS.contains(&fold(text).as_str())
}

pub(super) fn read<'a>(
    cell: impl Fn(Column) -> Option<&'a str>,
    lists: &NameLists,
    findings: &mut Findings,
) -> Result<Vec<Person>, Fault> {
    let cell = |column| cell(column).filter(|text| !is_placeholder(text));
    let mut people = match (cell(Column::LastName), cell(Column::Speakers), cell(Column::FirstName)) {
        (None, None, None) => Vec::new(),
        (None, Some(names), None) => lists.read(names, findings).map_err(|error| (Column::Speakers, error))?,
        (None, None, Some(whole)) => {
            vec![name::read(whole, None, findings).map_err(|error| (Column::FirstName, error))?]
        }
        // Beside a last name, a name is the first one, or the whole.
        (Some(last), Some(name), None) if !last.contains(';') => {
            let first =
                name.strip_suffix(last).filter(|first| first.is_empty() || first.ends_with(' ')).unwrap_or(name);
            vec![name::read(first.trim(), Some(last), findings).map_err(|error| (Column::LastName, error))?]
        }
        (Some(names), ..) | (None, Some(names), Some(_)) => {
            let last_names = split(names, &BETWEEN_VALUES).into_iter().map(|name| person(None, unquoted(name)));
            last_names.collect::<Result<_>>().map_err(|error| (Column::LastName, error))?
        }
    };
    let (count, has_last_names) = (people.len(), cell(Column::LastName).or(cell(Column::Speakers)).is_some());
    for column in [Column::FirstName, Column::Email, Column::Affiliation] {
        let Some(text) = cell(column).filter(|_| column != Column::FirstName || has_last_names) else { continue };
        if count == 0 && column == Column::Affiliation {
            findings.left_out.push(text.trim_matches([';', ' ']).to_owned());
            continue;
        }
        let values = one_each(text, count, column).map_err(|error| (column, error))?;
        for (person, value) in people.iter_mut().zip(values).filter(|(_, value)| !value.is_empty()) {
            match column {
                Column::FirstName => person.first_name = Some(value.to_owned()),
                Column::Email => person.email = Some(email(value).map_err(|error| (column, error))?),
                _ => person.affiliation = Some(value.to_owned()),
            }
        }
    }
    Ok(people)
}

/// A cell's values, one for each speaker.
fn one_each(text: &str, speakers: usize, column: Column) -> Result<Vec<&str>> {
    let is_affiliation = column == Column::Affiliation;
    if speakers == 1 && is_affiliation {
        return Ok(vec![unquoted(text.trim_matches([';', ' ']))]);
    }
    let mut values = split(text, &BETWEEN_VALUES);
    if values.len() == 1 && column == Column::Email {
        values = text.split([',', ' ']).filter(|value| value.contains('@') || !text.contains('@')).collect();
    }
    while values.len() > speakers && values.last() == Some(&"") {
        values.pop();
    }
    match values.as_slice() {
        _ if values.len() == speakers => Ok(values.into_iter().map(unquoted).collect()),
        // With as many commas as that, it may be one name or one each.
        [shared] if is_affiliation && speakers > 0 && split(shared, &[","]).len() != speakers => {
            Ok(vec![unquoted(shared); speakers])
        }
        _ if speakers == 0 => Err(Error::invalid_input("there is no speaker's name to go with it.")),
        _ => Err(Error::invalid_input(format!(
            "it does not give one value for each of the {speakers} speakers. Separate them with ; and leave a missing \
             one empty."
        ))),
    }
}

/// The speakers as one cell, so that replacing a name cannot leave that person's email behind in another. It has as
/// much detail as reads back exactly.
pub(super) fn write(listed: &[StoredPerson]) -> String {
    let reads_back =
        |cell: &String| named(cell).is_ok_and(|people| matches!(speakers::replace(listed, &people), Ok(None)));
    spellings(listed).find(reads_back).unwrap_or_default()
}

fn named(cell: &str) -> Result<Vec<Person>> {
    NameLists::default().read(cell, &mut Findings::default())
}

/// The ways to write the speakers, the plainest and fullest first.
pub(super) fn spellings(listed: &[StoredPerson]) -> impl Iterator<Item = String> {
    let enclosed = |open: &str, text: &str, close: &str| {
        if text.is_empty() { String::new() } else { format!("{open}{text}{close}") }
    };
    let cell = move |(quote, with_affiliation): (&str, bool)| {
        let spelled = listed.iter().filter(|person| person.speaks()).map(|person| {
            let affiliation = if with_affiliation { &person.affiliation } else { "" };
            let email = person.email.as_deref().unwrap_or_default();
            [enclosed(quote, &person.name(), quote), enclosed(" (", affiliation, ")"), enclosed(" <", email, ">")]
                .concat()
        });
        spelled.collect::<Vec<_>>().join("; ")
    };
    [("", true), ("\"", true), ("", false), ("\"", false)].into_iter().map(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn people(names: &str, emails: &str, affiliations: &str) -> Result<Vec<String>, Fault> {
        let cells = [(Column::Speakers, names), (Column::Email, emails), (Column::Affiliation, affiliations)];
        let cell =
            |wanted| cells.iter().find(|(column, text)| *column == wanted && !text.is_empty()).map(|(_, text)| *text);
        let shown = |person: &Person| {
            let person = speakers::as_stored(person);
            format!("{}|{}|{}|{}", person.first_name, person.last_name, person.email.unwrap(), person.affiliation)
        };
        Ok(read(cell, &NameLists::default(), &mut Findings::default())?.iter().map(shown).collect())
    }

    #[test]
    fn every_usual_spelling_gives_the_same_two_speakers() {
        for names in [
            "Ada Example; Jan van Test",
            "Ada Example, Jan van Test",
            "Ada Example and Jan van Test",
            "Ada Example et Jan van Test",
            "Ada Example & Jan van Test;",
            "Ada Example\nJan van Test",
            "Example, Ada; van Test, Jan",
        ] {
            assert_eq!(people(names, "", "").unwrap(), ["Ada|Example||", "Jan|van Test||"], "{names}");
        }
    }

    #[test]
    fn emails_and_affiliations_go_to_the_right_speaker() {
        let wanted = ["Ada|Example||Lab, North", "Bo|Test|bo@example.org|Lab, North"];
        assert_eq!(people("Ada Example; Bo Test", "; BO@example.org", "Lab, North; Lab, North").unwrap(), wanted);
        assert_eq!(people("Ada Example (Lab, North), Bo Test (Lab, North) <bo@example.org>", "", "").unwrap(), wanted);
        assert_eq!(people("Ada Example; Bo Test", "", "Lab").unwrap(), ["Ada|Example||Lab", "Bo|Test||Lab"]);
        assert!(people("TBD", "", "-").unwrap().is_empty());
    }

    #[test]
    fn a_name_that_could_be_parted_elsewhere_is_noted() {
        let names =
            "Ana Sol Mar; Ada B. Example; Jan van Test; Bo 't Test; Cy SOL MAR; Ana Luz SOL; Dee Demo Jr.; Eve Test";
        let mut findings = Findings::default();
        let read = NameLists::default().read(names, &mut findings).unwrap();
        assert_eq!(findings.parted_by_guess, ["Ana Sol Mar"]);
        assert_eq!(&*read[3].last_name, "'t Test");
    }

    #[test]
    fn capitals_mark_a_last_name() {
        let names = "LE TEST Thomas; Ana SOL MAR; JP Example; ATLAS Collaboration";
        let wanted = ["Thomas|LE TEST||", "Ana|SOL MAR||", "JP|Example||", "ATLAS|Collaboration||"];
        assert_eq!(people(names, "", "").unwrap(), wanted);
        assert!(people("À confirmer", "", "").unwrap().is_empty());
    }

    #[test]
    fn an_exported_name_stays_the_same_person_however_it_was_split() {
        let stored = speakers::as_stored(&person(Some("DUPONT"), "Jean").unwrap());
        assert!(matches!(speakers::replace(&[stored], &named("DUPONT Jean").unwrap()), Ok(None)));
    }

    #[test]
    fn cells_that_could_be_misread_are_refused() {
        assert_eq!(people("Ada Example; Bo Test", "bo@example.org", "").unwrap_err().0, Column::Email);
        assert_eq!(people("Ada Example; Bo Test", "", "Lab, North").unwrap_err().0, Column::Affiliation);
        assert_eq!(people("Example, Ada, Test, Bo", "", "").unwrap_err().0, Column::Speakers);
        assert_eq!(people("", "bo@example.org", "").unwrap_err().0, Column::Email);
    }
}
