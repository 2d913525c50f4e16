//! Commenting on the latest revision of a paper, and taking the comment back.

use indico_model::ids::{ContributionId, EventId};
use indico_model::reviewing::CommentVisibility::{Contributors, Judges, Reviewers};
use indico_model::text::Format;
use indico_model::{Changes, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Paper, READ, Revision};
use crate::http::{Client, Right, Route, Verb, Writer, confirm};
use crate::reviewing::{CheckedComment, Comment, CommentValues, OwnComment};
use crate::undo::{Record, Reversal, Undoing};

pub const COMMENT: Route = Route::new(Verb::Post, "event/{event}/papers/api/{contribution}/comment").also(&[READ]);
const DELETE: Route =
    Route::new(Verb::Delete, "event/{event}/papers/api/{contribution}/revision/{revision}/comment/{comment}");

pub struct NewComment {
    event: EventId,
    contribution: ContributionId,
    comment: CheckedComment,
    before: Revision,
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
            return Err(Right::CommentOnPaper.refusal("The token's user may not comment on this paper."));
        }
        let is_staff = paper.rights.can_judge || paper.rights.can_review;
        let comment = values.check(if is_staff { &[Judges, Reviewers, Contributors] } else { &[Contributors] })?;
        client.cannot_undo_part("The mail that Indico sends the comment's readers cannot be called back.");
        Ok(Self { event, contribution, comment, before: paper.into_latest()? })
    }

    pub fn changes(&self) -> Changes {
        self.comment.changes()
    }

    pub async fn create(self, writer: &Writer) -> Result<Comment> {
        let Self { event, contribution, comment, before: Revision { id: revision, comments: before, .. } } = self;
        let mut record = CommentAdded { event, contribution, revision, comment: OwnComment::new(&comment, &before) };
        let (writer, CheckedComment { text, visibility }) = (&writer.recording(&record), comment);
        let request = writer.write(COMMENT.at(&[&event, &contribution]), format!("commenting on paper {contribution}"));
        let sent = request.body(json!({"comment": text, "visibility": visibility})).done().await;
        let look = async {
            let mut after = Paper::read(writer, event, contribution).await?.into_latest()?.comments;
            let text = Format::Markdown.read(&text);
            after.retain(|comment| comment.text == text);
            Ok(Comment::added(&before, after))
        };
        let added = confirm(sent, look).await?;
        record.comment.id = Some(added.id);
        writer.amend(&record);
        Ok(added)
    }
}

#[derive(Serialize, Deserialize)]
pub struct CommentAdded {
    event: EventId,
    contribution: ContributionId,
    /// Its id.
    revision: u32,
    comment: OwnComment,
}

impl CommentAdded {
    async fn comments(&self, client: &Client) -> Result<Vec<Comment>> {
        let revisions = Paper::read(client, self.event, self.contribution).await?.revisions.into_iter();
        Ok(revisions.filter(|revision| revision.id == self.revision).flat_map(|revision| revision.comments).collect())
    }
}

impl Record for CommentAdded {
    const KIND: &'static str = "paper_comment_added";
    const ROUTES: Route = Route::group(&[DELETE, READ]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (comments, thing) =
            (self.comments(&undoing.client).await?, format!("your comment on paper {}", self.contribution));
        let Some((ours, changes)) = self.comment.find(&thing, &comments)? else { return Ok(Reversal::default()) };
        Ok(Reversal::new(vec![(thing.clone(), changes)], async move |writer| {
            let target = DELETE.at(&[&self.event, &self.contribution, &self.revision.to_string(), &ours.to_string()]);
            let sent = writer.write(target, format!("deleting {thing}")).done().await;
            confirm(sent, async { Ok(self.comments(&writer).await?.iter().all(|it| it.id != ours).then_some(())) })
                .await
        }))
    }
}
