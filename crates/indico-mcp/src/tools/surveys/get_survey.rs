use indico::surveys::{self, Survey};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Read a survey's questions and their choices.";
    Tool::read("get_survey", description, run).routes(&[surveys::READ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    survey_id: SurveyId,
    /// What follows token= in a private survey's link.
    link_token: Option<String>,
}

#[derive(Serialize)]
struct Shown {
    event_id: EventId,
    url: String,
    #[serde(flatten)]
    survey: Survey,
}

async fn run(call: Call, Parameters { event_id, survey_id, link_token }: Parameters) -> Result<Shown> {
    let survey = Survey::read(call.client(), event_id, survey_id, link_token.as_deref()).await?;
    Ok(Shown { event_id, url: surveys::url(call.client(), event_id, survey_id), survey })
}
