//! Creating a registration form with its questions.

use std::collections::HashSet;

use indico_model::ids::{EventId, RegistrationFormId};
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum QuestionType {
    #[default]
    Text,
    Textarea,
    Number,
    Date,
    Bool,
    Checkbox,
    SingleChoice,
    MultiChoice,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct NewQuestion {
    title: Title,
    /// text by default; bool is yes or no.
    #[serde(default)]
    r#type: Option<QuestionType>,
    /// For single_choice and multi_choice.
    #[serde(default)]
    choices: Vec<Title>,
    #[serde(default)]
    required: bool,
}

impl NewQuestion {
    fn as_sent(&self) -> Result<Value> {
        let choice = |(n, caption)| json!({"id": format!("new:{n}"), "caption": caption, "isEnabled": true});
        let choices: Vec<_> = self.choices.iter().enumerate().map(choice).collect();
        let mut data = match self.r#type.unwrap_or_default() {
            QuestionType::Text => json!({"inputType": "text"}),
            QuestionType::Textarea => json!({"inputType": "textarea"}),
            QuestionType::Number => json!({"inputType": "number"}),
            QuestionType::Date => json!({"inputType": "date", "dateFormat": "%Y/%m/%d"}),
            QuestionType::Bool => json!({"inputType": "bool"}),
            QuestionType::Checkbox => json!({"inputType": "checkbox"}),
            QuestionType::SingleChoice => {
                json!({"inputType": "single_choice", "itemType": "dropdown", "choices": choices})
            }
            QuestionType::MultiChoice => json!({"inputType": "multi_choice", "choices": choices}),
        };
        if data.get("choices").is_some() == choices.is_empty() {
            return Err(Error::invalid_input(
                "single_choice and multi_choice need choices, and no other type takes any.",
            ));
        }
        all_differ(&self.choices)?;
        let common = [("title".to_owned(), json!(self.title)), ("isRequired".to_owned(), json!(self.required))];
        data.as_object_mut().into_iter().for_each(|data| data.extend(common.clone()));
        Ok(json!({"fieldData": data}))
    }
}

fn all_differ<'a>(titles: impl IntoIterator<Item = &'a Title>) -> Result<()> {
    let mut seen = HashSet::new();
    match titles.into_iter().find(|title| !seen.insert(fold(title))) {
        Some(title) => Err(Error::invalid_input(format!("{:?} is there twice.", &**title))),
        None => Ok(()),
    }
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
        all_differ(self.questions.iter().map(|question| &question.title)).map_err(|error| error.about("questions"))?;
        self.stored_introduction()?;
        let check = |question: &NewQuestion| question.as_sent().map(drop).map_err(|error| error.about(&question.title));
        self.questions.iter().try_for_each(check)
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
        if self.questions.is_empty() {
            return Ok(());
        }
        let request = roll
            .client
            .old_writer()
            .write(ADD_SECTION.at(&[&roll.event, &roll.form]), "adding a section for questions");
        let sent = request.body(json!({"title": SECTION_TITLE, "description": ""})).done().await;
        let section = confirm(sent, async { Ok(Blank::for_others(roll).await?.section_titled(SECTION_TITLE)) }).await?;
        for (earlier, question) in self.questions.iter().enumerate() {
            let target = ADD_FIELD.at(&[&roll.event, &roll.form, &section.to_string()]);
            let request = roll.client.old_writer().write(target, format!("adding the question {:?}", &*question.title));
            let sent = request.body(question.as_sent()?).json::<serde::de::IgnoredAny>().await;
            // The answer to this write is the stored field, so only a lost one needs a look.
            if sent.is_err() {
                let look = async { Ok((Blank::for_others(roll).await?.fields_in(section) > earlier).then_some(())) };
                confirm(sent, look).await?;
            }
        }
        Ok(())
    }
}
