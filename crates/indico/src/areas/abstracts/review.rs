//! Reviewing an abstract and commenting on it.

use indico_model::ids::{AbstractId, EventId, TrackId};
use indico_model::questions::{Answer, Question};
use indico_model::text::comma_list;
use indico_model::time::{Timestamp, Zone};
use indico_model::{Error, Result};
use schemars::JsonSchema;
use scraper::Html;
use serde::{Deserialize, Serialize};

use super::page::WITH_ZONE;
use super::timeline::ReviewSlot;
use super::{Abstract, State, choose_ids};
use crate::form::{Fields, Form};
use crate::http::{Client, Route, Verb, confirm};
use crate::markdown;
use crate::questions::{self, by_title, in_english};
use crate::reviewing::{Comment, Review, SavedReview, Visibility, name_of};

// The names of their fields depend on the track.
const NEW_REVIEW: Route = Route::form("event/{event}/abstracts/{abstract}/review/track/{track}", &[]);
const EDIT_REVIEW: Route = Route::form("event/{event}/abstracts/{abstract}/reviews/{review}/edit", &[]);
pub const QUESTIONS: Route = Route::group(&[NEW_REVIEW, EDIT_REVIEW]);
pub const REVIEW: Route = Route::group(&[QUESTIONS, WITH_ZONE]);
pub const COMMENT: Route = Route::new(Verb::Post, "event/{event}/abstracts/{abstract}/comment").also(&[WITH_ZONE]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Proposal {
    Accept,
    Reject,
    ChangeTracks,
    MarkAsDuplicate,
    Merge,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct ReviewEdit {
    /// What you propose. Required for a new review.
    action: Option<Proposal>,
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

async fn load(client: &Client, event: EventId, id: AbstractId, slot: ReviewSlot) -> Result<(Form, Vec<Question>)> {
    let target = match slot.review {
        Some(review) => EDIT_REVIEW.at(&[&event, &id, &review.to_string()]),
        None => NEW_REVIEW.at(&[&event, &id, &slot.track]),
    };
    let markup = client.read(target.clone()).page().await?;
    let mut form = Form::with_fields(client, target, Fields::read(&markup));
    form.use_prefix(&format!("track-{}-", slot.track));
    let questions = questions::in_form(&Html::parse_document(&markup), &form, "question_");
    Ok((form, questions))
}

/// What the caller would be asked in a review; nothing if they cannot write one. The form also tells what the
/// answers in `shown` mean.
pub async fn review_questions(client: &Client, event: EventId, shown: &mut Abstract) -> Result<Vec<Question>> {
    let Some(slot) = shown.review_slots.first() else { return Ok(Vec::new()) };
    let (form, questions) = load(client, event, shown.abstract_id, *slot).await?;
    shown.reviews.iter_mut().for_each(|review| untranslate(review, &form, &questions));
    Ok(questions)
}

fn untranslate(review: &mut Review, form: &Fields, questions: &[Question]) {
    let titles = by_title(questions.iter().map(|question| (question.title.clone(), ().into())));
    for (title, question) in titles.keys().zip(questions) {
        if let Some(answer) = review.answers.get_mut(title)
            && let Some(english) =
                answer.as_str().and_then(|shown| in_english(shown, &questions::yes_and_no(form, question)))
        {
            *answer = english.into();
        }
    }
}

impl ReviewEdit {
    /// Writes the caller's review, or changes what is given of the one they wrote.
    pub async fn save(&self, client: &Client, event: EventId, id: AbstractId) -> Result<(SavedReview, Zone)> {
        let (before, zone) = Abstract::with_zone(client, event, id, Some(Timestamp::now())).await?;
        let slot = self.slot(&before)?;
        let other = Abstract::require_readable(client, event, self.other_abstract_id);
        let ((mut form, questions), ()) = tokio::try_join!(load(client, event, id, slot), other)?;
        self.fill(&mut form, slot)?;
        questions::fill(&mut form, &questions, self.answers.as_deref().unwrap_or_default())?;
        let action = format!("reviewing abstract {id}");
        let sent = match slot.review {
            Some(_) => Ok(form.old_save(action).await?),
            None => form.old_submit_for_redirect(action).await.map(drop),
        };
        let look = async {
            let after = Abstract::page(client, event, id, &zone).await?;
            let ours = after.review_slots.iter().find(|now| now.track == slot.track).and_then(|now| now.review);
            Ok(after.reviews.into_iter().find(|review| Some(review.id) == ours))
        };
        let mut saved = confirm(sent, look).await?;
        let mut earlier = before.reviews.into_iter().find(|review| Some(review.id) == slot.review);
        earlier.iter_mut().chain([&mut saved]).for_each(|review| untranslate(review, &form, &questions));
        Ok((SavedReview::new(earlier.as_ref(), saved), zone))
    }

    fn slot(&self, shown: &Abstract) -> Result<ReviewSlot> {
        let fitting = shown.review_slots.iter().filter(|slot| self.track_id.is_none_or(|track| track == slot.track));
        match fitting.collect::<Vec<_>>().as_slice() {
            [slot] => Ok(**slot),
            _ if shown.state != State::Submitted => Err(no_longer_open(shown)),
            _ if shown.review_slots.is_empty() => Err(Error::forbidden(
                "The token's user reviews none of this abstract's tracks, or the event is locked. Even a manager must \
                 be made a reviewer, with set_call_for_abstracts.",
            )),
            _ => Err(Error::invalid_input(format!(
                "track_id must be one of the tracks in which you review this abstract: {}.",
                comma_list(shown.review_track_ids(), 40)
            ))),
        }
    }

    fn fill(&self, form: &mut Fields, slot: ReviewSlot) -> Result<()> {
        match self.action {
            Some(Proposal::ChangeTracks) if !form.has("proposed_tracks") => {
                return Err(Error::invalid_input("action: the event has no other track to propose."));
            }
            Some(action) => form.set("proposed_action", &name_of(action))?,
            None if slot.review.is_none() => return Err(Error::invalid_input("action is required for a new review.")),
            None => {}
        }
        if let Some(comment) = &self.comment {
            form.set("comment", &markdown::to_store_over("comment", comment, form.text("comment"))?)?;
        }
        let action = form.text("proposed_action").to_owned();
        let is_about_another = [Proposal::Merge, Proposal::MarkAsDuplicate].map(name_of).contains(&action);
        let other = self.other_abstract_id.map(|other| other.to_string());
        form.set_given("proposed_related_abstract", other.as_deref())?;
        let tracks = self.proposed_track_ids.as_deref().unwrap_or_default();
        choose_ids(form, "proposed_tracks", "proposed_track_ids", tracks)?;
        for (parameter, field, is_given, is_needed) in [
            ("other_abstract_id", "proposed_related_abstract", other.is_some(), is_about_another),
            ("proposed_track_ids", "proposed_tracks", !tracks.is_empty(), action == name_of(Proposal::ChangeTracks)),
        ] {
            if (is_given && !is_needed) || (is_needed && form.text(field).is_empty()) {
                let verb = if is_needed { "needs" } else { "takes no" };
                return Err(Error::invalid_input(format!("The action {action} {verb} {parameter}.")));
            }
        }
        Ok(())
    }
}

fn no_longer_open(shown: &Abstract) -> Error {
    Error::conflict(format!("The abstract is {}, so reviewing it is over.", name_of(shown.state)))
}

/// Without `visibility`, the comment is for the narrowest circle that the caller may choose.
pub async fn comment(
    client: &Client,
    event: EventId,
    id: AbstractId,
    text: &str,
    visibility: Option<Visibility>,
) -> Result<(Comment, Zone)> {
    let text = Comment::checked(text)?;
    let (before, zone) = Abstract::with_zone(client, event, id, Some(Timestamp::now())).await?;
    let Some(fields) = before.comment_form.clone() else {
        return Err(match before.state {
            State::Submitted => Error::forbidden(
                "This event takes no comments from the token's user, or is locked. By default authors cannot comment.",
            ),
            _ => no_longer_open(&before),
        });
    };
    let mut form = Form::with_fields(client, COMMENT.at(&[&event, &id]), fields);
    form.set("text", &text)?;
    // An author has no choice.
    let offered: Vec<_> = match form.field("visibility") {
        Some(field) => {
            field.choices.iter().filter_map(|it| serde_json::from_value(it.value.as_str().into()).ok()).collect()
        }
        None => vec![Visibility::Contributors],
    };
    form.restate("visibility", vec![name_of(Visibility::among(&offered, visibility)?)]);
    let sent = form.old_submit_for_redirect(format!("commenting on abstract {id}")).await;
    let look = async { Ok(Comment::added(&before.comments, Abstract::page(client, event, id, &zone).await?.comments)) };
    Ok((confirm(sent, look).await?, zone))
}
