//! Adding questions to a form, as fields in sections.

use std::collections::HashSet;

use indico_model::questions::{NewQuestion, Question, QuestionType};
use indico_model::text::fold;
use indico_model::{Error, Result};
use serde_json::{Value, json};

use crate::http::{Route, Verb, Writer, confirm};
use crate::markdown;
use crate::registration::registering::SubmissionForm;
use crate::registration::{RegistrationForm, layout};

const ADD_SECTION: Route = Route::new(Verb::Post, "event/{event}/manage/registration/{form}/form/sections");
const ADD_FIELD: Route =
    Route::new(Verb::Post, "event/{event}/manage/registration/{form}/form/sections/{section}/fields");
pub(super) const ROUTES: Route = Route::group(&[ADD_SECTION, ADD_FIELD, layout::FOR_OTHERS]);

/// Indico has no fields outside of sections.
const DEFAULT_SECTION: &str = "Questions";
const MOST_QUESTIONS: usize = 100;

/// The questions as they will be asked, if a registration form can hold them.
pub(super) fn check(stated: &[NewQuestion]) -> Result<Vec<Question>> {
    if stated.len() > MOST_QUESTIONS {
        return Err(Error::too_large(format!("A form can be created with {MOST_QUESTIONS} questions at most.")));
    }
    let (mut questions, mut titles) = (NewQuestion::check_all(stated)?, HashSet::new());
    for question in &mut questions {
        if !titles.insert(fold(&question.title)) {
            return Err(Error::invalid_input(format!("questions: {:?} is there twice.", question.title)));
        }
        if question.section.is_empty() {
            DEFAULT_SECTION.clone_into(&mut question.section);
        }
        as_sent(question).map_err(|error| error.about(&question.title))?;
    }
    Ok(questions)
}

/// The title of each section, followed by those of its fields.
pub(super) fn outline(questions: &[Question]) -> Vec<String> {
    let sections = questions.chunk_by(|a, b| a.section == b.section);
    let titles =
        sections.flat_map(|all| all.first().map(|it| &it.section).into_iter().chain(all.iter().map(|it| &it.title)));
    titles.cloned().collect()
}

pub(super) async fn add(writer: &Writer, regform: &RegistrationForm, questions: &[Question]) -> Result<()> {
    for neighbours in questions.chunk_by(|a, b| a.section == b.section) {
        add_section(writer, regform, neighbours).await?;
    }
    Ok(())
}

async fn add_section(writer: &Writer, regform: &RegistrationForm, questions: &[Question]) -> Result<()> {
    let title = questions.first().map_or(DEFAULT_SECTION, |first| &first.section);
    let request = writer.write(regform.at(ADD_SECTION), "adding a section for questions");
    let sent = request.body(json!({"title": title, "description": ""})).done().await;
    let section =
        confirm(sent, async { Ok(SubmissionForm::for_others(regform).await?.empty_section_titled(title)) }).await?;
    for (earlier, question) in questions.iter().enumerate() {
        let target = ADD_FIELD.at(&[&regform.event, &regform.id, &section.to_string()]);
        let request = writer.write(target, format!("adding the question {:?}", question.title));
        let sent = request.body(as_sent(question)?).json::<serde::de::IgnoredAny>().await;
        // The answer to this write is the stored field, so only a lost one needs a look.
        if sent.is_err() {
            let look =
                async { Ok((SubmissionForm::for_others(regform).await?.fields_in(section) > earlier).then_some(())) };
            confirm(sent, look).await?;
        }
    }
    Ok(())
}

fn as_sent(question: &Question) -> Result<Value> {
    let Question { min, max, .. } = *question;
    let choice = |(n, caption)| json!({"id": format!("new:{n}"), "caption": caption, "isEnabled": true});
    let choices: Vec<_> = question.choices.iter().enumerate().map(choice).collect();
    let refuse = |why: &str| Err(Error::invalid_input(format!("in a registration form, {why}.")));
    let mut data = match question.kind {
        _ if min.is_some_and(|min| min < 0) || max.is_some_and(|max| max < 1) => {
            return refuse("min must be at least 0, and max at least 1");
        }
        QuestionType::Text => json!({"inputType": "text"}),
        QuestionType::Textarea => json!({"inputType": "textarea"}),
        QuestionType::Number => json!({"inputType": "number", "minValue": min, "maxValue": max}),
        QuestionType::Date => json!({"inputType": "date", "dateFormat": "%Y/%m/%d"}),
        QuestionType::YesNo => json!({"inputType": "bool"}),
        QuestionType::Checkbox => json!({"inputType": "checkbox"}),
        QuestionType::SingleChoice => json!({"inputType": "single_choice", "itemType": "dropdown", "choices": choices}),
        QuestionType::MultipleChoice if min.is_some() => return refuse("only a number has a min"),
        QuestionType::MultipleChoice => json!({"inputType": "multi_choice", "choices": choices, "maxChoices": max}),
    };
    let description = Some(markdown::to_store("description", &question.description)?).filter(|text| !text.is_empty());
    if let Some(data) = data.as_object_mut() {
        data.insert("title".to_owned(), json!(question.title));
        data.insert("isRequired".to_owned(), json!(question.required));
        data.insert("description".to_owned(), json!(description));
        data.retain(|_, value| !value.is_null());
    }
    Ok(json!({"fieldData": data}))
}
