//! Adding questions to a form, as fields in sections.

use std::collections::HashSet;

use indico_model::questions::{NewQuestion, Question, QuestionType};
use indico_model::text::fold;
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::design::{DESIGN, Design, Field, Section, settle};
use super::setup::{Settings, Setup};
use crate::http::{Route, Verb, Writer, confirm};
use crate::markdown;
use crate::registration::RegistrationForm;

const ADD_SECTION: Route = Route::new(Verb::Post, "event/{event}/manage/registration/{form}/form/sections");
const ADD_FIELD: Route =
    Route::new(Verb::Post, "event/{event}/manage/registration/{form}/form/sections/{section}/fields");
pub(super) const ROUTES: Route = Route::group(&[ADD_SECTION, ADD_FIELD, DESIGN]);

/// Indico has no fields outside of sections.
pub(super) const DEFAULT_SECTION: &str = "Questions";
const MOST_QUESTIONS: usize = 100;

/// New fields that stand together. It is a part of stored records, and has its ids once it is added.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Addition {
    pub section_title: String,
    pub section: Option<u32>,
    pub is_new_section: bool,
    pub fields: Vec<(Option<u32>, Setup)>,
}

/// The questions as they will be asked, if a registration form can hold them.
pub(super) fn check(stated: &[NewQuestion]) -> Result<Vec<(Question, Setup)>> {
    if stated.len() > MOST_QUESTIONS {
        return Err(Error::too_large(format!("A call adds {MOST_QUESTIONS} questions at most.")));
    }
    let mut titles = HashSet::new();
    let with_setup = |mut question: Question| {
        if !titles.insert(fold(&question.title)) {
            return Err(Error::invalid_input(format!("questions: {:?} is there twice.", question.title)));
        }
        if question.section.is_empty() {
            DEFAULT_SECTION.clone_into(&mut question.section);
        }
        let setup = setup_of(&question).map_err(|error| error.about(&question.title))?;
        Ok((question, setup))
    };
    NewQuestion::check_all(stated)?.into_iter().map(with_setup).collect()
}

impl Addition {
    /// Each field comes with the title of its section, which is made unless the form shows one of that title.
    pub fn group<'a>(fields: impl Iterator<Item = (&'a str, &'a Setup)>, design: &Design) -> Vec<Self> {
        let mut additions: Vec<Self> = Vec::new();
        for (title, setup) in fields {
            let field = (None, setup.clone());
            if let Some(last) = additions.last_mut().filter(|last| last.section_title == title) {
                last.fields.push(field);
                continue;
            }
            let fits = |section: &&Section| {
                let is_hidden_unasked = section.is_manager_only && title == DEFAULT_SECTION;
                section.enabled && !is_hidden_unasked && fold(&section.title) == fold(title)
            };
            let section = design.sections.iter().find(fits).map(|section| section.id);
            let is_new_section = section.is_none();
            additions.push(Self { section_title: title.to_owned(), section, is_new_section, fields: vec![field] });
        }
        additions
    }

    /// The title of its section, followed by those of its fields.
    pub fn outline(&self) -> impl Iterator<Item = String> {
        let titles = self.fields.iter().map(|(_, setup)| setup.title().to_owned());
        [self.section_title.clone()].into_iter().chain(titles)
    }

    /// All that the form had before the call has an id up to `highest_before`.
    pub async fn add(&mut self, writer: &Writer, regform: &RegistrationForm, highest_before: u32) -> Result<()> {
        let section = match self.section {
            Some(section) => section,
            None => add_section(writer, regform, &self.section_title, highest_before).await?,
        };
        self.section = Some(section);
        for (id, setup) in &mut self.fields {
            let target = ADD_FIELD.at(&[&regform.event, &regform.id, &section.to_string()]);
            let request = writer.write(target, format!("adding the question {:?}", setup.title()));
            let sent = request.body(json!({"fieldData": setup})).json().await;
            let is_it = |field: &Field| {
                field.id > highest_before && field.section_id == section && field.setup().is_like(setup)
            };
            let stored = settle(regform, sent, is_it).await?;
            (*id, *setup) = (Some(stored.id), stored.setup());
        }
        Ok(())
    }
}

async fn add_section(writer: &Writer, regform: &RegistrationForm, title: &str, highest_before: u32) -> Result<u32> {
    let request = writer.write(regform.at(ADD_SECTION), "adding a section for questions");
    let sent = request.body(json!({"title": title, "description": ""})).json::<Section>().await;
    if let Ok(section) = sent {
        return Ok(section.id);
    }
    let look = async {
        let design = Design::load(regform).await?;
        let new = design.sections.iter().filter(|section| section.id > highest_before && section.title == title);
        Ok(new.map(|section| section.id).find(|id| design.fields_in(*id).next().is_none()))
    };
    confirm(sent, look).await
}

fn setup_of(question: &Question) -> Result<Setup> {
    let Question { min, max, .. } = *question;
    let refuse = |why: &str| Err(Error::invalid_input(format!("in a registration form, {why}.")));
    let data = match question.kind {
        _ if min.is_some_and(|min| min < 0) || max.is_some_and(|max| max < 1) => {
            return refuse("min must be at least 0, and max at least 1");
        }
        QuestionType::Text => json!({"inputType": "text"}),
        QuestionType::Textarea => json!({"inputType": "textarea"}),
        QuestionType::Number => json!({"inputType": "number", "minValue": min, "maxValue": max}),
        QuestionType::Date => json!({"inputType": "date", "dateFormat": "%Y/%m/%d"}),
        QuestionType::YesNo => json!({"inputType": "bool"}),
        QuestionType::Checkbox => json!({"inputType": "checkbox"}),
        QuestionType::SingleChoice => json!({"inputType": "single_choice", "itemType": "dropdown"}),
        QuestionType::MultipleChoice if min.is_some() => return refuse("only a number has a min"),
        QuestionType::MultipleChoice => json!({"inputType": "multi_choice", "maxChoices": max}),
    };
    let description = Some(markdown::to_store("description", &question.description)?).filter(|text| !text.is_empty());
    let mut setup = Setup { own: Settings::of(data), choices: Vec::new() };
    setup.own.set("title", &question.title);
    setup.own.set("isRequired", question.required);
    setup.own.set("description", description);
    question.choices.iter().for_each(|choice| setup.add_choice(&choice.caption));
    Ok(setup)
}
