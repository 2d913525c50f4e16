//! An event's abstracts: all about them for managers, and their titles for anyone else.

use std::collections::HashMap;

use indico_model::ids::{AbstractId, EventId, PublicId, UserId};
use indico_model::people::StoredPerson;
use indico_model::reviewing::AbstractState;
use indico_model::time::Timestamp;
use indico_model::{Error, Result, if_allowed};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::http::{Client, Reply, Route, Verb, WebSession, list_filter};
use crate::questions::{by_title, mean};
use crate::tracks::Track;
use crate::wire::WithId;

const EXPORT_PATH: &str = "event/{event}/manage/abstracts/abstracts.json";
pub const EXPORT: Route = Route::get(EXPORT_PATH);
pub const EXPORT_SOME: Route = Route::new(Verb::ReadByPost, EXPORT_PATH);
pub const VISIBLE: Route = Route::new(Verb::ReadByPost, "event/{event}/abstracts/other-list");
pub(super) const FILTER: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/abstracts/list/customize");

/// What names an abstract.
#[derive(Debug, Clone, Deserialize)]
pub struct Heading {
    pub id: AbstractId,
    #[serde(rename = "friendly_id")]
    pub public_id: PublicId,
    pub title: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct ExportedAbstract {
    #[serde(flatten)]
    pub heading: Heading,
    /// Markdown.
    pub content: String,
    pub state: AbstractState,
    pub persons: Vec<StoredPerson>,
    pub reviews: Vec<ExportedReview>,
    score: Option<f64>,
    pub(super) accepted_track: Option<Track>,
    pub(super) reviewed_for_tracks: Vec<Track>,
    pub(super) submitted_for_tracks: Vec<Track>,
    pub(super) submitted_contrib_type: Option<ContributionType>,
    accepted_contrib_type: Option<ContributionType>,
    pub(super) submitter: StoredPerson,
    #[serde(rename = "judgment_dt")]
    pub judged: Option<Timestamp>,
    pub(super) judgment_comment: String,
    pub files: Vec<AbstractFile>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct ExportedReview {
    pub(super) user: WithId<UserId>,
    /// `None` once the track is deleted.
    pub(super) track: Option<Track>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct AbstractFile {
    pub filename: String,
}

#[derive(Debug, Clone, Deserialize)]
pub(super) struct ContributionType {
    pub id: u32,
    name: String,
}

impl ExportedAbstract {
    pub fn score(&self) -> Option<f64> {
        mean(self.score)
    }

    /// The name of the type that it was submitted as; empty if it has none.
    pub fn submitted_type(&self) -> &str {
        self.submitted_contrib_type.as_ref().map_or("", |submitted| &submitted.name)
    }

    /// The name of the type that it was accepted as, or else submitted as.
    pub fn contribution_type(&self) -> &str {
        match self.state {
            AbstractState::Accepted => self.accepted_contrib_type.as_ref().map_or("", |accepted| &accepted.name),
            _ => self.submitted_type(),
        }
    }

    /// The track that it was accepted into, or else those that review it.
    pub fn tracks(&self) -> Vec<&Track> {
        let mut tracks: Vec<_> = match &self.accepted_track {
            Some(track) => vec![track],
            None => self.reviewed_for_tracks.iter().collect(),
        };
        tracks.sort_by_key(|track| track.id);
        tracks
    }
}

#[derive(Deserialize)]
struct Export<T> {
    abstracts: Vec<T>,
}

/// For those who manage abstracts.
pub async fn export(client: &Client, event: EventId) -> Result<Vec<ExportedAbstract>> {
    export_as(client, event, None).await
}

/// Unknown ids are left out.
pub async fn export_some(client: &Client, event: EventId, ids: &[AbstractId]) -> Result<Vec<ExportedAbstract>> {
    export_as(client, event, Some(ids)).await
}

/// The parts that `T` has, of all abstracts or `only` of some.
pub(super) async fn export_as<T: DeserializeOwned>(
    client: &Client,
    event: EventId,
    only: Option<&[AbstractId]>,
) -> Result<Vec<T>> {
    let request = match only {
        Some(ids) => client.read(EXPORT_SOME.at(&[&event])).field_for_each("abstract_id", ids),
        None => client.read(EXPORT.at(&[&event])),
    };
    Ok(request.json::<Export<T>>().await?.abstracts)
}

/// By the id of each review, its answers by question.
type AnswersByReview = HashMap<u32, Map<String, Value>>;

/// One abstract with its reviews' answers, which its page has only in that page's language.
pub(super) async fn export_one(
    client: &Client,
    event: EventId,
    id: AbstractId,
) -> Result<Option<(ExportedAbstract, AnswersByReview)>> {
    let read = |reply: &Reply| {
        Ok((reply.json::<Export<ExportedAbstract>>()?.abstracts.pop(), reply.json::<Ratings>()?.answers()))
    };
    let (exported, answers) = client.read(EXPORT_SOME.at(&[&event])).field("abstract_id", id).parse(read).await?;
    Ok(exported.map(|exported| (exported, answers)))
}

#[derive(Deserialize)]
struct Ratings {
    abstracts: Vec<RatedAbstract>,
    questions: Vec<ReviewQuestion>,
}

#[derive(Deserialize)]
struct ReviewQuestion {
    id: u32,
    title: String,
}

#[derive(Deserialize)]
struct RatedAbstract {
    reviews: Vec<RatedReview>,
}

#[derive(Deserialize)]
struct RatedReview {
    id: u32,
    ratings: Vec<Rating>,
}

#[derive(Deserialize)]
pub(super) struct Rating {
    pub question: u32,
    pub value: Value,
}

impl Ratings {
    fn answers(&self) -> AnswersByReview {
        let of_review = |review: &RatedReview| {
            by_title(self.questions.iter().filter_map(|question| {
                let answer = match &review.ratings.iter().find(|rating| rating.question == question.id)?.value {
                    Value::Bool(yes) => if *yes { "Yes" } else { "No" }.into(),
                    Value::String(text) => text.replace("\r\n", "\n").into(),
                    other => other.clone(),
                };
                Some((question.title.clone(), answer))
            }))
        };
        self.abstracts.iter().flat_map(|it| &it.reviews).map(|review| (review.id, of_review(review))).collect()
    }
}

/// Those that the caller wrote, reviews or manages, except merged ones and duplicates.
pub async fn visible(client: &Client, event: EventId) -> Result<Vec<Heading>> {
    client.read(VISIBLE.at(&[&event])).json().await
}

/// The abstract with the number that people see. Only managers find a merged one or a duplicate.
pub async fn numbered(client: &Client, event: EventId, number: PublicId) -> Result<AbstractId> {
    client.require_token()?;
    let visible = visible(client, event).await;
    if let Some(found) = visible.iter().flatten().find(|heading| heading.public_id == number) {
        return Ok(found.id);
    }
    let Some(all) = if_allowed(export(client, event).await)? else {
        return visible
            .and(Err(Error::not_found(format!("You see no abstract with public_id {number} in event {event}."))));
    };
    let found = all.into_iter().map(|it| it.heading).find(|heading| heading.public_id == number);
    found
        .map(|it| it.id)
        .ok_or_else(|| Error::not_found(format!("Event {event} has no abstract with public_id {number}.")))
}

/// A web session in which a manager's write does not answer with the list of all abstracts.
pub(super) async fn without_list(client: &Client, event: EventId) -> Result<Option<WebSession>> {
    list_filter::matching_nothing(client, FILTER.at(&[&event]), "accepted_track").await
}
