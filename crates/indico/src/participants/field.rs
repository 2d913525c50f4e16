//! One field of a registration form, and answers in words turned into its values.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::text::{fold, listed, pick};
use crate::time::LocalTime;
use crate::{Email, Error, Result};

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct GivenAnswer {
    /// The field's title.
    pub field: String,
    /// Text, a number, yes or no, YYYY-MM-DD, or a choice's caption; several with ; between.
    pub value: String,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub(super) id: u32,
    pub(super) title: String,
    /// A piece of text between the fields has none.
    #[serde(default)]
    pub(super) html_name: String,
    pub(super) section_id: u32,
    pub(super) position: u32,
    input_type: String,
    #[serde(default)]
    pub(super) is_required: bool,
    #[serde(default)]
    choices: Vec<Choice>,
    pub(super) show_if_field_id: Option<u32>,
    show_if_field_values: Option<Vec<Value>>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Choice {
    #[serde(alias = "countryKey")]
    id: String,
    caption: String,
    is_enabled: Option<bool>,
    #[serde(default)]
    is_no_accommodation: bool,
}

impl Field {
    fn offered(&self) -> impl Iterator<Item = &Choice> {
        self.choices.iter().filter(|choice| choice.is_enabled != Some(false))
    }

    fn choice(&self, caption: &str) -> Result<&Choice> {
        pick(self.offered(), caption, |choice| vec![&choice.caption, &choice.id])
    }

    pub(super) fn value_of(&self, text: &str) -> Result<Value> {
        let text = text.trim();
        let refuse = |wanted: &str| Error::invalid_input(format!("{text:?} is not {wanted}."));
        Ok(match self.input_type.as_str() {
            "text" | "textarea" | "phone" => json!(text),
            "affiliation" => json!({"id": null, "text": text}),
            "email" => json!(text.parse::<Email>()?),
            "number" => json!(text.parse::<i32>().map_err(|_| refuse("a whole number"))?),
            "bool" | "checkbox" => match fold(text).as_str() {
                "yes" | "true" => json!(true),
                "no" | "false" => json!(false),
                _ => return Err(refuse("yes or no")),
            },
            "date" => {
                let time = text.parse().or_else(|_| format!("{text}T00:00").parse::<LocalTime>());
                json!(time.map_err(|_| refuse("a date like 2026-10-05"))?.0)
            }
            "country" => json!(self.choice(text)?.id),
            "single_choice" => json!({&self.choice(text)?.id: 1}),
            "multi_choice" => self.several_choices(text)?,
            "accommodation" => self.accommodation(text)?,
            other => {
                return Err(Error::unsupported(format!(
                    "a field of the type {other} can be filled only in the browser."
                )));
            }
        })
    }

    fn several_choices(&self, text: &str) -> Result<Value> {
        // A caption may itself have a separator in it.
        let captions = match self.choice(text) {
            Ok(_) => vec![text],
            Err(_) => text.split(if text.contains(';') { ';' } else { ',' }).collect(),
        };
        let chosen = captions.into_iter().map(|caption| Ok((self.choice(caption)?.id.clone(), json!(1))));
        chosen.collect::<Result<Map<_, _>>>().map(Value::Object)
    }

    /// Written as a registration shows it: `Hostel, 2026-10-04 to 2026-10-09`.
    fn accommodation(&self, text: &str) -> Result<Value> {
        let stay = text.rsplit_once(',').and_then(|(caption, days)| {
            let (arrival, departure) = days.split_once(" to ")?;
            Some((caption, arrival.trim().parse::<Date>().ok()?, departure.trim().parse::<Date>().ok()?))
        });
        let choice = self.choice(stay.map_or(text, |(caption, ..)| caption))?;
        match stay {
            _ if choice.is_no_accommodation => Ok(json!({"choice": choice.id, "isNoAccommodation": true})),
            Some((_, arrival, departure)) if arrival <= departure => Ok(
                json!({"choice": choice.id, "isNoAccommodation": false, "arrivalDate": arrival, "departureDate": departure}),
            ),
            _ => Err(Error::invalid_input(format!(
                "write the stay as \"{}, 2026-10-04 to 2026-10-09\".",
                choice.caption
            ))),
        }
    }

    /// Whether a value says anything. A box that must be ticked says nothing until it is.
    pub(super) fn is_answered_by(&self, value: &Value) -> bool {
        match value {
            Value::Null => false,
            Value::Bool(ticked) => *ticked || !(self.input_type == "checkbox" && self.is_required),
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(parts) => {
                parts.get("choice").or(parts.get("text")).map_or(!parts.is_empty(), |main| self.is_answered_by(main))
            }
            Value::Number(_) => true,
        }
    }

    /// Whether this value of the field that it depends on makes it appear.
    pub(super) fn is_shown_by(&self, other: &Value) -> bool {
        let is_chosen = |wanted: &Value| wanted == other || wanted.as_str().is_some_and(|id| other.get(id).is_some());
        self.show_if_field_values.iter().flatten().any(is_chosen)
    }

    fn captions(&self) -> Vec<&String> {
        self.offered().filter(|_| self.input_type != "country").map(|choice| &choice.caption).collect()
    }
}

impl std::fmt::Display for Field {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.captions() {
            captions if captions.is_empty() => write!(f, "{:?} ({})", self.title, self.input_type),
            captions => write!(f, "{:?} ({}: {})", self.title, self.input_type, listed(captions, 20)),
        }
    }
}

impl Serialize for Field {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let required = self.is_required.then_some(true);
        json!({"field": self.title, "type": self.input_type, "required": required, "choices": self.captions()})
            .serialize(serializer)
    }
}
