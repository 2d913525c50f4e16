//! Stating a question.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Choice, Question, QuestionType};
use crate::text::fold;
use crate::{Error, Result, Title};

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct NewQuestion {
    title: Title,
    /// text by default.
    r#type: Option<QuestionType>,
    /// For single_choice and multiple_choice.
    choices: Option<Vec<Title>>,
    required: Option<bool>,
    description: Option<String>,
    /// Of a whole number, or of how many are chosen.
    min: Option<i32>,
    max: Option<i32>,
    /// A heading that it shares with its neighbours.
    section: Option<Title>,
    /// Ignored: the order counts.
    #[serde(rename = "number")]
    _number: Option<u32>,
}

impl NewQuestion {
    /// The questions, if each makes sense by itself. A form may have further limits.
    pub fn check_all(stated: &[Self]) -> Result<Vec<Question>> {
        stated.iter().zip(1..).map(|(new, number)| new.check(number).map_err(|error| error.about(&new.title))).collect()
    }

    fn check(&self, number: usize) -> Result<Question> {
        let (kind, choices) = (self.r#type.unwrap_or_default(), self.choices.as_deref().unwrap_or_default());
        let distinct: HashSet<_> = choices.iter().map(|choice| fold(choice)).collect();
        let mut limits = self.min.iter().chain(&self.max);
        let complaint = match (kind, self.min.zip(self.max)) {
            _ if kind.has_choices() == choices.is_empty() => {
                Some("single_choice and multiple_choice need choices, and no other type takes any.")
            }
            _ if distinct.len() < choices.len() => Some("one of its choices is there twice."),
            (QuestionType::Number, Some((min, max))) if min >= max => Some("min must be less than max."),
            (QuestionType::Number, _) => None,
            (QuestionType::MultipleChoice, Some((min, max))) if min > max => Some("min must not be more than max."),
            (QuestionType::MultipleChoice, _) => limits
                .any(|limit| !usize::try_from(*limit).is_ok_and(|limit| limit <= choices.len()))
                .then_some("min and max must be between 0 and the number of choices."),
            _ => limits.next().map(|_| "min and max go with multiple_choice or a number only."),
        };
        if let Some(complaint) = complaint {
            return Err(Error::invalid_input(complaint));
        }
        Ok(Question {
            number,
            title: self.title.to_string(),
            description: self.description.clone().unwrap_or_default(),
            section: self.section.as_deref().unwrap_or_default().to_owned(),
            kind,
            required: self.required.unwrap_or_default(),
            min: self.min.map(i64::from),
            max: self.max.map(i64::from),
            choices: choices.iter().map(|it| Choice { caption: it.to_string(), ..Choice::default() }).collect(),
            ..Question::default()
        })
    }
}
