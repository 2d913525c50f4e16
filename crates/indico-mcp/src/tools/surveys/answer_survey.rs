use indico::surveys;
use indico_model::questions::Answer;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Answer a survey as yourself, once and for good. Its questions come from get_survey. Indico mails \
                       its managers if they asked for that.";
    Tool::old_write("answer_survey", Effects::ADDS, description, run).routes(&[surveys::ANSWER])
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

async fn run(call: Call, Parameters { event_id, survey_id, answers, link_token }: Parameters) -> Result<Answered> {
    let title = surveys::answer(call.client(), event_id, survey_id, link_token.as_deref(), &answers).await?;
    Ok(Answered { event_id, survey_id, title, submitted: true })
}
