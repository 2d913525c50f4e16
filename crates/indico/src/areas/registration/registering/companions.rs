//! Accompanying persons: a list of names, or only their number where the form asks for no names.

use indico_model::questions::{Answer, AnswerValue, Question, QuestionType, within};
use indico_model::text::{fold, yes_or_no};
use indico_model::{Error, Result, all_or_refusals};
use serde_json::{Value, json};

use super::field::Field;

const CONJUNCTIONS: [&str; 5] = ["and", "et", "und", "&", "+"];

impl Field {
    pub fn is_for_companions(&self) -> bool {
        self.input_type == "accompanying_persons"
    }

    pub fn companions(&self, question: &Question, answer: &Answer) -> Result<Value> {
        let value = if self.is_anonymous {
            match (Question { kind: QuestionType::Number, min: Some(0), ..question.clone() }).read(answer)? {
                AnswerValue::Number(count) => json!(count),
                _ => json!(0),
            }
        } else {
            let text = answer.words().filter(|text| yes_or_no(text) != Some(false)).unwrap_or_default();
            let written = text.split([';', '\n']).map(str::trim).filter(|name| !name.is_empty());
            let names =
                written.map(|name| (name, text.contains(';'))).chain(answer.captions().map(|name| (name, true)));
            let person = |(number, (name, is_one)): (usize, (&str, bool))| -> Result<Value> {
                let (first, last) = first_and_last(name, is_one).ok_or_else(|| {
                    Error::invalid_input(format!(
                        "{name:?} is not one person's first and last name. Write \"Tom Thumb; García López, Ana\"."
                    ))
                })?;
                Ok(json!({"id": format!("new:{number}"), "firstName": first, "lastName": last}))
            };
            all_or_refusals(names.enumerate().map(person))?.into()
        };
        let most = (self.max_persons > 0).then_some(self.max_persons);
        within(self.companions_in(&value), (None, most), "the number of persons").map(|_| value)
    }

    pub fn companions_in(&self, value: &Value) -> u64 {
        let count = value.as_array().map(|people| people.len() as u64).or(value.as_u64());
        count.filter(|_| self.is_for_companions()).unwrap_or_default()
    }

    /// `room` is how many Indico lets this registrant bring, before the others of the call.
    pub fn require_room(&self, room: Option<u64>, companions: u64) -> Result<()> {
        match room.map(|room| room.saturating_sub(self.seats_taken)) {
            Some(left) if left < companions => {
                Err(Error::conflict(format!("the form's capacity leaves room for {left} accompanying persons.")))
            }
            _ => Ok(()),
        }
    }

    /// Those who stay keep their id, which is on their ticket.
    pub fn keep_companions(&self, stored: &Value, wanted: &mut Value) {
        let name = |person: &Value| self.in_words(&json!([person]));
        let mut known: Vec<_> = stored.as_array().filter(|_| self.is_for_companions()).into_iter().flatten().collect();
        for person in wanted.as_array_mut().into_iter().flatten() {
            let Some(place) = known.iter().position(|old| fold(&name(old)) == fold(&name(person))) else { continue };
            let old = known.remove(place);
            if name(old) == name(person) {
                person.clone_from(old);
            } else if let Some((id, old_id)) = person.get_mut("id").zip(old.get("id")) {
                id.clone_from(old_id);
            }
        }
    }
}

/// The last name follows the last space, or starts at a word such as `van`. Unless the text `is_one` person for sure,
/// a comma between two whole names may part two people.
fn first_and_last(name: &str, is_one: bool) -> Option<(String, String)> {
    let is_particle = |word: &&str| word.starts_with(char::is_lowercase);
    let words: Vec<_> = name.split_whitespace().collect();
    let (first, last) = match name.split_once(',') {
        Some((last, first)) => (first.split_whitespace().collect(), last.split_whitespace().collect()),
        None => {
            let particle = words.iter().skip(1).position(is_particle).map(|place| place + 1);
            let (first, last) = words.split_at_checked(particle.unwrap_or(words.len().checked_sub(1)?))?;
            (first.to_vec(), last.to_vec())
        }
    };
    let may_be_two = !is_one && first.len() > 1 && last.len() > 1 && !last.first().is_some_and(is_particle);
    let is_unclear = (name.contains(',') && may_be_two)
        || name.matches(',').count() > 1
        || name.contains(|letter: char| letter.is_ascii_digit())
        || words.iter().any(|word| CONJUNCTIONS.contains(word));
    (!is_unclear && !first.is_empty() && !last.is_empty()).then(|| (first.join(" "), last.join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_parted_unless_it_may_be_several_people() {
        let parted = |name, is_one| first_and_last(name, is_one).map(|(first, last)| format!("{first}|{last}"));
        assert_eq!(parted("Mary  Ann Lee", false).unwrap(), "Mary Ann|Lee");
        assert_eq!(parted("Jo van Dyk", false).unwrap(), "Jo|van Dyk");
        assert_eq!(parted("García López, Ana", false).unwrap(), "Ana|García López");
        assert_eq!(parted("García López, Ana María", true).unwrap(), "Ana María|García López");
        for unclear in ["Tom", "2 kids", "Tom Thumb, Ann Lee", "Tom and Ann Lee", "Lee,", "Al, Bo, Cy"] {
            assert_eq!(parted(unclear, false), None, "{unclear}");
        }
    }
}
