//! Creating a survey with its questions.

use indico_model::ids::{EventId, SurveyId};
use indico_model::questions::{NewQuestion, Question};
use indico_model::{Changes, Error, Result, Title};
use serde_json::{Value, json};

use super::list::{MANAGED, has_title, managed};
use super::removal::{SurveyCreated, settings_of};
use super::{feature, questionnaire};
use crate::events::features::{DisabledFeature, Feature};
use crate::form::Form;
use crate::http::{Client, Route, Writer, confirm};
use crate::markdown;

const FORM: Route =
    Route::form("event/{event}/manage/surveys/create", &["title", "introduction", "anonymous", "private"]);
pub const CREATE: Route = Route::group(&[FORM, questionnaire::IMPORT, MANAGED, feature::ENABLE]);

pub struct SurveyValues {
    pub title: Title,
    /// Markdown.
    pub introduction: String,
    pub anonymous: bool,
    pub private: bool,
}

/// A survey that is checked but not yet created.
pub struct NewSurvey {
    event: EventId,
    settings: SurveyValues,
    stored_introduction: String,
    questions: Vec<Question>,
    questionnaire: Value,
    pub disabled_feature: Option<DisabledFeature>,
    /// `None` while the feature is off.
    form: Option<Form>,
}

impl SurveyValues {
    pub async fn prepare_new(self, client: &Client, event: EventId, questions: &[NewQuestion]) -> Result<NewSurvey> {
        let questions = NewQuestion::check_all(questions)?;
        let mut new = NewSurvey {
            event,
            questionnaire: questionnaire::file_of(&questions)?,
            questions,
            stored_introduction: markdown::to_store("introduction", &self.introduction)?,
            settings: self,
            disabled_feature: Feature::Surveys.if_disabled(client, event).await?,
            form: None,
        };
        if new.disabled_feature.is_none() {
            new.form = Some(new.fill_form(client).await?);
        }
        Ok(new)
    }
}

impl NewSurvey {
    pub fn changes(&self) -> Changes {
        let SurveyValues { title, introduction, anonymous, private } = &self.settings;
        let mut changes = Changes::creating(json!({
            "title": title,
            "introduction": introduction,
            "questions": self.questions,
            "anonymous": anonymous,
            "private": private,
        }));
        changes.merge(self.disabled_feature.map(DisabledFeature::changes).unwrap_or_default());
        changes
    }

    pub async fn create(mut self, writer: &Writer) -> Result<SurveyId> {
        if let Some(disabled) = self.disabled_feature {
            feature::enable(writer, disabled, self.event, None).await?;
        }
        let mut form = match self.form.take() {
            Some(form) => form,
            None => self.fill_form(writer).await?,
        };
        let mut record = SurveyCreated {
            event: self.event,
            survey: None,
            title: self.settings.title.to_string(),
            settings: settings_of(&form),
            questionnaire: self.questionnaire.clone(),
        };
        let recording = writer.recording(&record);
        let sent =
            form.submit_for_redirect(&recording, format!("creating the survey {:?}", &*self.settings.title)).await;
        // Its title is taken now, so a survey left without questions could not be made again.
        let writer = &recording.uncancellable();
        let survey = confirm(sent, self.find_by_title(writer)).await?;
        record.survey = Some(survey);
        recording.amend(&record);
        let imported = questionnaire::import(writer, self.event, survey, self.questionnaire).await;
        record.questionnaire =
            imported.map_err(|error| error.and(format_args!("The survey exists (survey_id {survey}).")))?;
        recording.amend(&record);
        Ok(survey)
    }

    async fn fill_form(&self, client: &Client) -> Result<Form> {
        let (mut form, twin) =
            tokio::try_join!(Form::load(client, FORM.at(&[&self.event])), self.find_by_title(client))?;
        if let Some(twin) = twin {
            return Err(Error::conflict(format!("A survey with this title exists already, as survey_id {twin}.")));
        }
        form.set("title", &self.settings.title)?;
        form.set("introduction", &self.stored_introduction)?;
        form.tick("anonymous", self.settings.anonymous)?;
        form.tick("private", self.settings.private)?;
        Ok(form)
    }

    async fn find_by_title(&self, client: &Client) -> Result<Option<SurveyId>> {
        let surveys = managed(client, self.event).await?;
        Ok(surveys.iter().find(|it| has_title(it, &self.settings.title)).and_then(|found| found.survey_id))
    }
}
