use indico::abstracts::{self, Abstract};
use indico_model::questions::Question;

use super::About;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Read an abstract, with the reviews and comments that you may see and what a review must answer.";
    let routes = &[abstracts::READ, abstracts::QUESTIONS];
    Tool::read("get_abstract", description, run).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    abstract_id: AbstractId,
}

#[derive(Serialize)]
struct Details {
    #[serde(flatten)]
    shown: Abstract,
    review_track_ids: Vec<TrackId>,
    review_questions: Vec<Question>,
}

async fn run(call: Call, Parameters { event_id, abstract_id }: Parameters) -> Result<About<Details>> {
    let (mut shown, zone) = Abstract::read(call.client(), event_id, abstract_id).await?;
    let review_questions = abstracts::review_questions(call.client(), event_id, &mut shown).await?;
    let details = Details { review_track_ids: shown.review_track_ids(), review_questions, shown };
    Ok(About::new(&call, event_id, abstract_id, (details, zone)))
}
