use indico::abstracts::{self, Judgment, Outcome};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Accept or reject abstracts. Accepting creates unscheduled talks and gives their contribution_id. \
                       Indico mails the authors if the event is set up to. Those judged before are skipped.";
    Tool::new("judge_abstracts", Effect::Update, description, run).routes(&[abstracts::JUDGE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[serde(flatten)]
    judgment: Judgment,
}

#[derive(Serialize)]
struct Delivered {
    event_id: EventId,
    #[serde(flatten)]
    outcome: Outcome,
}

async fn run(call: Call, Parameters { event_id, judgment }: Parameters) -> Result<Delivered> {
    Ok(Delivered { event_id, outcome: judgment.deliver(call.client(), event_id).await? })
}
