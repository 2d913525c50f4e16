//! What every result about one paper has, and its revisions.

use indico::papers::{self, PaperFile, Revision};
use indico_model::reviewing::PaperState;
use indico_model::time::{LocalTime, Zone};

use crate::tools::common::reviews::{CommentResult, ReviewResult};
use crate::tools::prelude::*;

#[derive(Serialize)]
pub(super) struct AboutPaper<T = ()> {
    event_id: EventId,
    contribution_id: ContributionId,
    pub timezone: Zone,
    url: String,
    #[serde(flatten)]
    details: T,
}

impl AboutPaper {
    pub fn new(client: &Client, event_id: EventId, contribution_id: ContributionId, timezone: Zone) -> Self {
        Self { event_id, contribution_id, timezone, url: papers::url(client, event_id, contribution_id), details: () }
    }

    pub fn with<T>(&self, details: T) -> AboutPaper<T> {
        let Self { event_id, contribution_id, .. } = *self;
        AboutPaper { event_id, contribution_id, timezone: self.timezone.clone(), url: self.url.clone(), details }
    }
}

#[derive(Serialize)]
pub(super) struct RevisionResult {
    revision: u32,
    submitted: LocalTime,
    submitter: String,
    files: Vec<FileResult>,
    state: PaperState,
    judge: Option<String>,
    judgment_comment: String,
    reviews: Vec<ReviewResult>,
    comments: Vec<CommentResult>,
}

#[derive(Serialize)]
struct FileResult {
    filename: String,
    url: String,
}

impl RevisionResult {
    pub fn new(revision: Revision, zone: &Zone) -> Self {
        Self {
            revision: revision.number,
            submitted: zone.local(revision.submitted),
            submitter: revision.submitter,
            files: revision.files.into_iter().map(|PaperFile { filename, url }| FileResult { filename, url }).collect(),
            state: revision.state,
            judge: revision.judge,
            judgment_comment: revision.judgment_comment,
            reviews: revision.reviews.into_iter().map(|review| ReviewResult::new(review, zone)).collect(),
            comments: revision.comments.into_iter().map(|comment| CommentResult::new(comment, zone)).collect(),
        }
    }
}
