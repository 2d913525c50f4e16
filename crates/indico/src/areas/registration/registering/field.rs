//! One field of a registration form: what it offers, at what price, and when it is asked.

use jiff::civil::Date;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::registration::FieldAnswer;
use crate::registration::layout::{Choice, or_zero};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Field {
    pub id: u32,
    /// Its place in the form, from 1.
    #[serde(skip)]
    pub number: usize,
    pub title: String,
    pub description: Option<String>,
    /// A piece of text between the fields has none.
    pub html_name: String,
    pub section_id: u32,
    pub position: u32,
    pub input_type: String,
    pub is_required: bool,
    is_purged: bool,
    locked_reason: Option<String>,
    pub choices: Vec<Choice>,
    pub show_if_field_id: Option<u32>,
    pub show_if_field_values: Option<Vec<Value>>,
    #[serde(deserialize_with = "or_zero")]
    pub price: f64,
    #[serde(deserialize_with = "or_zero")]
    places_limit: u64,
    /// A number, or one for each choice.
    places_used: Value,
    #[serde(flatten)]
    pub limits: Limits,
    pub min_date: Option<Date>,
    pub max_date: Option<Date>,
    pub arrival: Option<Days>,
    pub departure: Option<Days>,
    pub with_extra_slots: Option<bool>,
    /// 1 takes any affiliation, 2 only a predefined one, 3 only free text.
    #[serde(deserialize_with = "or_zero")]
    pub affiliation_mode: u8,
    /// This and the rest are for accompanying persons.
    pub is_anonymous: bool,
    #[serde(deserialize_with = "or_zero")]
    pub max_persons: u64,
    /// How many one registrant can bring, if they count against a capacity.
    pub available_places: Option<u64>,
    /// Of that capacity, by the call so far.
    #[serde(skip)]
    pub seats_taken: u64,
}

/// 0 is no limit.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Limits {
    #[serde(deserialize_with = "or_zero")]
    pub min_value: u64,
    #[serde(deserialize_with = "or_zero")]
    pub max_value: u64,
    #[serde(deserialize_with = "or_zero")]
    pub min_length: u64,
    #[serde(deserialize_with = "or_zero")]
    pub max_length: u64,
    /// Only a field for sessions has a least number, and its own names for both.
    #[serde(rename = "minimum", deserialize_with = "or_zero")]
    pub min_choices: u64,
    #[serde(alias = "maximum", deserialize_with = "or_zero")]
    pub max_choices: u64,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Days {
    pub start_date: Date,
    pub end_date: Date,
}

impl Field {
    pub fn offered(&self) -> impl Iterator<Item = &Choice> {
        self.choices.iter().filter(|choice| choice.is_enabled != Some(false))
    }

    /// Indico drops the answer to such a field without a word.
    pub fn is_locked(&self) -> bool {
        self.is_purged || self.locked_reason.as_ref().is_some_and(|reason| !reason.is_empty())
    }

    /// Whether a value says anything. A box that must be ticked says nothing until it is.
    pub fn is_answered_by(&self, value: &Value) -> bool {
        match value {
            Value::Null => false,
            Value::Bool(ticked) => *ticked || !(self.input_type == "checkbox" && self.is_required),
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(parts) => {
                parts.get("choice").or(parts.get("text")).map_or(!parts.is_empty(), |main| self.is_answered_by(main))
            }
            Value::Number(_) => !(self.is_for_companions() && value == 0),
        }
    }

    /// Whether this value of the field that it depends on makes it appear.
    pub fn is_shown_by(&self, other: &Value) -> bool {
        let is_chosen = |wanted: &Value| {
            wanted == other.get("choice").unwrap_or(other) || wanted.as_str().is_some_and(|id| other.get(id).is_some())
        };
        self.show_if_field_values.iter().flatten().any(is_chosen)
    }

    /// A value that the form starts with, in words. `None` if it says nothing, as an unticked box does.
    pub fn preset(&self, value: &Value) -> Option<String> {
        match self.input_type.as_str() {
            _ if !self.is_answered_by(value) => None,
            "checkbox" if value == false => None,
            "picture" => Some("the profile's picture".to_owned()),
            _ => Some(self.in_words(value)),
        }
    }

    pub fn in_words(&self, value: &Value) -> String {
        let ids = value.as_array().filter(|_| self.input_type == "sessions");
        let as_choices = ids.map(|ids| ids.iter().map(|id| (id.to_string(), json!(1))).collect::<Value>());
        FieldAnswer::of(&self.input_type, as_choices.as_ref().unwrap_or(value), &self.choices).text
    }

    /// What a value chooses, with the places that it takes of each.
    fn chosen<'a>(&'a self, value: &'a Value) -> impl Iterator<Item = (&'a Choice, u64)> {
        self.choices.iter().filter_map(|choice| match value.get("choice") {
            Some(id) => (*id == choice.id).then_some((choice, 1)),
            None => Some((choice, value.get(&choice.id)?.as_u64()?)),
        })
    }

    pub fn cost_of(&self, value: &Value) -> f64 {
        let day = |key| value.get(key)?.as_str()?.parse::<Date>().ok();
        let nights = day("arrivalDate").zip(day("departureDate")).map_or(0, |(from, to)| (to - from).get_days());
        let cost = |(choice, places): (&Choice, u64)| match self.input_type.as_str() {
            "accommodation" => choice.price * f64::from(nights),
            _ if choice.extra_slots_pay == Some(true) => choice.price * places as f64,
            _ => choice.price,
        };
        match value {
            _ if self.is_for_companions() => self.price * self.companions_in(value) as f64,
            Value::Bool(true) => self.price,
            Value::Number(count) => self.price * count.as_f64().unwrap_or_default(),
            _ => self.chosen(value).map(cost).sum(),
        }
    }

    /// Of a choice, or else of the field itself. `None` if there is no limit.
    pub fn places_left(&self, choice: Option<&Choice>) -> Option<u64> {
        let limit = choice.map_or(self.places_limit, |choice| choice.places_limit);
        let used = choice.map_or(Some(&self.places_used), |choice| self.places_used.get(&choice.id));
        (limit > 0).then(|| limit.saturating_sub(used.and_then(Value::as_u64).unwrap_or_default()))
    }

    /// Says what this value asks for that is gone.
    pub fn shortage(&self, value: &Value) -> Option<String> {
        if value == true && self.places_left(None) == Some(0) {
            return Some("no places are left.".to_owned());
        }
        self.chosen(value).find_map(|(choice, places)| {
            let left = self.places_left(Some(choice)).filter(|left| *left < places)?;
            Some(format!("{:?} has {left} places left.", choice.caption))
        })
    }

    pub fn takes_limited_places(&self, value: &Value) -> bool {
        (value == true && self.places_limit > 0) || self.chosen(value).any(|(choice, _)| choice.places_limit > 0)
    }

    pub fn take_places(&mut self, value: &Value) {
        let plus = |used: Option<&Value>, more| json!(used.and_then(Value::as_u64).unwrap_or_default() + more);
        if value == true {
            self.places_used = plus(Some(&self.places_used), 1);
        } else {
            let mut used = self.places_used.as_object().cloned().unwrap_or_default();
            for (choice, places) in self.chosen(value) {
                used.insert(choice.id.clone(), plus(used.get(&choice.id), places));
            }
            self.places_used = if used.is_empty() { self.places_used.take() } else { used.into() };
        }
    }
}
