use indico::abstracts::{self, Abstract};
use indico_model::people::StoredPerson;
use indico_model::questions::Question;
use indico_model::reviewing::AbstractState;
use indico_model::time::{LocalTime, Timestamp};
use serde_json::{Map, Value};

use super::result::AboutAbstract;
use crate::tools::common::reviews::{CommentResult, ReviewResult, WITH_ZONE, times_of, with_zone};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Read an abstract, with the reviews and comments that you may see and what a review must answer.";
    let routes =
        &[abstracts::READ_WITH_EXPORT, abstracts::REVIEW_QUESTIONS, abstracts::VISIBLE, abstracts::EXPORT, WITH_ZONE];
    Tool::read("get_abstract", description, run).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    abstract_id: Option<AbstractId>,
    /// Or the number that people see.
    public_id: Option<PublicId>,
}

#[derive(Serialize)]
struct Details {
    public_id: PublicId,
    title: String,
    state: AbstractState,
    contribution_id: Option<ContributionId>,
    other_abstract_id: Option<AbstractId>,
    score: Option<f64>,
    description: String,
    persons: Vec<StoredPerson>,
    submitter: String,
    submitted: Option<LocalTime>,
    submitted_for: Vec<String>,
    reviewed_for: Vec<String>,
    accepted_for: Option<String>,
    r#type: String,
    submission_comment: String,
    answers: Map<String, Value>,
    files: Vec<String>,
    judgment_comment: String,
    reviews: Vec<ReviewResult>,
    comments: Vec<CommentResult>,
    review_track_ids: Vec<TrackId>,
    review_questions: Vec<Question>,
}

async fn run(
    call: Call,
    Parameters { event_id, abstract_id, public_id }: Parameters,
) -> Result<AboutAbstract<Details>> {
    let client = call.client();
    let abstract_id = match (abstract_id, public_id) {
        (Some(id), None) => id,
        (None, Some(number)) => abstracts::numbered(client, event_id, number).await?,
        _ => return Err(Error::invalid_input("Give either abstract_id or public_id.")),
    };
    let read = Abstract::read_with_export(client, event_id, abstract_id);
    let (mut found, zone) = with_zone(client, event_id, read, times_shown).await?;
    let details = Details {
        review_questions: abstracts::review_questions(client, event_id, &mut found).await?,
        review_track_ids: found.review_track_ids(),
        public_id: found.heading.public_id,
        title: found.heading.title,
        state: found.state,
        contribution_id: found.contribution,
        other_abstract_id: found.other_abstract,
        score: found.score,
        description: found.description,
        persons: found.persons,
        submitter: found.submitter,
        submitted: found.submitted.map(|time| zone.local(time)),
        submitted_for: found.submitted_for,
        reviewed_for: found.reviewed_for,
        accepted_for: found.accepted_for,
        r#type: found.contribution_type,
        submission_comment: found.submission_comment,
        answers: found.answers,
        files: found.files,
        judgment_comment: found.judgment_comment,
        reviews: found.reviews.into_iter().map(|review| ReviewResult::new(review, &zone)).collect(),
        comments: found.comments.into_iter().map(|comment| CommentResult::new(comment, &zone)).collect(),
    };
    Ok(AboutAbstract::new(client, event_id, abstract_id, zone).with(details))
}

fn times_shown(found: &Abstract) -> Vec<Timestamp> {
    found.submitted.into_iter().chain(times_of(&found.reviews, &found.comments)).collect()
}
