use indico::surveys;

use super::survey_row::SurveyRow;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "List an event's surveys with their survey_id: all of them for managers, else the open ones.";
    Tool::read("list_surveys", description, run).lists(&["surveys"]).routes(&[surveys::LIST])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
}

#[derive(Serialize)]
struct Surveys {
    event_id: EventId,
    surveys: Vec<SurveyRow>,
}

async fn run(call: Call, Parameters { event_id }: Parameters) -> Result<Surveys> {
    Ok(Surveys {
        event_id,
        surveys: surveys::list(call.client(), event_id).await?.into_iter().map(Into::into).collect(),
    })
}
