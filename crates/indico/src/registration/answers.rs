//! A registrant's answers, in words.

use serde::Deserialize;
use serde_json::Value;

use crate::text::fold;

#[derive(Debug, Clone)]
pub struct Answer {
    pub field: String,
    pub text: String,
    /// The captions of what was chosen, in a field with choices.
    pub(super) chosen: Vec<String>,
}

impl Answer {
    pub(super) fn new(field: String, text: &str, chosen: Vec<String>) -> Self {
        // Indico stores a date as its midnight.
        Self { field, text: text.trim().trim_end_matches("T00:00:00").to_owned(), chosen }
    }

    /// Whether it is, or among several choices includes, `wanted`: in any case, and with `true` for "Yes".
    pub fn is(&self, wanted: &str) -> bool {
        let plain = |text: &str| match fold(text).as_str() {
            "true" => "yes".to_owned(),
            "false" => "no".to_owned(),
            other => other.to_owned(),
        };
        let wanted = plain(wanted);
        self.chosen.iter().chain([&self.text]).any(|text| plain(text) == wanted)
    }
}

/// Two fields of a form may share a title; the later ones become `Title (2)`.
pub(crate) fn number_repeats<'a>(titles: impl IntoIterator<Item = &'a mut String>) {
    let mut counts = std::collections::HashMap::new();
    for title in titles {
        let count = counts.entry(fold(title)).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            *title = format!("{title} ({count})");
        }
    }
}

/// A field with its value, as the check-in API gives it.
#[derive(Deserialize)]
pub(super) struct FilledField {
    title: String,
    input_type: String,
    data: Value,
    #[serde(default)]
    choices: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    #[serde(alias = "countryKey")]
    id: String,
    caption: String,
}

impl From<FilledField> for Answer {
    fn from(FilledField { title, input_type, data, choices }: FilledField) -> Self {
        let is_chosen = |choice: &&Choice| {
            data.get(&choice.id).is_some() || data.get("choice").unwrap_or(&data).as_str() == Some(&choice.id)
        };
        let chosen: Vec<_> = choices.iter().filter(is_chosen).collect();
        let with_guests = |choice: &&Choice| match data.get(&choice.id).and_then(Value::as_u64) {
            Some(places @ 2..) => format!("{} (+{})", choice.caption, places - 1),
            _ => choice.caption.clone(),
        };
        let captions = chosen.iter().map(with_guests).collect::<Vec<_>>().join(", ");
        let text_at = |value: &Value, key| in_words(value.get(key).unwrap_or(&Value::Null));
        let text = match (input_type.as_str(), &data) {
            ("accommodation", _) if data.get("arrivalDate").is_some_and(Value::is_string) => {
                format!("{captions}, {} to {}", text_at(&data, "arrivalDate"), text_at(&data, "departureDate"))
            }
            ("accompanying_persons", Value::Array(people)) => {
                let name = |person| format!("{} {}", text_at(person, "firstName"), text_at(person, "lastName"));
                people.iter().map(name).collect::<Vec<_>>().join("; ")
            }
            _ if !choices.is_empty() => captions,
            _ => in_words(&data),
        };
        Self::new(title, &text, chosen.into_iter().map(|choice| choice.caption.clone()).collect())
    }
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(true) => "Yes".to_owned(),
        Value::Bool(false) => "No".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(in_words).collect::<Vec<_>>().join(", "),
        Value::Object(fields) if fields.is_empty() => String::new(),
        other => other.to_string(),
    }
}
