//! Answers in words, turned into a field's values and held to its limits.

use std::fmt::Display;

use indico_model::text::{comma_list, pick, yes_or_no};
use indico_model::time::LocalTime;
use indico_model::{Email, Error, Result};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::field::{Days, Field, Limits};
use crate::registration::country_code;
use crate::registration::layout::Choice;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct GivenAnswer {
    /// The field's title.
    pub field: String,
    /// Text, a number, yes or no, YYYY-MM-DD, or a choice's caption; several with ; between.
    pub value: String,
}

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
            "sessions" => json!([]),
            _ => return None,
        })
    }

    /// A manager may book lodging for any days.
    pub fn value_of(&self, text: &str, is_manager: bool) -> Result<Value> {
        let text = text.trim();
        let Limits { min_length, max_length, min_value, max_value, .. } = self.limits;
        let refuse = |wanted: &str| Error::invalid_input(format!("{text:?} is not {wanted}."));
        Ok(match self.input_type.as_str() {
            "text" => {
                within(text.chars().count() as u64, set(min_length, max_length), "the length").map(|()| json!(text))?
            }
            "textarea" | "phone" => json!(text),
            "affiliation" => self.affiliation(text)?,
            "email" => json!(text.parse::<Email>()?),
            "number" => {
                let number = text.parse::<u32>().map_err(|_| refuse("a whole number of 0 or more"))?;
                within(number.into(), set(min_value, max_value), "the number").map(|()| json!(number))?
            }
            "bool" | "checkbox" => json!(yes_or_no(text).ok_or_else(|| refuse("yes or no"))?),
            "date" => {
                let time = text.parse().or_else(|_| format!("{text}T00:00").parse::<LocalTime>());
                let time = time.map_err(|_| refuse("a date like 2026-10-05"))?;
                within(time.date(), (self.min_date, self.max_date), "the date").map(|()| json!(time.0))?
            }
            "country" => {
                let country = self.choice(text).ok().or_else(|| self.choice(country_code(text)?).ok());
                json!(country.ok_or_else(|| refuse("a country that Indico lists. Give its ISO code, like FR"))?.id)
            }
            "single_choice" => Map::from_iter([self.with_guests(text)?]).into(),
            "multi_choice" => self.several(text)?.into(),
            "sessions" => json!(self.several(text)?.keys().filter_map(|id| id.parse().ok()).collect::<Vec<u32>>()),
            "accommodation" => self.accommodation(text, is_manager)?,
            other => {
                return Err(Error::unsupported(format!(
                    "a field of the type {other} can be filled only in the browser."
                )));
            }
        })
    }

    fn choice(&self, caption: &str) -> Result<&Choice> {
        pick(self.offered(), caption, |choice| vec![&choice.caption, &choice.id])
    }

    /// A choice's id and the places that it takes, from `Dinner` or `Dinner (+1)`.
    fn with_guests(&self, text: &str) -> Result<(String, Value)> {
        let guests = text.trim().strip_suffix(')').and_then(|text| text.rsplit_once("(+"));
        let guests = guests.and_then(|(caption, number)| Some((caption, u64::from(number.parse::<u16>().ok()?))));
        let (caption, guests) = guests.filter(|_| self.choice(text).is_err()).unwrap_or((text, 0));
        let choice = self.choice(caption)?;
        let most = if self.with_extra_slots == Some(true) { choice.max_extra_slots } else { 0 };
        within(guests, (None, Some(most)), "the number of guests")?;
        Ok((choice.id.clone(), json!(guests + 1)))
    }

    fn several(&self, text: &str) -> Result<Map<String, Value>> {
        // A caption may itself have a separator in it.
        let chosen: Map<_, _> = match self.with_guests(text) {
            Ok(only) => Map::from_iter([only]),
            Err(_) => {
                let captions = text.split(if text.contains(';') { ';' } else { ',' });
                captions.map(|caption| self.with_guests(caption)).collect::<Result<_>>()?
            }
        };
        within(chosen.len() as u64, set(self.limits.min_choices, self.limits.max_choices), "the number of choices")
            .map(|()| chosen)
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

fn within<T: PartialOrd + Display>(value: T, limits: (Option<T>, Option<T>), what: &str) -> Result<()> {
    match limits {
        (Some(least), _) if value < least => Err(Error::invalid_input(format!("{what} must be at least {least}."))),
        (_, Some(most)) if value > most => Err(Error::invalid_input(format!("{what} must be at most {most}."))),
        _ => Ok(()),
    }
}
