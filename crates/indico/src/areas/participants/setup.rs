//! Creating a registration form with its questions.

use std::collections::HashSet;

use indico_model::ids::{EventId, RegistrationFormId};
use indico_model::questions::{NewQuestion, Question, QuestionType};
use indico_model::text::{Format, fold};
use indico_model::{Error, Result, Title};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Blank;
use crate::form::Form;
use crate::html::numbers_after;
use crate::http::{Client, Route, Verb, confirm, only_new};
use crate::registration::{self, Roll};

pub const CREATE_FORM: Route = Route::form("event/{event}/manage/registration/create", &["title"]).also(&[
    registration::FORMS,
    SETTINGS,
    ADD_SECTION,
    ADD_FIELD,
    registration::layout::FOR_OTHERS,
]);
const SETTINGS: Route = Route::form(
    "event/{event}/manage/registration/{form}/edit",
    &["introduction", "moderation_enabled", "limit_registrations", "registration_limit"],
);
const ADD_SECTION: Route = Route::new(Verb::Post, "event/{event}/manage/registration/{form}/form/sections");
const ADD_FIELD: Route =
    Route::new(Verb::Post, "event/{event}/manage/registration/{form}/form/sections/{section}/fields");

const SECTION_TITLE: &str = "Questions";
const MOST_QUESTIONS: usize = 100;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Hidden,
    Participants,
    Public,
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
    let description = Some(Format::Markdown.write(&question.description)?).filter(|text| !text.trim().is_empty());
    if let Some(data) = data.as_object_mut() {
        data.insert("title".to_owned(), json!(question.title));
        data.insert("isRequired".to_owned(), json!(question.required));
        data.insert("description".to_owned(), json!(description));
        data.retain(|_, value| !value.is_null());
    }
    Ok(json!({"fieldData": data}))
}

pub struct NewForm {
    pub title: Title,
    pub introduction: Option<String>,
    pub moderated: bool,
    pub capacity: Option<u32>,
    pub participant_list: Visibility,
    pub retention_weeks: Option<u16>,
    pub questions: Vec<NewQuestion>,
}

impl NewForm {
    /// Everything that can be told before the first write.
    pub fn check(&self) -> Result<()> {
        if self.questions.len() > MOST_QUESTIONS {
            return Err(Error::too_large(format!("A form can be created with {MOST_QUESTIONS} questions at most.")));
        }
        self.stored_introduction()?;
        let mut titles = HashSet::new();
        for question in NewQuestion::check_all(&self.questions)? {
            if !titles.insert(fold(&question.title)) {
                return Err(Error::invalid_input(format!("questions: {:?} is there twice.", question.title)));
            }
            as_sent(&question).map_err(|error| error.about(&question.title))?;
        }
        Ok(())
    }

    fn stored_introduction(&self) -> Result<Option<String>> {
        let stored = self.introduction.as_deref().map(|text| Format::Markdown.write(text));
        stored.transpose().map_err(|error| error.about("introduction"))
    }

    /// The form starts closed.
    pub async fn create<'a>(&self, client: &'a Client, event: EventId) -> Result<Roll<'a>> {
        let id = self.create_bare(client, event).await?;
        let roll = Roll::new(client, event, id)?;
        let rest = async {
            self.save_settings(roll).await?;
            self.add_questions(roll).await
        };
        rest.await.map_err(|error| error.and(format_args!("The unfinished form has form_id {id}.")))?;
        Ok(roll)
    }

    async fn create_bare(&self, client: &Client, event: EventId) -> Result<RegistrationFormId> {
        let (mut form, before) =
            tokio::try_join!(Form::load(client, CREATE_FORM.at(&[&event])), registration::forms(client, event))?;
        form.set("title", &self.title)?;
        form.set_given("retention_period", self.retention_weeks.map(|weeks| weeks.to_string()).as_deref())?;
        // Left out, a meeting would show its list to all participants.
        let (to_participants, to_public) = match self.participant_list {
            Visibility::Hidden => ("hide_all", "hide_all"),
            Visibility::Participants => ("show_all", "hide_all"),
            Visibility::Public => ("show_all", "show_all"),
        };
        form.add("visibility", &json!([to_participants, to_public, null]).to_string());
        let sent = form.old_submit_for_redirect(format!("creating the registration form {:?}", &*self.title)).await;
        if let Some(id) = sent.iter().flatten().find_map(|next| numbers_after(next, "/registration/").next()) {
            return Ok(id);
        }
        let look = async {
            let forms = registration::forms(client, event).await?.into_iter();
            let new = forms.filter(|form| form.title == *self.title && before.iter().all(|old| old.id != form.id));
            only_new(new.map(|form| form.id).collect())
        };
        confirm(sent, look).await
    }

    async fn save_settings(&self, roll: Roll<'_>) -> Result<()> {
        if self.introduction.is_none() && !self.moderated && self.capacity.is_none() {
            return Ok(());
        }
        let mut form = Form::load(roll.client, SETTINGS.at(&[&roll.event, &roll.form])).await?;
        form.set_given("introduction", self.stored_introduction()?.as_deref())?;
        form.tick("moderation_enabled", self.moderated)?;
        form.tick("limit_registrations", self.capacity.is_some())?;
        form.set_given("registration_limit", self.capacity.map(|places| places.to_string()).as_deref())?;
        form.old_save("saving the form's settings").await
    }

    async fn add_questions(&self, roll: Roll<'_>) -> Result<()> {
        for neighbours in NewQuestion::check_all(&self.questions)?.chunk_by(|a, b| a.section == b.section) {
            add_section(roll, neighbours).await?;
        }
        Ok(())
    }
}

async fn add_section(roll: Roll<'_>, questions: &[Question]) -> Result<()> {
    let title = questions.first().map(|first| first.section.as_str()).filter(|title| !title.is_empty());
    let title = title.unwrap_or(SECTION_TITLE);
    let request =
        roll.client.old_writer().write(ADD_SECTION.at(&[&roll.event, &roll.form]), "adding a section for questions");
    let sent = request.body(json!({"title": title, "description": ""})).done().await;
    let section = confirm(sent, async { Ok(Blank::for_others(roll).await?.empty_section_titled(title)) }).await?;
    for (earlier, question) in questions.iter().enumerate() {
        let target = ADD_FIELD.at(&[&roll.event, &roll.form, &section.to_string()]);
        let request = roll.client.old_writer().write(target, format!("adding the question {:?}", question.title));
        let sent = request.body(as_sent(question)?).json::<serde::de::IgnoredAny>().await;
        // The answer to this write is the stored field, so only a lost one needs a look.
        if sent.is_err() {
            let look = async { Ok((Blank::for_others(roll).await?.fields_in(section) > earlier).then_some(())) };
            confirm(sent, look).await?;
        }
    }
    Ok(())
}
