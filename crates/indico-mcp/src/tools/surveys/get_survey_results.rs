use indico::events::{self, Event};
use indico::surveys::{self, Results};
use indico_model::time::Zone;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "A survey's results, for managers: tallies of all answers, then each submission with its answers \
                       by question number.";
    let tool = Tool::read("get_survey_results", description, run);
    tool.lists(&["submissions"]).default_limit(50).routes(&[events::READ, surveys::RESULTS])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    survey_id: SurveyId,
}

#[derive(Serialize)]
struct Shown {
    event_id: EventId,
    timezone: Zone,
    #[serde(flatten)]
    results: Results,
}

async fn run(call: Call, Parameters { event_id, survey_id }: Parameters) -> Result<Shown> {
    let (event, results) =
        tokio::try_join!(Event::read(call.client(), event_id), Results::read(call.client(), event_id, survey_id))?;
    Ok(Shown { event_id, timezone: event.zone, results })
}
