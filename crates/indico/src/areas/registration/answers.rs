//! A registrant's answers, in words that do not depend on the site's language.

use indico_model::text::{fold, yes_or_no};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;

use super::layout::Choice;
use super::session_blocks::SessionBlocks;

/// Between several choices. Captions often have commas.
const SEPARATOR: &str = "; ";

#[derive(Debug, Clone, Default)]
pub struct FieldAnswer {
    pub field: String,
    pub text: String,
    /// The field's number, which the managers' table does not give for the personal ones.
    pub(super) id: Option<u32>,
    /// The names of what was chosen, in a field with choices.
    pub(super) chosen: Vec<String>,
    /// The ISO code, in a field for a country. Indico translates the names.
    pub(super) country: Option<String>,
    /// Each thing that was chosen, with the guests who come along to it.
    pub(super) parts: Vec<(String, u64)>,
}

impl FieldAnswer {
    pub(super) fn plain(text: &str) -> Self {
        // Indico stores a date as its midnight.
        Self { text: text.trim().trim_end_matches("T00:00:00").to_owned(), ..Self::default() }
    }

    pub(super) fn yes_or_no(is_yes: bool) -> Self {
        Self::plain(if is_yes { "Yes" } else { "No" })
    }

    /// Each choice comes with the number of places that it takes.
    pub(super) fn choices(chosen: &[(&Choice, u64)]) -> Self {
        let with_guests = |(choice, places): &(&Choice, u64)| match places {
            2.. => format!("{} (+{})", choice.caption, places - 1),
            _ => choice.caption.clone(),
        };
        let text = chosen.iter().map(with_guests).collect::<Vec<_>>().join(SEPARATOR);
        let parts = chosen.iter().map(|(choice, places)| (choice.caption.clone(), places.saturating_sub(1))).collect();
        Self { chosen: chosen.iter().map(|(choice, _)| choice.caption.clone()).collect(), parts, ..Self::plain(&text) }
    }

    /// From their names, or their number where the form asks for none.
    pub(super) fn companions(text: &str) -> Self {
        let count =
            text.trim().parse().unwrap_or_else(|_| text.split(';').filter(|it| !it.trim().is_empty()).count() as u64);
        Self { parts: vec![(Self::yes_or_no(count > 0).text, count)], ..Self::plain(text) }
    }

    pub(super) fn country(choice: &Choice) -> Self {
        Self { country: Some(choice.id.clone()), ..Self::plain(&choice.caption) }
    }

    pub(super) fn stay(lodging: &str, arrival: &str, departure: &str) -> Self {
        Self { chosen: vec![lodging.to_owned()], ..Self::plain(&format!("{lodging}, {arrival} to {departure}")) }
    }

    pub(super) fn sessions(ids: &[String], blocks: &SessionBlocks) -> Self {
        let text = blocks.among(ids).map(|block| block.name.as_str()).collect::<Vec<_>>().join(SEPARATOR);
        let chosen = blocks.among(ids).flat_map(|block| [block.name.clone(), block.title.clone()]).collect();
        Self { chosen, parts: blocks.among(ids).map(|block| (block.name.clone(), 0)).collect(), ..Self::plain(&text) }
    }

    /// From a value as Indico stores it, for any field but sessions.
    pub(super) fn of(input_type: &str, data: &Value, choices: &[Choice]) -> Self {
        let places = |choice: &Choice| match data.get(&choice.id) {
            Some(places) => places.as_u64().filter(|places| *places > 0),
            None => (data.get("choice").unwrap_or(data).as_str() == Some(&choice.id)).then_some(1),
        };
        let chosen: Vec<_> = choices.iter().filter_map(|choice| Some((choice, places(choice)?))).collect();
        let text_at = |value: &Value, key| in_words(value.get(key).unwrap_or(&Value::Null));
        match (input_type, data, chosen.first()) {
            ("accommodation", _, Some((choice, _))) if data.get("arrivalDate").is_some_and(Value::is_string) => {
                Self::stay(&choice.caption, &text_at(data, "arrivalDate"), &text_at(data, "departureDate"))
            }
            ("country", _, Some((choice, _))) => Self::country(choice),
            ("accompanying_persons", Value::Array(people), _) => {
                let name = |person| format!("{} {}", text_at(person, "firstName"), text_at(person, "lastName"));
                Self::companions(&people.iter().map(name).collect::<Vec<_>>().join(SEPARATOR))
            }
            ("accompanying_persons", count, _) => Self::companions(&in_words(count)),
            ("affiliation", Value::Object(_), _) => Self::plain(&text_at(data, "text")),
            // Its address, which ends in the file's name.
            ("picture", Value::String(link), _) => {
                Self::plain(&percent_decode_str(link.rsplit('/').next().unwrap_or(link)).decode_utf8_lossy())
            }
            _ if !choices.is_empty() => Self::choices(&chosen),
            _ => Self::plain(&in_words(data)),
        }
    }

    /// What a tally counts: each choice with its guests, a lodging without its days, or else the text.
    pub fn parts(&self) -> Vec<(String, u64)> {
        match self.parts.is_empty() {
            true => vec![(self.chosen.first().unwrap_or(&self.text).clone(), 0)],
            false => self.parts.clone(),
        }
    }

    /// Whether it is, or among several choices includes, `wanted`: in any case, and with `true` for "Yes".
    pub fn is(&self, wanted: &str) -> bool {
        let folded = fold(wanted);
        let is_truth = matches!(self.text.as_str(), "Yes" | "No") && yes_or_no(wanted) == yes_or_no(&self.text);
        self.chosen.iter().chain([&self.text]).any(|text| fold(text) == folded)
            || is_truth
            || self.country.as_deref().is_some_and(|code| country_code(wanted) == Some(code))
    }
}

/// The two-letter code of a country that is given by an ISO code or its English name.
pub(super) fn country_code(name: &str) -> Option<&'static str> {
    let letters: String = fold(name).chars().filter(char::is_ascii_alphabetic).collect();
    letters.parse::<celes::Country>().ok().map(|country| country.alpha2)
}

/// A field with its value, as the check-in API gives it.
#[derive(Deserialize)]
pub(super) struct RecordField {
    pub id: u32,
    title: String,
    input_type: String,
    data: Value,
    #[serde(default)]
    choices: Vec<Choice>,
}

impl RecordField {
    pub fn line_of_text(&self) -> Option<&str> {
        self.data.as_str().filter(|_| self.input_type == "text")
    }

    /// The ids of the session blocks that were chosen.
    pub fn blocks(&self) -> Vec<String> {
        let ids = self.data.as_array().filter(|_| self.input_type == "sessions");
        ids.into_iter().flatten().map(Value::to_string).collect()
    }

    pub fn into_answer(self, blocks: &SessionBlocks) -> FieldAnswer {
        let answer = match self.input_type.as_str() {
            "sessions" => FieldAnswer::sessions(&self.blocks(), blocks),
            other => FieldAnswer::of(other, &self.data, &self.choices),
        };
        FieldAnswer { field: self.title, id: Some(self.id), ..answer }
    }
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(is_yes) => FieldAnswer::yes_or_no(*is_yes).text,
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(in_words).collect::<Vec<_>>().join(SEPARATOR),
        Value::Object(fields) if fields.is_empty() => String::new(),
        other => other.to_string(),
    }
}
