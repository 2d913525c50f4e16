use indico::abstracts::{self, ReviewEdit, ReviewUpdate};
use indico_model::questions::Answer;
use indico_model::reviewing::AbstractProposal;

use super::result::AboutAbstract;
use crate::tools::common::reviews::{WITH_ZONE, review_receipt, time_of_review, with_zone};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description =
        "Review an abstract, as a reviewer of its track. Called again, it changes what is given of your review.";
    let effects =
        Effects { undo: Undo::Except("A new review; a first answer, unless it is an optional text"), ..Effects::EDITS };
    Tool::write("review_abstract", effects, description, prepare).routes(&[abstracts::REVIEW, WITH_ZONE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    abstract_id: AbstractId,
    /// What you propose. Required for a new review.
    action: Option<AbstractProposal>,
    /// Ratings and other answers to get_abstract's review_questions.
    answers: Option<Vec<Answer>>,
    /// Seen by conveners and judges, not by authors.
    comment: Option<String>,
    /// If get_abstract gives several review_track_ids.
    track_id: Option<TrackId>,
    /// For change_tracks.
    proposed_track_ids: Option<Vec<TrackId>>,
    /// For merge and mark_as_duplicate.
    other_abstract_id: Option<AbstractId>,
}

struct Reviewing {
    about: AboutAbstract,
    review: ReviewUpdate,
}

async fn prepare(call: Call, given: Parameters) -> Result<Reviewing> {
    let (client, event_id, abstract_id) = (call.client(), given.event_id, given.abstract_id);
    let edit = ReviewEdit {
        action: given.action,
        answers: given.answers.unwrap_or_default(),
        comment: given.comment,
        track: given.track_id,
        proposed_tracks: given.proposed_track_ids.unwrap_or_default(),
        other_abstract: given.other_abstract_id,
    };
    let review = edit.prepare(client, event_id, abstract_id);
    let (review, zone) = with_zone(client, event_id, review, |it| time_of_review(it.earlier.as_ref())).await?;
    Ok(Reviewing { about: AboutAbstract::new(client, event_id, abstract_id, zone), review })
}

impl Change for Reviewing {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(&self.about, self.review.changes()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let (earlier, saved) = (self.review.earlier.clone(), self.review.save(writer).await?);
        Ok(review_receipt(earlier, saved, &self.about.timezone, |review| self.about.with(review)))
    }
}
