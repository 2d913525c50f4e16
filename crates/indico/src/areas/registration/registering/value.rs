//! Answers in words, turned into a field's values and held to its limits.

use indico_model::questions::{self, Answer, AnswerValue, ChosenOption, Question, QuestionType, within};
use indico_model::text::{comma_list, pick};
use indico_model::{Email, Error, Result};
use jiff::civil::Date;
use serde_json::{Value, json};

use super::field::{Days, Field, Limits};
use crate::registration::answers::country_code;
use crate::registration::layout::{Choice, usual_names};

const ONLY_PREDEFINED: u8 = 2;
pub(super) const ONLY_FREE_TEXT: u8 = 3;

impl Field {
    pub fn needs_browser(&self) -> bool {
        self.blank_value().is_none() && self.input_type != "accommodation"
    }

    /// What clears a default. `None` for lodging, which has a choice for that, and for the types that we cannot fill.
    pub fn blank_value(&self) -> Option<Value> {
        Some(match self.input_type.as_str() {
            "text" | "textarea" | "phone" | "email" | "date" | "country" => json!(""),
            "affiliation" => json!({"id": null, "text": ""}),
            "number" | "bool" => Value::Null,
            "checkbox" => json!(false),
            "single_choice" | "multi_choice" => json!({}),
            "accompanying_persons" if self.is_anonymous => json!(0),
            "sessions" | "accompanying_persons" => json!([]),
            _ => return None,
        })
    }

    pub fn question(&self) -> Question {
        let Limits { min_value, max_value, min_choices, max_choices, .. } = self.limits;
        let (kind, (min, max)) = match self.input_type.as_str() {
            "number" => (QuestionType::Number, set(min_value, if max_value > 0 { max_value } else { u32::MAX.into() })),
            "date" => (QuestionType::Date, (None, None)),
            "bool" => (QuestionType::YesNo, (None, None)),
            "checkbox" => (QuestionType::Checkbox, (None, None)),
            "single_choice" | "accommodation" => (QuestionType::SingleChoice, (None, None)),
            "multi_choice" | "sessions" => (QuestionType::MultipleChoice, set(min_choices, max_choices)),
            _ => (QuestionType::Text, (None, None)),
        };
        let choice = |choice: &Choice| questions::Choice {
            id: choice.id.clone(),
            caption: choice.caption.clone(),
            most_guests: if self.with_extra_slots == Some(true) { choice.max_extra_slots } else { 0 },
        };
        Question {
            number: self.number,
            title: self.title.clone(),
            kind,
            required: self.is_required,
            min: min.and_then(|min| min.try_into().ok()),
            max: max.and_then(|max| max.try_into().ok()),
            choices: self.offered().filter(|_| kind.has_choices()).map(choice).collect(),
            field: self.html_name.clone(),
            other_names: usual_names(&self.html_name),
            ..Question::default()
        }
    }

    /// What Indico stores for an answer to this field's `question`. A manager may book lodging for any days.
    pub fn value_of(&self, question: &Question, answer: &Answer, is_manager: bool) -> Result<Option<Value>> {
        match self.input_type.as_str() {
            _ if answer.is_blank() => return Ok(self.blank_value()),
            _ if self.is_locked() => return Err(Error::invalid_input("it no longer takes answers.")),
            "accommodation" => return self.accommodation(answer.text()?, is_manager).map(Some),
            "accompanying_persons" => return self.companions(question, answer).map(Some),
            other if self.needs_browser() => {
                return Err(Error::unsupported(format!(
                    "a field of the type {other} can be filled only in the browser."
                )));
            }
            _ => {}
        }
        let places = |ChosenOption { id, guests }| (id, json!(guests + 1));
        Ok(Some(match question.read(answer)? {
            AnswerValue::Blank => return Ok(self.blank_value()),
            AnswerValue::Text(text) => self.text_value(&text)?,
            AnswerValue::Number(number) => json!(number),
            AnswerValue::YesNo(is_yes) => json!(is_yes),
            AnswerValue::Date(time) => {
                within(time.date(), (self.min_date, self.max_date), "the date").map(|_| json!(time.0))?
            }
            AnswerValue::Choices(blocks) if self.input_type == "sessions" => {
                blocks.iter().filter_map(|block| block.id.parse::<u32>().ok()).collect()
            }
            AnswerValue::Choices(chosen) => Value::Object(chosen.into_iter().map(places).collect()),
        }))
    }

    fn text_value(&self, text: &str) -> Result<Value> {
        match self.input_type.as_str() {
            "text" => {
                let limits = set(self.limits.min_length, self.limits.max_length);
                within(text.chars().count() as u64, limits, "the length").map(|_| json!(text))
            }
            "affiliation" => self.affiliation(text),
            "email" => Ok(json!(text.parse::<Email>()?)),
            "country" => match self.choice(text).ok().or_else(|| self.choice(country_code(text)?).ok()) {
                Some(country) => Ok(json!(country.id)),
                None => Err(Error::invalid_input(format!(
                    "{text:?} is neither the name nor the ISO code (FR) of a country that Indico lists."
                ))),
            },
            _ => Ok(json!(text)),
        }
    }

    fn choice(&self, caption: &str) -> Result<&Choice> {
        pick(self.offered(), caption, |choice| vec![&choice.caption, &choice.id])
    }

    /// The choices are the predefined affiliations that resemble the answers.
    fn affiliation(&self, text: &str) -> Result<Value> {
        match pick(&self.choices, text, |choice| vec![&choice.caption]) {
            Ok(found) => Ok(json!({"id": found.id.parse::<u32>().ok(), "text": found.caption})),
            Err(_) if self.affiliation_mode == ONLY_PREDEFINED => Err(Error::invalid_input(format!(
                "the form takes only predefined affiliations, and {text:?} does not name one. Similar: {}.",
                comma_list(self.choices.iter().map(|choice| format!("{:?}", choice.caption)), 10)
            ))),
            Err(_) => Ok(json!({"id": null, "text": text})),
        }
    }

    /// Written as a registration shows it: `Hostel, 2026-10-04 to 2026-10-09`.
    fn accommodation(&self, text: &str, is_manager: bool) -> Result<Value> {
        let stay = text.rsplit_once(',').and_then(|(caption, days)| {
            let (arrival, departure) = days.split_once(" to ")?;
            Some((caption, arrival.trim().parse::<Date>().ok()?, departure.trim().parse::<Date>().ok()?))
        });
        let choice = self.choice(stay.map_or(text, |(caption, ..)| caption))?;
        let range =
            |days: Option<Days>| days.filter(|_| !is_manager).map(|days| (days.start_date, days.end_date)).unzip();
        match stay {
            _ if choice.is_no_accommodation => Ok(json!({"choice": choice.id, "isNoAccommodation": true})),
            Some((_, arrival, departure)) if arrival <= departure => {
                within(arrival, range(self.arrival), "the arrival")?;
                within(departure, range(self.departure), "the departure")?;
                Ok(
                    json!({"choice": choice.id, "isNoAccommodation": false, "arrivalDate": arrival, "departureDate": departure}),
                )
            }
            _ => Err(Error::invalid_input(format!(
                "write the stay as \"{}, 2026-10-04 to 2026-10-09\".",
                choice.caption
            ))),
        }
    }
}

/// The limits that are set.
fn set(least: u64, most: u64) -> (Option<u64>, Option<u64>) {
    (Some(least), (most > 0).then_some(most))
}
