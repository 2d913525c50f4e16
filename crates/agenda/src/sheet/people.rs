//! Several speakers in one cell, with their emails and affiliations beside them.

use indico_model::people::Person;
use indico_model::text::fold;
use indico_model::{Error, Result};

use super::columns::Column;
use crate::{Activity, speakers};

/// What people write while a speaker is unknown.
const NOBODY: [&str; 12] = ["tbd", "tba", "tbc", "a confirmer", "a definir", "n.n.", "n/a", "-", "–", "—", "?", "none"];
/// Words that begin a last name.
const PARTICLES: [&str; 16] =
    ["van", "von", "de", "der", "den", "del", "della", "di", "da", "dos", "du", "la", "le", "ter", "ten", "zu"];
const BETWEEN_NAMES: [&str; 8] = [";", "\n", " and ", " et ", " und ", " & ", " / ", " + "];
const BETWEEN_VALUES: [&str; 2] = [";", "\n"];

type Fault = (Column, Error);

pub(super) fn read<'a>(cell: impl Fn(Column) -> Option<&'a str>) -> Result<Vec<Person>, Fault> {
    let cell = |column| cell(column).filter(|text| !NOBODY.contains(&fold(text).as_str()));
    let mut people = match (cell(Column::LastName), cell(Column::Speakers)) {
        (None, None) => Vec::new(),
        (None, Some(names)) if cell(Column::FirstName).is_none() => {
            named(names).map_err(|error| (Column::Speakers, error))?
        }
        (Some(names), _) | (None, Some(names)) => {
            let last_names = split(names, &BETWEEN_VALUES).into_iter().map(|name| person(None, unquoted(name)));
            last_names.collect::<Result<_>>().map_err(|error| (Column::LastName, error))?
        }
    };
    let count = people.len();
    for column in [Column::FirstName, Column::Email, Column::Affiliation] {
        let Some(text) = cell(column) else { continue };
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

fn email(text: &str) -> Result<indico_model::Email> {
    text.trim_matches(['<', '>']).trim_start_matches("mailto:").parse()
}

/// A cell's values, one for each speaker.
fn one_each(text: &str, speakers: usize, column: Column) -> Result<Vec<&str>> {
    let is_affiliation = column == Column::Affiliation;
    if speakers == 1 && is_affiliation {
        return Ok(vec![unquoted(text)]);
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

fn named(cell: &str) -> Result<Vec<Person>> {
    let has_semicolons = split(cell, &BETWEEN_VALUES).len() > 1;
    let mut people = Vec::new();
    for part in split(cell, &BETWEEN_NAMES).into_iter().filter(|part| !part.is_empty()) {
        let pieces: Vec<_> = split(part, &[","]).into_iter().filter(|piece| !piece.is_empty()).collect();
        let is_full_name = |piece: &&str| {
            let words: Vec<_> = remarks(piece).0.split_whitespace().collect();
            words.len() > 1 && words.first().is_some_and(|word| !PARTICLES.contains(&fold(word).as_str()))
        };
        match pieces.as_slice() {
            [last, first] if has_semicolons || !pieces.iter().all(is_full_name) => {
                people.push(annotated(first, Some(last))?)
            }
            _ if pieces.len() == 1 || pieces.iter().all(is_full_name) => {
                people.extend(pieces.iter().map(|piece| annotated(piece, None)).collect::<Result<Vec<_>>>()?);
            }
            _ => {
                return Err(Error::invalid_input(format!(
                    "it is not clear where one name ends in {part:?}. Put ; between speakers."
                )));
            }
        }
    }
    Ok(people)
}

/// Splits `Ada Example (Example Lab) <ada@example.org>` into the name and the rest.
fn remarks(text: &str) -> (&str, &str) {
    let quoted = text.strip_prefix('"').and_then(|rest| rest.rfind('"')).map(|end| end + 2);
    let (name, rest) = text.split_at(quoted.or_else(|| text.find(['(', '<', '['])).unwrap_or(text.len()));
    (name.trim(), rest)
}

fn annotated(text: &str, last_name: Option<&str>) -> Result<Person> {
    let (name, rest) = remarks(text);
    let words: Vec<_> = unquoted(name).split_whitespace().collect();
    let particle = words.iter().skip(1).position(|word| PARTICLES.contains(word)).map(|at| at + 1);
    let at_last_word = || words.split_at(particle.unwrap_or(words.len().saturating_sub(1)));
    let (first, last) = by_capitals(&words).filter(|_| particle.is_none()).unwrap_or_else(at_last_word);
    let mut person = match last_name {
        Some(last_name) => person(Some(&words.join(" ")), last_name)?,
        None if name == "al." => return Err(Error::invalid_input("\"et al.\" names nobody. Leave it out.")),
        None => person(Some(&first.join(" ")), &last.join(" "))?,
    };
    if person.last_name.contains('@') && !name.starts_with('"') {
        return Err(Error::invalid_input(format!("{name:?} needs a name. Write it as Ada Example <ada@example.org>.")));
    }
    for remark in rest.split(['(', ')', '<', '>', '[', ']']).map(str::trim).filter(|remark| !remark.is_empty()) {
        match &mut person.affiliation {
            _ if remark.contains('@') => person.email = Some(email(remark)?),
            Some(affiliation) => *affiliation = format!("{affiliation} ({remark})"),
            none => *none = Some(remark.to_owned()),
        }
    }
    Ok(person)
}

/// The first and last name where capitals mark the last, as in `DUPONT Jean`. Initials and `ATLAS Collaboration` are
/// not that.
fn by_capitals<'a, 'b>(words: &'a [&'b str]) -> Option<(&'a [&'b str], &'a [&'b str])> {
    let is_capitals = |word: &&str| {
        !word.contains('.')
            && word.chars().count() > 1
            && word.to_lowercase() != **word
            && word.to_uppercase() == **word
    };
    let mut runs = words.chunk_by(|one, other| is_capitals(one) == is_capitals(other));
    let (Some(one), Some(other), None) = (runs.next(), runs.next(), runs.next()) else { return None };
    let (first, last) = if one.iter().all(is_capitals) { (other, one) } else { (one, other) };
    let is_name = last.concat().chars().count() > 2 && fold(&last.concat()).contains(['a', 'e', 'i', 'o', 'u', 'y']);
    let is_group = first.iter().any(|word| ["collaboration", "group", "team"].contains(&fold(word).as_str()));
    (is_name && !is_group).then_some((first, last))
}

fn person(first_name: Option<&str>, last_name: &str) -> Result<Person> {
    Ok(Person {
        last_name: last_name.parse().map_err(|error: Error| error.about("a last name"))?,
        first_name: first_name.filter(|name| !name.is_empty()).map(str::to_owned),
        email: None,
        affiliation: None,
        speaker: None,
        author_type: None,
    })
}

/// Splits at separators that are outside brackets and quotation marks.
fn split<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth, mut quoted) = (Vec::new(), 0, 0u32, false);
    for (at, letter) in text.char_indices() {
        match letter {
            '"' => quoted = !quoted,
            '(' | '[' if !quoted => depth += 1,
            ')' | ']' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        let rest = text.get(at..).filter(|_| !quoted && depth == 0 && at >= start).unwrap_or_default();
        if let Some(separator) = separators.iter().find(|separator| rest.starts_with(**separator)) {
            parts.extend(text.get(start..at));
            start = at + separator.len();
        }
    }
    parts.into_iter().chain(text.get(start..)).map(str::trim).collect()
}

fn unquoted(text: &str) -> &str {
    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
}

/// The speakers as one cell, so that replacing a name cannot leave that person's email behind in another. It has as
/// much detail as reads back exactly.
pub(super) fn write(activity: &Activity) -> String {
    let enclosed = |open: &str, text: &str, close: &str| {
        if text.is_empty() { String::new() } else { format!("{open}{text}{close}") }
    };
    let cell = |(quote, with_affiliation): (&str, bool)| {
        let spelled = activity.speakers().map(|person| {
            let affiliation = if with_affiliation { &person.affiliation } else { "" };
            let email = person.email.as_deref().unwrap_or_default();
            [enclosed(quote, &person.name(), quote), enclosed(" (", affiliation, ")"), enclosed(" <", email, ">")]
                .concat()
        });
        spelled.collect::<Vec<_>>().join("; ")
    };
    let reads_back = |cell: &String| {
        named(cell).is_ok_and(|people| matches!(speakers::replace(&activity.people, &people), Ok(None)))
    };
    [("", true), ("\"", true), ("", false), ("\"", false)].map(cell).into_iter().find(reads_back).unwrap_or_default()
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
        Ok(read(cell)?.iter().map(shown).collect())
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
