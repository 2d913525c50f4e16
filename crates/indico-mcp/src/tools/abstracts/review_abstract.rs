use indico::abstracts::{self, ReviewEdit};
use indico::reviewing::SavedReview;

use super::About;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description =
        "Review an abstract, as a reviewer of its track. Called again, it changes what is given of your review.";
    Tool::old_write("review_abstract", Effects::EDITS, description, run).routes(&[abstracts::REVIEW])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    abstract_id: AbstractId,
    #[serde(flatten)]
    review: ReviewEdit,
}

async fn run(call: Call, Parameters { event_id, abstract_id, review }: Parameters) -> Result<About<SavedReview>> {
    let saved = review.save(call.client(), event_id, abstract_id).await?;
    Ok(About::new(&call, event_id, abstract_id, saved))
}
