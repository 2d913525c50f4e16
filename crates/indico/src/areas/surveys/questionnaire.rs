//! A survey's questions in the file that Indico exports and imports.

use indico_model::ids::{EventId, SurveyId};
use indico_model::text::{Format, fold};
use indico_model::{Error, Result, Title};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Text;
use crate::http::{Client, Route, Verb, confirm};
use crate::markdown;
use crate::questions::{Kind, Question};

pub(super) const EXPORT: Route = Route::get("event/{event}/manage/surveys/{survey}/questionnaire/survey.json");
pub(super) const IMPORT: Route =
    Route::new(Verb::Post, "event/{event}/manage/surveys/{survey}/questionnaire/import").also(&[EXPORT]);

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(super) struct NewQuestion {
    title: Title,
    r#type: Kind,
    /// For single_choice and multiple_choice.
    choices: Option<Vec<Title>>,
    required: Option<bool>,
    description: Option<String>,
    /// For a number, which is a whole one.
    min: Option<i32>,
    max: Option<i32>,
    /// A heading that it shares with its neighbours.
    section: Option<Title>,
}

#[derive(Deserialize)]
struct File {
    sections: Vec<Section>,
}

#[derive(Deserialize)]
struct Section {
    title: Option<String>,
    description: Option<String>,
    content: Vec<Item>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Item {
    Question {
        title: String,
        description: String,
        is_required: bool,
        field_type: Kind,
        field_data: Details,
    },
    Text {
        description: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    #[serde(alias = "min_choices")]
    min_value: Option<i64>,
    #[serde(alias = "max_choices")]
    max_value: Option<i64>,
    options: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    option: String,
}

/// The questions, and the texts around them.
pub(super) async fn read(client: &Client, event: EventId, survey: SurveyId) -> Result<(Vec<Question>, Vec<Text>)> {
    let (mut questions, mut texts) = (Vec::new(), Vec::new());
    let sections = client.read(EXPORT.at(&[&event, &survey])).json::<File>().await?.sections;
    // The survey's page leaves out a section that has nothing in it.
    for Section { title, description, content } in sections.into_iter().filter(|section| !section.content.is_empty()) {
        let section = title.unwrap_or_default();
        for item in description.map(|description| Item::Text { description }).into_iter().chain(content) {
            match item {
                Item::Question { title, description, is_required, field_type, field_data } => {
                    questions.push(Question {
                        number: questions.len() + 1,
                        title,
                        description: Format::Markdown.read(&description),
                        section: section.clone(),
                        kind: field_type,
                        required: is_required,
                        min: field_data.min_value,
                        max: field_data.max_value,
                        choices: field_data.options.into_iter().map(|choice| choice.option).collect(),
                        ..Question::default()
                    })
                }
                Item::Text { description } => {
                    texts.extend(Text::new(section.clone(), questions.len(), Format::Markdown.read(&description)));
                }
                Item::Other => {}
            }
        }
    }
    Ok((questions, texts))
}

/// Checks questions and writes them as a file to import.
pub(super) fn file_of(questions: &[NewQuestion]) -> Result<Value> {
    if questions.is_empty() {
        return Err(Error::invalid_input("questions is empty; a survey needs at least one."));
    }
    let mut sections = Vec::new();
    for neighbours in questions.chunk_by(|a, b| a.section == b.section) {
        let item = |new: &NewQuestion| new.item().map_err(|e| e.about(format_args!("Question {:?}", &*new.title)));
        let content = neighbours.iter().map(item).collect::<Result<Vec<_>>>()?;
        sections.push(match neighbours.first().and_then(|first| first.section.as_ref()) {
            Some(title) => json!({"display_as_section": true, "title": title, "description": "", "content": content}),
            None => json!({"display_as_section": false, "content": content}),
        });
    }
    Ok(json!({"version": 1, "sections": sections}))
}

/// For a survey that has no questions yet. Indico reports success even for a file that it refuses.
pub(super) async fn import(client: &Client, event: EventId, survey: SurveyId, file: Value) -> Result<()> {
    let request =
        client.old_writer().write(IMPORT.at(&[&event, &survey]), "adding its questions").json_file("json_file", file);
    let sent = request.done().await;
    confirm(sent, async { Ok((!read(client, event, survey).await?.0.is_empty()).then_some(())) }).await
}

impl NewQuestion {
    fn item(&self) -> Result<Value> {
        let choices = self.choices.as_deref().unwrap_or_default();
        self.check(choices)?;
        let options: Vec<_> = choices.iter().map(|choice| json!({"option": choice})).collect();
        let (field_type, field_data) = match self.r#type {
            Kind::Text => ("text", json!({"multiline": true})),
            Kind::Number => ("number", json!({"min_value": self.min, "max_value": self.max})),
            Kind::YesNo => ("bool", json!({})),
            Kind::SingleChoice => (
                "single_choice",
                json!({"display_type": "radio", "radio_display_type": "vertical", "options": options}),
            ),
            Kind::MultipleChoice => ("multiselect", json!({"options": options})),
        };
        Ok(json!({
            "type": "question",
            "title": self.title,
            "description": markdown::to_store("description", self.description.as_deref().unwrap_or_default())?,
            "is_required": self.required.unwrap_or_default(),
            "field_type": field_type,
            "field_data": field_data,
        }))
    }

    fn check(&self, choices: &[Title]) -> Result<()> {
        let distinct: std::collections::HashSet<_> = choices.iter().map(|choice| fold(choice)).collect();
        let complaint = if matches!(self.r#type, Kind::SingleChoice | Kind::MultipleChoice) == choices.is_empty() {
            "choices go with single_choice and multiple_choice, and they need some."
        } else if distinct.len() < choices.len() {
            "one of its choices is there twice."
        } else if self.r#type != Kind::Number && (self.min.is_some() || self.max.is_some()) {
            "min and max go with a number only."
        } else if self.min.zip(self.max).is_some_and(|(min, max)| min >= max) {
            "min must be less than max."
        } else {
            return Ok(());
        };
        Err(Error::invalid_input(complaint))
    }
}
