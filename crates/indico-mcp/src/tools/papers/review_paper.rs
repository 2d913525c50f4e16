use indico::papers::{self, ReviewEdit};
use indico::reviewing::SavedReview;

use super::About;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Review the latest revision of a paper assigned to you. Called again, it changes what is given \
                       of your review. Indico mails the judges.";
    Tool::old_write("review_paper", Effects::EDITS, description, run).routes(&[papers::REVIEW])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_papers.
    contribution_id: ContributionId,
    #[serde(flatten)]
    review: ReviewEdit,
}

async fn run(call: Call, Parameters { event_id, contribution_id, review }: Parameters) -> Result<About<SavedReview>> {
    let saved = review.save(call.client(), event_id, contribution_id).await?;
    Ok(About::new(&call, event_id, contribution_id, saved))
}
