//! A paper with its revisions, as far as the caller may see them.

use indico_model::ids::{ContributionId, EventId, PublicId, UserId};
use indico_model::questions::Question;
use indico_model::reviewing::{PaperState, ReviewType};
use indico_model::time::Timestamp;
use indico_model::{Cause, Error, IdKind, Result};
use serde::Deserialize;

use super::wire::{WirePaper, WireReview};
use crate::http::{Client, Route};
use crate::reviewing::{Comment, Review};

pub const READ: Route = Route::get("event/{event}/papers/api/{contribution}");

#[derive(Debug)]
pub struct Paper {
    pub public_id: PublicId,
    pub title: String,
    pub state: PaperState,
    pub assigned_reviews: Vec<AssignedReview>,
    /// Newest first.
    pub revisions: Vec<Revision>,
    pub(super) rights: Rights,
    pub(super) is_event_locked: bool,
}

/// What the caller may do with a paper.
#[derive(Debug, Deserialize)]
pub(super) struct Rights {
    pub can_manage: bool,
    pub can_judge: bool,
    pub can_review: bool,
    pub can_comment: bool,
    #[serde(rename = "can_submit_proceedings")]
    pub can_submit: bool,
    /// Only newer releases can limit the rounds of corrections.
    pub can_ask_corrections: Option<bool>,
}

/// A review that the caller may write or change now.
#[derive(Debug)]
pub struct AssignedReview {
    pub review_type: ReviewType,
    pub questions: Vec<Question>,
    pub(super) stored: Option<WireReview>,
}

#[derive(Debug)]
pub struct Revision {
    pub(super) id: u32,
    pub number: u32,
    pub submitted: Timestamp,
    pub submitter: String,
    pub files: Vec<PaperFile>,
    pub state: PaperState,
    pub judge: Option<String>,
    pub(super) judge_id: Option<UserId>,
    pub judgment_comment: String,
    pub(super) stored_judgment_comment: String,
    pub reviews: Vec<Review>,
    pub comments: Vec<Comment>,
}

#[derive(Debug, Deserialize)]
pub struct PaperFile {
    pub filename: String,
    #[serde(rename = "download_url")]
    pub url: String,
}

impl Paper {
    pub async fn read(client: &Client, event: EventId, contribution: ContributionId) -> Result<Self> {
        client.require_token()?;
        let missing = Error::not_found(format!("Event {event} has no paper for contribution_id {contribution}."));
        match client.read(READ.at(&[&event, &contribution])).json::<WirePaper>().await {
            Ok(wire) => Ok(wire.into_paper(client)),
            Err(error) => Err(error.or_missing(missing.because(Cause::Unknown(IdKind::Paper)))),
        }
    }

    /// Refuses a paper that takes no reviews, comments or judgments now.
    pub(super) async fn read_under_review(
        client: &Client,
        event: EventId,
        contribution: ContributionId,
    ) -> Result<Self> {
        let paper = Self::read(client, event, contribution).await?;
        match paper.state {
            state @ (PaperState::Accepted | PaperState::Rejected) => Err(Error::conflict(format!(
                "The paper is {state} already. A judge can reset that on its page in Indico."
            ))),
            _ if paper.is_event_locked => Err(Error::locked("The event is locked, so its papers cannot be reviewed.")),
            _ => Ok(paper),
        }
    }

    /// The revision that reviews, comments and judgments go to.
    pub(super) fn into_latest(self) -> Result<Revision> {
        self.revisions.into_iter().next().ok_or_else(|| Error::unsupported("Indico shows a paper with no revision."))
    }
}

impl AssignedReview {
    pub fn is_written(&self) -> bool {
        self.stored.is_some()
    }
}
