use indico::surveys::{self, Listed};
use indico_model::Changes;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Open, reopen or close a survey now. If its notifications are on, Indico mails each opening.";
    Tool::old_write("set_survey_open", Effects::EDITS, description, run).routes(&[surveys::SET_OPEN])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    survey_id: SurveyId,
    open: bool,
}

#[derive(Serialize)]
struct Set {
    event_id: EventId,
    #[serde(flatten)]
    survey: Listed,
    url: String,
    changed: Changes,
}

async fn run(call: Call, Parameters { event_id, survey_id, open }: Parameters) -> Result<Set> {
    let (switched, mut changed) =
        (surveys::set_open(call.client(), event_id, survey_id, open).await?, Changes::default());
    changed.note("state", switched.before, switched.after.state);
    if switched.notifies {
        call.warn("The survey's notifications are on, so Indico has mailed its recipients that it is open.");
    }
    Ok(Set { event_id, survey: switched.after, url: surveys::url(call.client(), event_id, survey_id), changed })
}
