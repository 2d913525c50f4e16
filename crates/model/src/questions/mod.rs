//! Questions that organisers ask in surveys, reviews, abstracts and registration forms, and the answers to them.

mod answer;
mod choices;
mod edit;
mod new;
mod offers;
mod titles;

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

pub use answer::{Answer, AnswerValue, unanswered, within};
pub use choices::ChosenOption;
pub use edit::QuestionEdit;
pub use new::NewQuestion;
pub use offers::{AccompanyingPersons, Amount, Offer, QuestionOrChoice};
pub use titles::{number_repeats, pair_with_questions};

use crate::schema_as;
use crate::text::comma_list;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestionType {
    #[default]
    Text,
    Textarea,
    /// A whole one. A review's rating is a number within the event's scale.
    #[serde(alias = "rating")]
    Number,
    Date,
    #[serde(alias = "bool")]
    YesNo,
    /// Unlike with yes or no, only a tick answers one that is required.
    Checkbox,
    SingleChoice,
    #[serde(alias = "multi_choice", alias = "multiselect")]
    MultipleChoice,
}

schema_as!(QuestionType, {"type": "string", "enum": [
    "text", "textarea", "number", "date", "yes_no", "bool", "checkbox", "single_choice", "multiple_choice", "multi_choice",
]});

impl QuestionType {
    pub fn has_choices(self) -> bool {
        matches!(self, Self::SingleChoice | Self::MultipleChoice)
    }
}

crate::value::display_as_json!(QuestionType);

/// A question that a form asks. As JSON it is also a [`NewQuestion`].
#[derive(Debug, Clone, Default, Serialize)]
pub struct Question {
    /// Its place, from 1, which tells questions of one title apart.
    pub number: usize,
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub section: String,
    #[serde(rename = "type")]
    pub kind: QuestionType,
    pub required: bool,
    /// Of a number, or of how many are chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<i64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
    /// Indico's name for the answer, without any prefix of the form.
    #[serde(skip)]
    pub field: String,
    /// What it also goes by, where no question has that title.
    #[serde(skip)]
    pub other_names: Vec<String>,
}

/// As JSON it is its caption.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Choice {
    /// What Indico stores for it.
    pub id: String,
    pub caption: String,
    /// How many others one may bring to it.
    pub most_guests: u64,
}

impl Serialize for Choice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.caption.serialize(serializer)
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ({}", self.title, self.kind)?;
        if !self.choices.is_empty() {
            write!(f, ": {}", comma_list(self.choices.iter().map(|choice| &choice.caption), 20))?;
        }
        f.write_str(")")
    }
}
