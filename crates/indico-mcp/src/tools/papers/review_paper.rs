use indico::papers::{self, ReviewEdit, ReviewUpdate};
use indico_model::questions::Answer;
use indico_model::reviewing::{PaperAction, ReviewType};

use super::result::AboutPaper;
use crate::tools::common::reviews::{WITH_ZONE, review_receipt, time_of_review, with_zone};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Review the latest revision of a paper assigned to you. Called again, it changes what is given \
                       of your review. Indico mails the judges.";
    let effects = Effects {
        mails: Mails::Sometimes,
        undo: Undo::Except("A new review; the first answer to a required question; mail that has gone out"),
        ..Effects::EDITS
    };
    Tool::write("review_paper", effects, description, prepare).routes(&[papers::REVIEW, WITH_ZONE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_papers.
    contribution_id: ContributionId,
    /// What you propose. Required for a new review.
    action: Option<PaperAction>,
    /// Ratings and other answers to the questions in get_paper's your_reviews.
    answers: Option<Vec<Answer>>,
    /// Seen by judges, not by authors.
    comment: Option<String>,
    /// If you are assigned both.
    review_type: Option<ReviewType>,
}

struct Reviewing {
    about: AboutPaper,
    review: ReviewUpdate,
}

async fn prepare(call: Call, given: Parameters) -> Result<Reviewing> {
    let Parameters { event_id, contribution_id, action, answers, comment, review_type } = given;
    let (client, edit) =
        (call.client(), ReviewEdit { action, answers: answers.unwrap_or_default(), comment, review_type });
    let review = edit.prepare(client, event_id, contribution_id);
    let (review, zone) = with_zone(client, event_id, review, |it| time_of_review(it.earlier.as_ref())).await?;
    Ok(Reviewing { about: AboutPaper::new(client, event_id, contribution_id, zone), review })
}

impl Change for Reviewing {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let changes = self.review.changes();
        if !changes.is_empty() {
            client.warn("Indico mails the paper's judges, unless the event is set up not to.");
        }
        Ok(Preview::new(&self.about, changes))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let (earlier, saved) = (self.review.earlier.clone(), self.review.save(writer).await?);
        Ok(review_receipt(earlier, saved, &self.about.timezone, |review| self.about.with(review)))
    }
}
