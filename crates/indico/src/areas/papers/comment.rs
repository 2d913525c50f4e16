//! Commenting on the latest revision of a paper.

use indico_model::ids::{ContributionId, EventId};
use indico_model::reviewing::CommentVisibility::{Contributors, Judges, Reviewers};
use indico_model::text::Format;
use indico_model::{Changes, Error, Result};
use serde_json::json;

use super::{Paper, READ};
use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::reviewing::{CheckedComment, Comment, CommentValues};

pub const COMMENT: Route = Route::new(Verb::Post, "event/{event}/papers/api/{contribution}/comment").also(&[READ]);

pub struct NewComment {
    event: EventId,
    contribution: ContributionId,
    comment: CheckedComment,
    before: Vec<Comment>,
}

impl NewComment {
    pub async fn prepare(
        client: &Client,
        event: EventId,
        contribution: ContributionId,
        values: &CommentValues,
    ) -> Result<Self> {
        let paper = Paper::read_under_review(client, event, contribution).await?;
        if !paper.rights.can_comment {
            return Err(Error::forbidden(
                "Indico takes comments only from a paper's submitters, reviewers and judges.",
            ));
        }
        let is_staff = paper.rights.can_judge || paper.rights.can_review;
        let comment = values.check(if is_staff { &[Judges, Reviewers, Contributors] } else { &[Contributors] })?;
        Ok(Self { event, contribution, comment, before: paper.into_latest()?.comments })
    }

    pub fn changes(&self) -> Changes {
        self.comment.changes()
    }

    pub async fn create(self, writer: &Writer) -> Result<Comment> {
        let Self { event, contribution, comment: CheckedComment { text, visibility }, before } = self;
        let request = writer.write(COMMENT.at(&[&event, &contribution]), format!("commenting on paper {contribution}"));
        let sent = request.body(json!({"comment": text, "visibility": visibility})).done().await;
        let look = async {
            let mut after = Paper::read(writer, event, contribution).await?.into_latest()?.comments;
            let text = Format::Markdown.read(&text);
            after.retain(|comment| comment.text == text);
            Ok(Comment::added(&before, after))
        };
        confirm(sent, look).await
    }
}
