//! Reviews of abstracts and papers, and comments on them.

use indico::Route;
use indico::events::{self, Event, clocks};
use indico::reviewing::{Comment, ProposalDetails, Review};
use indico_model::reviewing::CommentVisibility;
use indico_model::time::{LocalTime, Timestamp, Zone};
use serde_json::{Map, Value};

use crate::tools::prelude::*;

pub const WITH_ZONE: Route = Route::group(&[events::READ, clocks::ASK]);

/// Reads the event's timezone alongside `read`, and sees that it is right for the `instants` that the result shows.
pub async fn with_zone<T>(
    client: &Client,
    event: EventId,
    read: impl Future<Output = Result<T>>,
    instants: fn(&T) -> Vec<Timestamp>,
) -> Result<(T, Zone)> {
    let (header, found) = tokio::join!(Event::read(client, event), read);
    let (zone, found) = (header?.zone, found?);
    let zone = clocks::at_instants(client, &zone, instants(&found)).await?;
    Ok((found, zone))
}

/// The instants of something that is about to be written.
pub fn just_now<T>(_: &T) -> Vec<Timestamp> {
    vec![Timestamp::now()]
}

/// A review keeps the time at which it was first written.
pub fn time_of_review(earlier: Option<&Review>) -> Vec<Timestamp> {
    vec![earlier.map_or_else(Timestamp::now, |review| review.created)]
}

pub fn times_of(reviews: &[Review], comments: &[Comment]) -> Vec<Timestamp> {
    reviews.iter().map(|review| review.created).chain(comments.iter().map(|comment| comment.created)).collect()
}

#[derive(Serialize)]
pub struct ReviewResult {
    reviewer: String,
    time: LocalTime,
    reviewed_for: String,
    action: String,
    proposed_type: String,
    proposed_tracks: Vec<String>,
    other_abstract_id: Option<AbstractId>,
    score: Option<f64>,
    answers: Map<String, Value>,
    comment: String,
}

impl ReviewResult {
    pub fn new(review: Review, zone: &Zone) -> Self {
        let Review { reviewer, created, reviewed_for, action, details, score, answers, comment, .. } = review;
        let ProposalDetails { contribution_type, tracks, other_abstract } = details;
        Self {
            reviewer,
            time: zone.local(created),
            reviewed_for,
            action,
            proposed_type: contribution_type,
            proposed_tracks: tracks,
            other_abstract_id: other_abstract,
            score,
            answers,
            comment,
        }
    }
}

/// The receipt of a `saved` review, inside the `result` of its toolset. It has `changed` if there was an `earlier` one.
pub fn review_receipt<R: Serialize>(
    earlier: Option<Review>,
    saved: Review,
    zone: &Zone,
    result: impl FnOnce(ReviewResult) -> R,
) -> Receipt {
    let saved = ReviewResult::new(saved, zone);
    match earlier.map(|earlier| Changes::between(&json!(ReviewResult::new(earlier, zone)), &json!(saved))) {
        Some(changed) => Receipt::changed(result(saved), changed),
        None => Receipt::new(result(saved)),
    }
}

#[derive(Serialize)]
pub struct CommentResult {
    author: String,
    time: LocalTime,
    visibility: CommentVisibility,
    text: String,
}

impl CommentResult {
    pub fn new(Comment { author, created, visibility, text, .. }: Comment, zone: &Zone) -> Self {
        Self { author, time: zone.local(created), visibility, text }
    }
}

/// Highest score first, and those without one last.
pub fn rank<T>(items: &mut [T], score: impl Fn(&T) -> Option<f64>) {
    let score = |item: &T| score(item).unwrap_or(f64::NEG_INFINITY);
    items.sort_by(|a, b| score(b).total_cmp(&score(a)));
}
