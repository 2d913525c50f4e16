//! Answering a question in words, and what the words mean.

use std::fmt::Display;

use serde::Deserialize;

use super::{ChosenOption, Question, QuestionType};
use crate::text::{comma_list, is_ticked};
use crate::time::LocalTime;
use crate::{Error, Result, schema_as};

#[derive(Debug, Clone, Deserialize)]
pub struct Answer {
    #[serde(alias = "field")]
    pub question: String,
    #[serde(alias = "value")]
    answer: Option<String>,
    choices: Option<Vec<String>>,
}

schema_as!(Answer, {"type": "object", "properties": {
    "question": {"type": "string", "description": "Its title or number."},
    "answer": {"type": "string", "description": "Text, a whole number, yes or no, YYYY-MM-DD, or a choice."},
    "choices": {"type": "array", "items": {"type": "string"}, "description": "For several."},
    "field": {"type": "string", "description": "Or question."},
    "value": {"type": "string", "description": "Or answer."},
}});

/// An answer that fits its question. Each of Indico's forms stores it in a way of its own.
#[derive(Debug, Clone, PartialEq)]
pub enum AnswerValue {
    Blank,
    Text(String),
    Number(i64),
    Date(LocalTime),
    YesNo(bool),
    /// In the question's order, and each once.
    Choices(Vec<ChosenOption>),
}

impl Answer {
    pub fn new(question: &str, answer: &str) -> Self {
        Self { question: question.to_owned(), answer: Some(answer.to_owned()), choices: None }
    }

    pub fn is_blank(&self) -> bool {
        self.words().is_none() && self.captions().next().is_none()
    }

    /// All that it says, for a question that takes one answer.
    pub fn text(&self) -> Result<&str> {
        let mut given = self.words().into_iter().chain(self.captions());
        match (given.next(), given.next()) {
            (text, None) => Ok(text.unwrap_or_default()),
            _ => Err(Error::invalid_input("it takes one answer only.")),
        }
    }

    pub fn words(&self) -> Option<&str> {
        self.answer.as_deref().map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn captions(&self) -> impl Iterator<Item = &str> {
        self.choices.iter().flatten().map(|caption| caption.trim()).filter(|caption| !caption.is_empty())
    }
}

impl Question {
    /// An error does not name the question.
    pub fn read(&self, answer: &Answer) -> Result<AnswerValue> {
        let refusal = |text: &str, wanted: &str| Error::invalid_input(format!("{text:?} is not {wanted}."));
        Ok(match self.kind {
            _ if answer.is_blank() => AnswerValue::Blank,
            QuestionType::Text | QuestionType::Textarea => AnswerValue::Text(answer.text()?.to_owned()),
            QuestionType::Number => {
                let text = answer.text()?;
                let number = text.strip_suffix(".0").unwrap_or(text).parse();
                let number = number.map_err(|_| refusal(text, "a whole number"))?;
                AnswerValue::Number(within(number, (self.min, self.max), "the number")?)
            }
            QuestionType::Date => {
                let text = answer.text()?;
                let time = text.parse().or_else(|_| format!("{text}T00:00").parse::<LocalTime>());
                AnswerValue::Date(time.map_err(|_| refusal(text, "a date like 2026-10-05"))?)
            }
            QuestionType::YesNo | QuestionType::Checkbox => {
                let text = answer.text()?;
                AnswerValue::YesNo(is_ticked(text).ok_or_else(|| refusal(text, "yes or no"))?)
            }
            QuestionType::SingleChoice => AnswerValue::Choices(vec![self.choose(answer.text()?)?]),
            QuestionType::MultipleChoice => AnswerValue::Choices(self.choose_several(answer)?),
        })
    }
}

/// Refuses the required questions that have no answer, if there are any.
pub fn unanswered<'a>(questions: impl IntoIterator<Item = &'a Question>) -> Result<()> {
    match questions.into_iter().collect::<Vec<_>>() {
        none if none.is_empty() => Ok(()),
        open => Err(Error::invalid_input(format!("The form needs answers to: {}.", comma_list(open, 30)))),
    }
}

/// `value`, if it is between the least and the most that are allowed.
pub fn within<T: PartialOrd + Display>(value: T, limits: (Option<T>, Option<T>), what: &str) -> Result<T> {
    match limits {
        (Some(least), _) if value < least => Err(Error::invalid_input(format!("{what} must be at least {least}."))),
        (_, Some(most)) if value > most => Err(Error::invalid_input(format!("{what} must be at most {most}."))),
        _ => Ok(value),
    }
}
