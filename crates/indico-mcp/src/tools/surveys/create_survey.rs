use indico::surveys::{self, NewSurvey, SurveyStateUpdate, SurveyValues};
use indico_model::Title;
use indico_model::questions::NewQuestion;

use super::survey_row::UNREAD_WHILE_OFF;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Create a survey with its questions. Turns the feature on, and sends no mail.";
    Tool::write("create_survey", Effects { repeatable: true, ..Effects::ADDS }, description, prepare)
        .routes(&[surveys::CREATE, surveys::SET_OPEN])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    title: Title,
    #[schemars(length(max = 500))]
    questions: Vec<NewQuestion>,
    /// Markdown.
    introduction: Option<String>,
    /// Do not record who gave which answers.
    anonymous: Option<bool>,
    /// Only for those who have its secret link, which is on its management page.
    private: Option<bool>,
    /// Open it at once.
    #[serde(default)]
    open: bool,
}

#[derive(Serialize)]
struct Created {
    event_id: EventId,
    survey_id: SurveyId,
    open: bool,
    url: String,
}

struct Creation {
    event_id: EventId,
    survey: NewSurvey,
    open: bool,
}

async fn prepare(call: Call, given: Parameters) -> Result<Creation> {
    let Parameters { event_id, title, questions, open, .. } = given;
    let settings = SurveyValues {
        title,
        introduction: given.introduction.unwrap_or_default(),
        anonymous: given.anonymous.unwrap_or_default(),
        private: given.private.unwrap_or_default(),
    };
    Ok(Creation { event_id, survey: settings.prepare_new(call.client(), event_id, &questions).await?, open })
}

impl Change for Creation {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        client.warn_of(self.survey.disabled_feature.map(|_| UNREAD_WHILE_OFF));
        let mut changed = self.survey.changes();
        changed.note("open", None, Some(self.open));
        Ok(Preview::new(json!({"event_id": self.event_id}), changed))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let Self { event_id, survey, open } = self;
        let survey_id = survey.create(writer).await?;
        if open {
            let opened = SurveyStateUpdate::open_new(writer, event_id, survey_id).await;
            opened.map_err(|error| error.and(format_args!("The survey exists (survey_id {survey_id}).")))?;
        }
        Ok(Receipt::new(Created { event_id, survey_id, open, url: surveys::url(writer, event_id, survey_id) }))
    }
}
