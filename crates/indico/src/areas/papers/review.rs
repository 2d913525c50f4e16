//! Reviewing a paper, commenting on it and judging it. All three concern its latest revision.

use indico_model::ids::{ContributionId, EventId};
use indico_model::questions::Answer;
use indico_model::text::{Format, comma_list};
use indico_model::time::Zone;
use indico_model::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::read::{Duty, PAPER};
use super::{Paper, READ, State};
use crate::http::{Client, Route, Verb, confirm};
use crate::reviewing::{Comment, SavedReview, Visibility, name_of};
use crate::{markdown, questions};

const NEW_REVIEW: Route = Route::new(Verb::Post, "event/{event}/papers/api/{contribution}/review/{type}");
const EDIT_REVIEW: Route =
    Route::new(Verb::Post, "event/{event}/papers/api/{contribution}/revision/{revision}/review/{review}/edit");
pub const REVIEW: Route = Route::group(&[NEW_REVIEW, EDIT_REVIEW, READ]);
pub const COMMENT: Route = Route::new(Verb::Post, "event/{event}/papers/api/{contribution}/comment").also(&[READ]);
pub const JUDGE: Route = Route::new(Verb::Post, "event/{event}/papers/api/{contribution}/judge").also(&[PAPER]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Accept,
    Reject,
    ToBeCorrected,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ReviewType {
    Content,
    Layout,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct ReviewEdit {
    /// What you propose. Required for a new review.
    action: Option<Verdict>,
    /// Ratings and other answers to the questions in get_paper's your_reviews.
    answers: Option<Vec<Answer>>,
    /// Seen by judges, not by authors.
    comment: Option<String>,
    /// If you are assigned both.
    review_type: Option<ReviewType>,
}

fn require_undecided(paper: &Paper) -> Result<()> {
    match paper.state {
        State::Accepted | State::Rejected => Err(Error::conflict(format!(
            "The paper is {} already. A judge can reset that on its page in Indico.",
            name_of(paper.state)
        ))),
        _ => Ok(()),
    }
}

impl ReviewEdit {
    /// Writes the caller's review, or changes what is given of the one they wrote.
    pub async fn save(
        &self,
        client: &Client,
        event: EventId,
        contribution: ContributionId,
    ) -> Result<(SavedReview, Zone)> {
        let (mut paper, zone) = Paper::for_writing(client, event, contribution).await?;
        require_undecided(&paper)?;
        let duty = self.duty(std::mem::take(&mut paper.your_reviews))?;
        let body = self.body(&duty)?;
        let before = duty.review.as_ref().map(|review| review.shown(&zone));
        let target = match &before {
            // Indico would mail the judges again.
            Some(review) if body == sendable(&duty) => {
                return Ok((SavedReview::new(Some(review), review.clone()), zone));
            }
            Some(review) => {
                EDIT_REVIEW.at(&[&event, &contribution, &paper.into_latest()?.id.to_string(), &review.id.to_string()])
            }
            None => NEW_REVIEW.at(&[&event, &contribution, &duty.review_type]),
        };
        let sent = client
            .old_writer()
            .write(target, format!("reviewing paper {contribution}"))
            .body(body.clone().into())
            .done()
            .await;
        let look = async {
            let mut duties = Paper::read(client, event, contribution, &zone).await?.your_reviews.into_iter();
            let ours = duties.find(|now| now.review_type == duty.review_type && sendable(now) == body);
            Ok(ours.and_then(|ours| ours.review).map(|review| review.shown(&zone)))
        };
        Ok((SavedReview::new(before.as_ref(), confirm(sent, look).await?), zone))
    }

    fn duty(&self, mut duties: Vec<Duty>) -> Result<Duty> {
        let assigned = comma_list(duties.iter().map(|duty| &duty.review_type), 2);
        duties.retain(|duty| self.review_type.is_none_or(|wanted| name_of(wanted) == duty.review_type));
        match (duties.pop(), duties.is_empty()) {
            (Some(duty), true) => Ok(duty),
            (Some(_), false) => Err(Error::invalid_input("You review both content and layout. Give review_type.")),
            (None, _) => Err(Error::forbidden(format!(
                "The token's user has no such review to write for this paper (theirs: {assigned}), or its deadline has \
                 passed. A manager can use assign_paper_reviewers."
            ))),
        }
    }

    /// Indico clears whatever an edit leaves out, and takes any number for a rating.
    fn body(&self, duty: &Duty) -> Result<Map<String, Value>> {
        let mut body = sendable(duty);
        let answers = self.answers.as_deref().unwrap_or_default();
        for (field, value) in questions::check(&duty.questions, answers, |field| body.contains_key(field))? {
            body.insert(field.to_owned(), value);
        }
        body.extend(self.action.map(|action| ("proposed_action".to_owned(), json!(action))));
        if let Some(comment) = &self.comment {
            let stored = duty.review.as_ref().map_or("", |review| &review.comment);
            body.insert("comment".to_owned(), markdown::to_store_over("comment", comment, stored)?.into());
        }
        body.retain(|_, value| is_filled(value));
        if !body.contains_key("proposed_action") {
            return Err(Error::invalid_input("action is required for a new review."));
        }
        Ok(body)
    }
}

/// The caller's review as Indico would be sent it; empty if they have written none.
fn sendable(duty: &Duty) -> Map<String, Value> {
    let Some(review) = &duty.review else { return Map::new() };
    let ratings = review.ratings.iter().map(|rating| (rating.question.field(), rating.value.clone()));
    let asked = ratings.filter(|(field, _)| duty.questions.iter().any(|question| question.field == *field));
    let own = [("proposed_action", &review.proposed_action.name), ("comment", &review.comment)];
    let own = own.map(|(key, text)| (key.to_owned(), text.as_str().into()));
    asked.chain(own).filter(|(_, value)| is_filled(value)).collect()
}

fn is_filled(value: &Value) -> bool {
    !value.is_null() && value != ""
}

/// Without `visibility`, the comment is for the narrowest circle that the caller may choose.
pub async fn comment(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    text: &str,
    visibility: Option<Visibility>,
) -> Result<(Comment, Zone)> {
    let text = Comment::checked(text)?;
    let (paper, zone) = Paper::for_writing(client, event, contribution).await?;
    require_undecided(&paper)?;
    let offered: &[_] = match paper.is_staff {
        true => &[Visibility::Judges, Visibility::Reviewers, Visibility::Contributors],
        false => &[Visibility::Contributors],
    };
    let body = json!({"comment": text, "visibility": Visibility::among(offered, visibility)?});
    let before = paper.into_latest()?.comments;
    let action = format!("commenting on paper {contribution}");
    let sent = client.old_writer().write(COMMENT.at(&[&event, &contribution]), action).body(body).done().await;
    let look = async {
        let mut after = Paper::read(client, event, contribution, &zone).await?.into_latest()?.comments;
        let text = Format::Markdown.read(&text);
        after.retain(|comment| comment.text == text);
        Ok(Comment::added(&before, after))
    };
    Ok((confirm(sent, look).await?, zone))
}

/// Gives the paper as it was before, and its new state.
pub async fn judge(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    verdict: Verdict,
    comment: &str,
) -> Result<(Paper, State)> {
    let state = match verdict {
        Verdict::Accept => State::Accepted,
        Verdict::Reject => State::Rejected,
        Verdict::ToBeCorrected => State::ToBeCorrected,
    };
    let comment = markdown::to_store("comment", comment)?;
    let read = || async { Paper::read(client, event, contribution, &Zone::UTC).await };
    let before = read().await?;
    require_undecided(&before)?;
    if before.state == state {
        return Err(Error::conflict("Corrections have been asked for already. Add to that with comment_paper."));
    }
    let request = client
        .old_writer()
        .write(JUDGE.at(&[&event, &contribution]), format!("judging paper {contribution} as {}", name_of(state)));
    let sent = request.body(json!({"action": verdict, "comment": comment})).done().await;
    confirm(sent, async { Ok((read().await?.state == state).then_some((before, state))) }).await
}
