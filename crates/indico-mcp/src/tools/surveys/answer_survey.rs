use indico::surveys::{self, NewSubmission};
use indico_model::questions::Answer;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Answer a survey as yourself, once and for good. Its questions come from get_survey. Indico mails \
                       its managers if they asked for that.";
    let undo = Undo::Never("An answer to a survey is final.");
    let effects = Effects { mails: Mails::Sometimes, repeatable: true, undo, ..Effects::ADDS };
    Tool::write("answer_survey", effects, description, prepare).routes(&[surveys::SUBMIT])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    survey_id: SurveyId,
    answers: Vec<Answer>,
    /// What follows token= in a private survey's link.
    link_token: Option<String>,
}

#[derive(Serialize)]
struct Answered {
    event_id: EventId,
    survey_id: SurveyId,
    title: String,
    submitted: bool,
}

async fn prepare(call: Call, given: Parameters) -> Result<NewSubmission> {
    let Parameters { event_id, survey_id, answers, link_token } = given;
    NewSubmission::prepare(call.client(), event_id, survey_id, link_token.as_deref(), &answers).await
}

impl Change for NewSubmission {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        let result = json!({
            "event_id": self.event,
            "survey_id": self.id,
            "title": self.survey.summary.title,
            "anonymous": self.survey.anonymous,
            "anonymity_notice": self.survey.anonymity_notice,
        });
        Ok(Preview::new(result, self.changes()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let title = self.survey.summary.title.clone();
        let result = Answered { event_id: self.event, survey_id: self.id, title, submitted: true };
        self.submit(writer).await.map(|()| Receipt::new(result))
    }
}
