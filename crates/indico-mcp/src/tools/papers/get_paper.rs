use indico::papers::{self, AssignedReview, Paper, Revision};
use indico_model::questions::Question;
use indico_model::reviewing::{PaperState, ReviewType};
use indico_model::time::Timestamp;

use super::result::{AboutPaper, RevisionResult};
use crate::tools::common::reviews::{WITH_ZONE, times_of, with_zone};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Read a paper's revisions, with the reviews and comments that you may see and what your review \
                       must answer. Give a file's url to read_material for its text.";
    Tool::read("get_paper", description, run).routes(&[papers::READ, WITH_ZONE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_papers.
    contribution_id: ContributionId,
}

#[derive(Serialize)]
struct Details {
    public_id: PublicId,
    title: String,
    state: PaperState,
    your_reviews: Vec<YourReview>,
    revisions: Vec<RevisionResult>,
}

#[derive(Serialize)]
struct YourReview {
    review_type: ReviewType,
    written: bool,
    questions: Vec<Question>,
}

async fn run(call: Call, Parameters { event_id, contribution_id }: Parameters) -> Result<AboutPaper<Details>> {
    let client = call.client();
    let (paper, zone) =
        with_zone(client, event_id, Paper::read(client, event_id, contribution_id), times_shown).await?;
    let details = Details {
        public_id: paper.public_id,
        title: paper.title,
        state: paper.state,
        your_reviews: paper.assigned_reviews.into_iter().map(your_review).collect(),
        revisions: paper.revisions.into_iter().map(|revision| RevisionResult::new(revision, &zone)).collect(),
    };
    Ok(AboutPaper::new(client, event_id, contribution_id, zone).with(details))
}

fn your_review(assigned: AssignedReview) -> YourReview {
    YourReview { review_type: assigned.review_type, written: assigned.is_written(), questions: assigned.questions }
}

fn times_shown(paper: &Paper) -> Vec<Timestamp> {
    let of_revision = |it: &Revision| times_of(&it.reviews, &it.comments).into_iter().chain([it.submitted]);
    paper.revisions.iter().flat_map(of_revision).collect()
}
