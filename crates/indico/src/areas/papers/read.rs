//! A paper with its revisions, as far as the caller may see them.

use std::collections::HashMap;

use indico_model::ids::{ContributionId, EventId, PublicId};
use indico_model::questions::{Question, QuestionType};
use indico_model::text::Format;
use indico_model::time::{LocalTime, Timestamp, Zone};
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::State;
use crate::events::{self, Event, clocks};
use crate::http::{Client, Route};
use crate::questions::by_title;
use crate::reviewing::{Comment, Proposed, Review, Visibility};

pub(super) const PAPER: Route = Route::get("event/{event}/papers/api/{contribution}");
pub const READ: Route = Route::group(&[PAPER, events::READ, clocks::ASK]);

#[derive(Debug, Serialize)]
pub struct Paper {
    pub public_id: PublicId,
    pub title: String,
    pub state: State,
    /// The reviews that the caller may write or change now.
    pub your_reviews: Vec<Duty>,
    /// Newest first.
    pub revisions: Vec<Revision>,
    #[serde(skip)]
    pub(super) is_staff: bool,
}

#[derive(Debug, Serialize)]
pub struct Duty {
    pub review_type: String,
    written: bool,
    pub questions: Vec<Question>,
    #[serde(skip)]
    pub(super) review: Option<WireReview>,
}

#[derive(Debug, Serialize)]
pub struct Revision {
    #[serde(skip)]
    pub(super) id: u32,
    #[serde(rename = "revision")]
    pub number: u32,
    submitted: LocalTime,
    submitter: String,
    pub files: Vec<File>,
    pub state: State,
    judge: Option<String>,
    judgment_comment: String,
    pub(super) reviews: Vec<Review>,
    pub(super) comments: Vec<Comment>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct File {
    filename: String,
    #[serde(rename(deserialize = "download_url"))]
    url: String,
}

impl Paper {
    /// The paper and the event's timezone, which its times are in.
    pub async fn with_zone(client: &Client, event: EventId, contribution: ContributionId) -> Result<(Self, Zone)> {
        Self::with_zone_at(client, event, contribution, None).await
    }

    /// The same for a caller that is about to add something, whose time the zone must get right too.
    pub(super) async fn for_writing(
        client: &Client,
        event: EventId,
        contribution: ContributionId,
    ) -> Result<(Self, Zone)> {
        Self::with_zone_at(client, event, contribution, Some(Timestamp::now())).await
    }

    async fn with_zone_at(
        client: &Client,
        event: EventId,
        contribution: ContributionId,
        now: Option<Timestamp>,
    ) -> Result<(Self, Zone)> {
        let (header, wire) = tokio::join!(Event::read(client, event), WirePaper::read(client, event, contribution));
        let (zone, wire) = (header?.zone, wire?);
        let instants: Vec<_> = wire.revisions.iter().flat_map(WireRevision::instants).chain(now).collect();
        let zone = clocks::at_instants(client, &zone, instants).await?;
        Ok((wire.into_paper(client, &zone), zone))
    }

    pub(super) async fn read(
        client: &Client,
        event: EventId,
        contribution: ContributionId,
        zone: &Zone,
    ) -> Result<Self> {
        Ok(WirePaper::read(client, event, contribution).await?.into_paper(client, zone))
    }

    /// The revision that reviews, comments and judgments go to.
    pub(super) fn into_latest(self) -> Result<Revision> {
        self.revisions.into_iter().next().ok_or_else(|| Error::unsupported("Indico shows a paper with no revision."))
    }
}

#[derive(Debug, Deserialize)]
pub(super) struct Named<T> {
    #[serde(alias = "full_name")]
    pub name: T,
}

#[derive(Deserialize)]
struct WirePaper {
    contribution: WireContribution,
    event: WireEvent,
    state: Named<State>,
    revisions: Vec<WireRevision>,
    can_judge: bool,
    can_review: bool,
}

#[derive(Deserialize)]
struct WireContribution {
    friendly_id: PublicId,
    title: String,
}

#[derive(Deserialize)]
struct WireEvent {
    cfp: WireCall,
}

#[derive(Deserialize)]
struct WireCall {
    content_review_questions: Vec<WireQuestion>,
    layout_review_questions: Vec<WireQuestion>,
    rating_range: (i64, i64),
}

#[derive(Debug, Deserialize)]
pub(super) struct WireQuestion {
    id: u32,
    title: String,
    description: String,
    field_type: QuestionType,
    is_required: bool,
}

#[derive(Deserialize)]
struct WireRevision {
    id: u32,
    number: u32,
    submitted_dt: Timestamp,
    submitter: Named<String>,
    files: Vec<File>,
    state: State,
    judge: Option<Named<String>>,
    judgment_comment: String,
    timeline: Vec<Item>,
    /// In the last revision only.
    reviewer_data: Option<ReviewerData>,
}

#[derive(Deserialize)]
struct ReviewerData {
    groups: Vec<Named<String>>,
    reviews: HashMap<String, WireReview>,
}

#[derive(Deserialize)]
#[serde(tag = "timeline_item_type", rename_all = "snake_case")]
enum Item {
    Review(WireReview),
    Comment {
        id: u32,
        user: Named<String>,
        created_dt: Timestamp,
        visibility: Named<Visibility>,
        text: String,
        can_edit: bool,
    },
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize)]
pub(super) struct WireReview {
    pub id: u32,
    user: Named<String>,
    created_dt: Timestamp,
    group: Named<String>,
    pub proposed_action: Named<String>,
    pub ratings: Vec<Rating>,
    /// Unlike `ratings`, it leaves out questions that have been deleted.
    score: Option<String>,
    pub comment: String,
}

#[derive(Debug, Deserialize)]
pub(super) struct Rating {
    pub question: WireQuestion,
    pub value: Value,
}

impl WireQuestion {
    pub fn field(&self) -> String {
        format!("question_{}", self.id)
    }
}

impl WireReview {
    pub fn score(&self) -> Option<f64> {
        self.score.as_deref()?.parse().ok()
    }

    pub fn shown(&self, zone: &Zone) -> Review {
        Review {
            id: self.id,
            reviewer: self.user.name.clone(),
            time: zone.local(self.created_dt),
            reviewed_for: self.group.name.clone(),
            action: self.proposed_action.name.clone(),
            details: Proposed::default(),
            score: self.score(),
            answers: by_title(self.ratings.iter().map(|rating| (rating.question.title.clone(), rating.value.clone()))),
            comment: Format::Markdown.read(&self.comment),
        }
    }
}

impl WireCall {
    fn questions(&self, review_type: &str) -> Vec<Question> {
        let asked =
            if review_type == "layout" { &self.layout_review_questions } else { &self.content_review_questions };
        let question = |(wire, number): (&WireQuestion, usize)| {
            let (min, max) = (wire.field_type == QuestionType::Number).then_some(self.rating_range).unzip();
            let (title, description) = (wire.title.clone(), wire.description.clone());
            let (kind, required, field) = (wire.field_type, wire.is_required, wire.field());
            Question { number, title, description, kind, required, min, max, field, ..Question::default() }
        };
        asked.iter().zip(1..).map(question).collect()
    }
}

impl WirePaper {
    async fn read(client: &Client, event: EventId, contribution: ContributionId) -> Result<Self> {
        client.require_token()?;
        let missing =
            format!("Event {event} has no paper for contribution_id {contribution}. Take it from list_papers.");
        client
            .read(PAPER.at(&[&event, &contribution]))
            .json()
            .await
            .map_err(|error| error.or_missing(Error::not_found(missing)))
    }

    fn into_paper(mut self, client: &Client, zone: &Zone) -> Paper {
        let mut your_reviews = Vec::new();
        let is_decided = matches!(self.state.name, State::Accepted | State::Rejected);
        if let Some(mut data) = self.revisions.iter_mut().find_map(|it| it.reviewer_data.take()).filter(|_| !is_decided)
        {
            data.groups.sort_by(|a, b| a.name.cmp(&b.name));
            for Named { name } in data.groups {
                let review = data.reviews.extract_if(|_, review| review.group.name == name).next().map(|(_, it)| it);
                let questions = self.event.cfp.questions(&name);
                your_reviews.push(Duty { review_type: name, written: review.is_some(), questions, review });
            }
        }
        self.revisions.sort_by_key(|revision| std::cmp::Reverse(revision.number));
        Paper {
            public_id: self.contribution.friendly_id,
            title: self.contribution.title,
            state: self.state.name,
            your_reviews,
            revisions: self.revisions.into_iter().map(|revision| revision.shown(client, zone)).collect(),
            is_staff: self.can_judge || self.can_review,
        }
    }
}

impl WireRevision {
    fn instants(&self) -> impl Iterator<Item = Timestamp> {
        let added = self.timeline.iter().filter_map(|item| match item {
            Item::Review(WireReview { created_dt, .. }) | Item::Comment { created_dt, .. } => Some(*created_dt),
            Item::Other => None,
        });
        added.chain([self.submitted_dt])
    }

    fn shown(mut self, client: &Client, zone: &Zone) -> Revision {
        let (mut reviews, mut comments) = (Vec::new(), Vec::new());
        for item in self.timeline {
            match item {
                Item::Review(review) => reviews.push(review.shown(zone)),
                Item::Comment { id, user, created_dt, visibility, text, can_edit: is_editable } => {
                    let (author, time, visibility) = (user.name, zone.local(created_dt), visibility.name);
                    let text = Format::Markdown.read(&text);
                    comments.push(Comment { id, is_editable, author, time, visibility, text });
                }
                Item::Other => {}
            }
        }
        for file in &mut self.files {
            file.url = client.site().base().join(&file.url).map(String::from).unwrap_or_default();
        }
        Revision {
            id: self.id,
            number: self.number,
            submitted: zone.local(self.submitted_dt),
            submitter: self.submitter.name,
            files: self.files,
            state: self.state,
            judge: self.judge.map(|judge| judge.name),
            judgment_comment: Format::Markdown.read(&self.judgment_comment),
            reviews,
            comments,
        }
    }
}
