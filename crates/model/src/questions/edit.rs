//! Changing a question that may have answers. Its type and the ids of its choices stay, so that they keep their meaning.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::titles::named;
use super::{Choice, Question};
use crate::text::{fold, pick};
use crate::{Error, Result, Title};

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct QuestionEdit {
    /// Its present title or number.
    question: String,
    title: Option<Title>,
    description: Option<String>,
    required: Option<bool>,
    #[serde(default)]
    rename_choices: Vec<ChoiceRename>,
    #[serde(default)]
    add_choices: Vec<Title>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
struct ChoiceRename {
    from: String,
    to: Title,
}

impl QuestionEdit {
    /// Each edited question as it is and as it becomes. Choices keep their places, and new ones follow without an id.
    pub fn apply_all<'q, 'e>(
        edits: impl IntoIterator<Item = &'e Self>,
        questions: &'q [Question],
    ) -> Result<Vec<(&'q Question, Question)>> {
        let mut edited: Vec<(&Question, _)> = Vec::new();
        for edit in edits {
            let question = Question::named(questions, &edit.question)?;
            if edited.iter().any(|(earlier, _)| earlier.number == question.number) {
                return Err(Error::invalid_input("it is changed twice.").about(&question.title));
            }
            edited.push((question, edit.apply(question).map_err(|error| error.about(&question.title))?));
        }
        Ok(edited)
    }

    fn apply(&self, before: &Question) -> Result<Question> {
        let mut after = before.clone();
        after.title = self.title.as_ref().map_or(after.title, Title::to_string);
        after.description = self.description.clone().unwrap_or(after.description);
        after.required = self.required.unwrap_or(after.required);
        if self.rename_choices.is_empty() && self.add_choices.is_empty() {
            return Ok(after);
        }
        if !before.kind.has_choices() {
            return Err(Error::invalid_input("it has no choices."));
        }
        let mut renamed = HashSet::new();
        for ChoiceRename { from, to } in &self.rename_choices {
            let place = before.place_of_choice(from)?;
            let choice = after.choices.get_mut(place).filter(|_| renamed.insert(place));
            choice.ok_or_else(|| Error::invalid_input(format!("{from:?} is renamed twice.")))?.caption = to.to_string();
        }
        after.choices.extend(self.add_choices.iter().map(|it| Choice { caption: it.to_string(), ..Choice::default() }));
        let count = |caption: &str| after.choices.iter().filter(|it| fold(&it.caption) == fold(caption)).count();
        let mut captions = self.rename_choices.iter().map(|rename| &rename.to).chain(&self.add_choices);
        match captions.find(|caption| count(caption) > 1) {
            Some(caption) => Err(Error::invalid_input(format!("it would have the choice {:?} twice.", &**caption))),
            None => Ok(after),
        }
    }
}

impl Question {
    /// The one that goes by this title or number.
    pub fn named<'q>(questions: &'q [Self], name: &str) -> Result<&'q Self> {
        named(questions, name.trim(), &[])
    }

    /// From 0.
    pub fn place_of_choice(&self, caption: &str) -> Result<usize> {
        let places: Vec<_> = self.choices.iter().enumerate().collect();
        pick(&places, caption.trim(), |(_, choice)| vec![&choice.caption]).map(|(place, _)| *place)
    }
}
