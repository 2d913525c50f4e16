use indico::surveys::{self, NewSurvey};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Create a survey with its questions. Turns the feature on, and sends no mail.";
    Tool::old_write("create_survey", Effects::ADDS, description, run).routes(&[surveys::CREATE, surveys::SET_OPEN])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[serde(flatten)]
    new: NewSurvey,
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

async fn run(call: Call, Parameters { event_id, new, open }: Parameters) -> Result<Created> {
    let survey_id = new.create(call.client(), event_id).await?;
    if open {
        let opened = surveys::set_open(call.client(), event_id, survey_id, true).await;
        opened.map_err(|error| error.and(format_args!("The survey exists (survey_id {survey_id}).")))?;
    }
    Ok(Created { event_id, survey_id, open, url: surveys::url(call.client(), event_id, survey_id) })
}
