//! A survey's questions in the file that Indico exports and imports.

use indico_model::ids::{EventId, SurveyId};
use indico_model::questions::{Choice, Question, QuestionType};
use indico_model::text::Format;
use indico_model::{Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::TextBlock;
use crate::http::{Client, Route, TextFile, Verb, Writer, confirm};
use crate::markdown;

pub(super) const PREVIEW: Route = Route::get("event/{event}/manage/surveys/{survey}/questionnaire/");
pub(super) const EXPORT: Route = Route::get("event/{event}/manage/surveys/{survey}/questionnaire/survey.json");
pub(super) const IMPORT: Route =
    Route::new(Verb::Post, "event/{event}/manage/surveys/{survey}/questionnaire/import").also(&[EXPORT]);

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
        field_type: QuestionType,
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
    options: Vec<ExportedChoice>,
}

#[derive(Deserialize)]
struct ExportedChoice {
    option: String,
}

/// The questions, and the texts around them.
pub(super) async fn read(client: &Client, event: EventId, survey: SurveyId) -> Result<(Vec<Question>, Vec<TextBlock>)> {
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
                        choices: field_data
                            .options
                            .into_iter()
                            .map(|it| Choice { caption: it.option, ..Choice::default() })
                            .collect(),
                        ..Question::default()
                    })
                }
                Item::Text { description } => {
                    texts.extend(TextBlock::new(section.clone(), questions.len(), Format::Markdown.read(&description)));
                }
                Item::Other => {}
            }
        }
    }
    Ok((questions, texts))
}

/// The file to import, if a survey can hold these questions.
pub(super) fn file_of(questions: &[Question]) -> Result<Value> {
    if questions.is_empty() {
        return Err(Error::invalid_input("questions is empty; a survey needs at least one."));
    }
    let mut sections = Vec::new();
    for neighbours in questions.chunk_by(|a, b| a.section == b.section) {
        let item = |question: &Question| item_of(question).map_err(|error| error.about(&question.title));
        let content = neighbours.iter().map(item).collect::<Result<Vec<_>>>()?;
        sections.push(match neighbours.first().map(|first| &first.section).filter(|title| !title.is_empty()) {
            Some(title) => json!({"display_as_section": true, "title": title, "description": "", "content": content}),
            None => json!({"display_as_section": false, "content": content}),
        });
    }
    Ok(json!({"version": 1, "sections": sections}))
}

pub(super) async fn export(client: &Client, event: EventId, survey: SurveyId) -> Result<Value> {
    client.read(EXPORT.at(&[&event, &survey])).json().await
}

/// For a survey that has no questions yet. Indico reports success even for a file that it refuses. Gives the export.
pub(super) async fn import(writer: &Writer, event: EventId, survey: SurveyId, file: Value) -> Result<Value> {
    let request = writer.write(IMPORT.at(&[&event, &survey]), "adding its questions").text_file(TextFile::json(&file));
    let sent = request.done().await;
    let has_questions = |file: &Value| file.pointer("/sections/0/content/0").is_some();
    confirm(sent, async { Ok(Some(export(writer, event, survey).await?).filter(has_questions)) }).await
}

pub(super) fn item_of(question: &Question) -> Result<Value> {
    let Question { min, max, required, .. } = *question;
    let options: Vec<_> = question.choices.iter().map(|choice| json!({"option": choice})).collect();
    let refuse = |why: &str| Err(Error::invalid_input(format!("in a survey, {why}.")));
    let (field_type, field_data) = match question.kind {
        QuestionType::Text | QuestionType::Textarea => ("text", json!({"multiline": true})),
        QuestionType::Number => ("number", json!({"min_value": min, "max_value": max})),
        QuestionType::YesNo => ("bool", json!({})),
        QuestionType::SingleChoice => {
            ("single_choice", json!({"display_type": "radio", "radio_display_type": "vertical", "options": options}))
        }
        // Later releases take a max alone, but 3.3.6 shows that it does not only once the survey exists.
        QuestionType::MultipleChoice if !required && min.or(max).is_some() => {
            return refuse("a multiple choice has a min or a max only if it is required");
        }
        QuestionType::MultipleChoice if min.is_some_and(|min| min >= options.len() as i64) => {
            return refuse("min must be less than the number of choices");
        }
        QuestionType::MultipleChoice if max == Some(0) => return refuse("max must be at least 1"),
        QuestionType::MultipleChoice => {
            ("multiselect", json!({"options": options, "min_choices": min, "max_choices": max}))
        }
        QuestionType::Date => return refuse("there is no type date; the nearest is text"),
        QuestionType::Checkbox => return refuse("there is no type checkbox; the nearest is yes_no"),
    };
    Ok(json!({
        "type": "question",
        "title": question.title,
        "description": markdown::to_store("description", &question.description)?,
        "is_required": required,
        "field_type": field_type,
        "field_data": field_data,
    }))
}
