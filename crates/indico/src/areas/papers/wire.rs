//! A paper as Indico's JSON has it.

use std::collections::HashMap;

use indico_model::ids::{PublicId, UserId};
use indico_model::questions::{Question, QuestionType};
use indico_model::reviewing::{CommentVisibility, PaperState, ReviewType};
use indico_model::text::Format;
use indico_model::time::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::read::{AssignedReview, Paper, PaperFile, Revision, Rights};
use crate::http::Client;
use crate::questions::by_title;
use crate::reviewing::{Comment, ProposalDetails, Review};

#[derive(Debug, Deserialize)]
pub(super) struct Named<T> {
    #[serde(alias = "full_name")]
    pub name: T,
}

#[derive(Deserialize)]
pub(super) struct WirePaper {
    contribution: WireContribution,
    event: WireEvent,
    state: Named<PaperState>,
    revisions: Vec<WireRevision>,
    #[serde(flatten)]
    rights: Rights,
}

#[derive(Deserialize)]
struct WireContribution {
    friendly_id: PublicId,
    title: String,
}

#[derive(Deserialize)]
struct WireEvent {
    is_locked: bool,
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
    pub id: u32,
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
    files: Vec<PaperFile>,
    state: PaperState,
    judge: Option<Judge>,
    judgment_comment: String,
    timeline: Vec<TimelineItem>,
    /// In the last revision only.
    reviewer_data: Option<ReviewerData>,
}

#[derive(Deserialize)]
struct Judge {
    id: UserId,
    full_name: String,
}

#[derive(Deserialize)]
struct ReviewerData {
    groups: Vec<Named<ReviewType>>,
    reviews: HashMap<String, WireReview>,
}

#[derive(Deserialize)]
#[serde(tag = "timeline_item_type", rename_all = "snake_case")]
enum TimelineItem {
    Review(WireReview),
    Comment {
        id: u32,
        user: Named<String>,
        created_dt: Timestamp,
        visibility: Named<CommentVisibility>,
        text: String,
        can_edit: bool,
        modified_dt: Option<Timestamp>,
    },
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize)]
pub(super) struct WireReview {
    pub id: u32,
    user: Named<String>,
    created_dt: Timestamp,
    group: Named<ReviewType>,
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

    pub fn to_review(&self) -> Review {
        Review {
            id: self.id,
            reviewer: self.user.name.clone(),
            created: self.created_dt,
            reviewed_for: self.group.name.to_string(),
            action: self.proposed_action.name.clone(),
            details: ProposalDetails::default(),
            score: self.score(),
            answers: by_title(self.ratings.iter().map(|rating| (rating.question.title.clone(), rating.value.clone()))),
            comment: Format::Markdown.read(&self.comment),
        }
    }
}

impl WireCall {
    fn questions(&self, review_type: ReviewType) -> Vec<Question> {
        let asked = match review_type {
            ReviewType::Content => &self.content_review_questions,
            ReviewType::Layout => &self.layout_review_questions,
        };
        let question = |(wire, number): (&WireQuestion, usize)| {
            let (min, max) = (wire.field_type == QuestionType::Number).then_some(self.rating_range).unzip();
            let (title, description) = (wire.title.clone(), wire.description.clone());
            let (kind, required, field) = (wire.field_type, wire.is_required, wire.field());
            Question { number, title, description, kind, required, min, max, field, ..Question::default() }
        };
        asked.iter().zip(1..).map(question).collect()
    }

    fn assigned_reviews(&self, ReviewerData { groups, mut reviews }: ReviewerData) -> Vec<AssignedReview> {
        let is_assigned = |review_type: &ReviewType| groups.iter().any(|group| group.name == *review_type);
        let assigned = [ReviewType::Content, ReviewType::Layout].into_iter().filter(is_assigned).map(|review_type| {
            let stored = reviews.extract_if(|_, review| review.group.name == review_type).next().map(|(_, it)| it);
            AssignedReview { review_type, questions: self.questions(review_type), stored }
        });
        assigned.collect()
    }
}

impl WirePaper {
    pub fn into_paper(mut self, client: &Client) -> Paper {
        let is_decided = matches!(self.state.name, PaperState::Accepted | PaperState::Rejected);
        let as_reviewer = self.revisions.iter_mut().find_map(|it| it.reviewer_data.take()).filter(|_| !is_decided);
        self.revisions.sort_by_key(|revision| std::cmp::Reverse(revision.number));
        Paper {
            public_id: self.contribution.friendly_id,
            title: self.contribution.title,
            state: self.state.name,
            assigned_reviews: as_reviewer.map(|data| self.event.cfp.assigned_reviews(data)).unwrap_or_default(),
            revisions: self.revisions.into_iter().map(|revision| revision.into_revision(client)).collect(),
            rights: self.rights,
            is_event_locked: self.event.is_locked,
        }
    }
}

impl WireRevision {
    fn into_revision(mut self, client: &Client) -> Revision {
        let (mut reviews, mut comments) = (Vec::new(), Vec::new());
        for item in self.timeline {
            match item {
                TimelineItem::Review(review) => reviews.push(review.to_review()),
                TimelineItem::Comment {
                    id,
                    user,
                    created_dt: created,
                    visibility,
                    text,
                    can_edit: is_editable,
                    modified_dt,
                } => {
                    let (author, visibility, text) = (user.name, visibility.name, Format::Markdown.read(&text));
                    comments.push(Comment {
                        id,
                        is_editable,
                        is_edited: modified_dt.is_some(),
                        author,
                        created,
                        visibility,
                        text,
                    });
                }
                TimelineItem::Other => {}
            }
        }
        for file in &mut self.files {
            file.url = client.site().base().join(&file.url).map(String::from).unwrap_or_default();
        }
        Revision {
            id: self.id,
            number: self.number,
            submitted: self.submitted_dt,
            submitter: self.submitter.name,
            files: self.files,
            state: self.state,
            judge_id: self.judge.as_ref().map(|judge| judge.id),
            judge: self.judge.map(|judge| judge.full_name),
            judgment_comment: Format::Markdown.read(&self.judgment_comment),
            stored_judgment_comment: self.judgment_comment,
            reviews,
            comments,
        }
    }
}
