//! Reviewing the latest revision of a paper, and taking back an edit of the review.

use indico_model::ids::{ContributionId, EventId};
use indico_model::questions::Answer;
use indico_model::reviewing::{PaperAction, PaperState, ReviewType};
use indico_model::text::{Format, comma_list};
use indico_model::{Cause, Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::wire::WireReview;
use super::{AssignedReview, Paper, READ};
use crate::http::{Client, Right, Route, Target, Verb, Writer, confirm};
use crate::reviewing::{FIRST_REVIEW_STAYS, Review, ReviewEdits, ReviewValues};
use crate::undo::{Record, Reversal, Undoing};
use crate::{markdown, questions};

const NEW_REVIEW: Route = Route::new(Verb::Post, "event/{event}/papers/api/{contribution}/review/{type}");
const EDIT_REVIEW: Route =
    Route::new(Verb::Post, "event/{event}/papers/api/{contribution}/revision/{revision}/review/{review}/edit");
pub const REVIEW: Route = Route::group(&[NEW_REVIEW, EDIT_REVIEW, READ]);

/// A review as Indico is sent it, without blank values.
type Body = ReviewValues;

/// The caller's review, or what is to change of the one that they wrote.
pub struct ReviewEdit {
    pub action: Option<PaperAction>,
    pub answers: Vec<Answer>,
    pub comment: Option<String>,
    /// Needed if the caller is assigned both.
    pub review_type: Option<ReviewType>,
}

pub struct ReviewUpdate {
    event: EventId,
    contribution: ContributionId,
    target: Target,
    assigned: AssignedReview,
    body: Body,
    /// A new review has none, and neither has an undo.
    record: Option<ReviewEdited>,
    /// The review as it is stored, if it exists.
    pub earlier: Option<Review>,
}

impl ReviewEdit {
    pub async fn prepare(&self, client: &Client, event: EventId, contribution: ContributionId) -> Result<ReviewUpdate> {
        let mut paper = Paper::read_under_review(client, event, contribution).await?;
        let assigned = self.choose(std::mem::take(&mut paper.assigned_reviews))?;
        let (body, stored) = (self.body(&assigned)?, stored_body(&assigned));
        let record = assigned.stored.as_ref().map(|review| {
            let fields =
                ReviewEdits::between(client, [&stored, &body], assigned.questions.iter().filter(|it| it.required));
            ReviewEdited { event, contribution, review: review.id, fields }
        });
        if record.is_none() {
            client.cannot_undo(FIRST_REVIEW_STAYS);
        } else if body != stored {
            client.cannot_undo_part("Any mail that Indico sends the judges about the review cannot be called back.");
        }
        Ok(ReviewUpdate { record, ..ReviewUpdate::new(event, contribution, paper, assigned, body)? })
    }

    fn choose(&self, mut assigned: Vec<AssignedReview>) -> Result<AssignedReview> {
        let types = comma_list(assigned.iter().map(|review| review.review_type), 2);
        assigned.retain(|review| self.review_type.is_none_or(|wanted| wanted == review.review_type));
        match (assigned.pop(), assigned.is_empty()) {
            (Some(only), true) => Ok(only),
            (Some(_), false) => {
                Err(Error::invalid_input("You review both content and layout.").because(Cause::NeedsReviewType))
            }
            (None, _) => Err(Right::ReviewPaper
                .refusal(format!("The token's user has no such review to write for this paper (theirs: {types})."))
                .because(Cause::NotAssignedToPaper)),
        }
    }

    /// Indico clears whatever an edit leaves out, and takes any number for a rating.
    fn body(&self, assigned: &AssignedReview) -> Result<Body> {
        let mut body = stored_body(assigned);
        for (field, value) in questions::check(&assigned.questions, &self.answers, |field| body.contains_key(field))? {
            body.insert(field.to_owned(), value);
        }
        body.extend(self.action.map(|action| ("proposed_action".to_owned(), json!(action))));
        if let Some(comment) = &self.comment {
            let stored = assigned.stored.as_ref().map_or("", |review| &review.comment);
            body.insert("comment".to_owned(), markdown::to_store_over("comment", comment, stored)?.into());
        }
        body.retain(|_, value| is_filled(value));
        if !body.contains_key("proposed_action") {
            return Err(Error::invalid_input("action is required for a new review."));
        }
        Ok(body)
    }
}

impl ReviewUpdate {
    fn new(
        event: EventId,
        contribution: ContributionId,
        paper: Paper,
        assigned: AssignedReview,
        body: Body,
    ) -> Result<Self> {
        let earlier = assigned.stored.as_ref().map(WireReview::to_review);
        let target = match &earlier {
            Some(review) => {
                EDIT_REVIEW.at(&[&event, &contribution, &paper.into_latest()?.id.to_string(), &review.id.to_string()])
            }
            None => NEW_REVIEW.at(&[&event, &contribution, &assigned.review_type.to_string()]),
        };
        Ok(Self { event, contribution, target, assigned, body, record: None, earlier })
    }

    pub fn changes(&self) -> Changes {
        Changes::between(&self.view(&stored_body(&self.assigned)), &self.view(&self.body))
    }

    /// Gives the review as it is then.
    pub async fn save(self, writer: &Writer) -> Result<Review> {
        let Self { event, contribution, target, assigned, body, record, earlier } = self;
        // Indico would mail the judges again.
        if let Some(unchanged) = earlier.filter(|_| body == stored_body(&assigned)) {
            return Ok(unchanged);
        }
        let recording = record.map(|record| writer.recording(&record));
        let writer = recording.as_deref().unwrap_or(writer);
        let sent =
            writer.write(target, format!("reviewing paper {contribution}")).body(body.clone().into()).done().await;
        let look = async {
            let mut all = Paper::read(writer, event, contribution).await?.assigned_reviews.into_iter();
            let ours = all.find(|now| now.review_type == assigned.review_type && stored_body(now) == body);
            Ok(ours.and_then(|ours| ours.stored).map(|review| review.to_review()))
        };
        confirm(sent, look).await
    }

    fn view(&self, body: &Body) -> Value {
        let answers = self.assigned.questions.iter().map(|it| (it.title.clone(), json!(body.get(&it.field))));
        let mut answers = questions::by_title(answers);
        answers.retain(|_, answer| is_filled(answer));
        json!({
            "action": body.get("proposed_action"),
            "answers": Some(answers).filter(|answers| !answers.is_empty()),
            "comment": body.get("comment").and_then(Value::as_str).map(|comment| Format::Markdown.read(comment)),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReviewEdited {
    event: EventId,
    contribution: ContributionId,
    review: u32,
    fields: ReviewEdits,
}

impl Record for ReviewEdited {
    const KIND: &'static str = "paper_review_edited";
    const ROUTES: Route = REVIEW;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, event, contribution) = (&undoing.client, self.event, self.contribution);
        let (mut paper, thing) =
            (Paper::read(client, event, contribution).await?, format!("your review of paper {contribution}"));
        let is_ours = |assigned: &AssignedReview| assigned.stored.as_ref().is_some_and(|it| it.id == self.review);
        let ours = std::mem::take(&mut paper.assigned_reviews).into_iter().find(is_ours);
        let Some(assigned) = ours.filter(|_| paper.state == PaperState::Submitted) else {
            let (state, revision) = (paper.state, paper.revisions.len());
            let refusal = format!("Indico no longer lets you change {thing}, whose revision {revision} is {state}.");
            return Err(Error::conflict(refusal));
        };
        let mut body = stored_body(&assigned);
        let due = self.fields.to_restore(&thing, &body, &assigned.questions)?;
        if due.is_empty() {
            return Ok(Reversal::default());
        }
        body.extend(due.into_iter().map(|(field, before)| (field.to_owned(), before.clone())));
        body.retain(|_, value| is_filled(value));
        client.warn("Indico mails the paper's judges, unless the event is set up not to.");
        let update = ReviewUpdate::new(event, contribution, paper, assigned, body)?;
        Ok(Reversal::new(vec![(thing, update.changes())], async move |writer| update.save(&writer).await.map(drop)))
    }
}

/// Empty if the caller has not written the review.
fn stored_body(assigned: &AssignedReview) -> Body {
    let Some(review) = &assigned.stored else { return Body::new() };
    let ratings = review.ratings.iter().map(|rating| (rating.question.field(), rating.value.clone()));
    let asked = ratings.filter(|(field, _)| assigned.questions.iter().any(|question| question.field == *field));
    let own = [("proposed_action", &review.proposed_action.name), ("comment", &review.comment)];
    let own = own.map(|(key, text)| (key.to_owned(), text.as_str().into()));
    asked.chain(own).filter(|(_, value)| is_filled(value)).collect()
}

fn is_filled(value: &Value) -> bool {
    !value.is_null() && value != ""
}
