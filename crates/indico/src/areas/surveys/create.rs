//! Creating a survey with its questions.

use indico_model::ids::{EventId, SurveyId};
use indico_model::questions::NewQuestion;
use indico_model::{Error, Result, Title};
use schemars::JsonSchema;
use serde::Deserialize;

use super::questionnaire::{self, IMPORT};
use super::{ENABLE, Listed, MANAGED, enable, managed};
use crate::form::Form;
use crate::http::{Client, Route, confirm};
use crate::markdown;

const FORM: Route =
    Route::form("event/{event}/manage/surveys/create", &["title", "introduction", "anonymous", "private"]);
pub const CREATE: Route = Route::group(&[FORM, IMPORT, MANAGED, ENABLE]);

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct NewSurvey {
    title: Title,
    #[schemars(length(max = 500))]
    questions: Vec<NewQuestion>,
    /// Markdown.
    introduction: Option<String>,
    /// Do not record who gave which answers.
    anonymous: Option<bool>,
    /// Only for those who have its secret link, which is on its management page.
    private: Option<bool>,
}

impl NewSurvey {
    pub async fn create(&self, client: &Client, event: EventId) -> Result<SurveyId> {
        let file = questionnaire::file_of(&self.questions)?;
        let introduction = markdown::to_store("introduction", self.introduction.as_deref().unwrap_or_default())?;
        enable(client, event, None).await?;
        let (mut form, twin) = tokio::try_join!(Form::load(client, FORM.at(&[&event])), self.find(client, event))?;
        if let Some(twin) = twin {
            return Err(Error::conflict(format!("A survey with this title exists already, as survey_id {twin}.")));
        }
        form.set("title", &self.title)?;
        form.set("introduction", &introduction)?;
        form.tick("anonymous", self.anonymous.unwrap_or_default())?;
        form.tick("private", self.private.unwrap_or_default())?;
        let sent = form.old_submit_for_redirect(format!("creating the survey {:?}", &*self.title)).await;
        let survey = confirm(sent, self.find(client, event)).await?;
        // Its title is taken now, so a survey left without questions could not be made again.
        let imported = questionnaire::import(&client.old_uncancellable(), event, survey, file).await;
        imported.map_err(|error| error.and(format_args!("The survey exists (survey_id {survey}).")))?;
        Ok(survey)
    }

    /// Indico allows each title once in an event, in whatever case.
    async fn find(&self, client: &Client, event: EventId) -> Result<Option<SurveyId>> {
        let title = self.title.to_lowercase();
        let is_ours = |listed: &Listed| listed.title.to_lowercase().split_whitespace().eq(title.split_whitespace());
        Ok(managed(client, event).await?.into_iter().find(is_ours).and_then(|listed| listed.survey_id))
    }
}
