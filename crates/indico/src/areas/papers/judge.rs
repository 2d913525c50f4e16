//! Judging the latest revision of a paper.

use indico_model::ids::{ContributionId, EventId};
use indico_model::reviewing::{PaperAction, PaperState};
use indico_model::text::Format;
use indico_model::{Cause, Changes, Error, Result};
use serde_json::json;

use super::{Paper, PaperJudged, READ, Revision};
use crate::http::{Client, Right, Route, Verb, Writer, confirm};
use crate::markdown;

pub const JUDGE: Route = Route::new(Verb::Post, "event/{event}/papers/api/{contribution}/judge").also(&[READ]);

pub struct NewJudgment {
    event: EventId,
    contribution: ContributionId,
    action: PaperAction,
    /// As it is sent.
    comment: String,
    before: Revision,
    pub title: String,
}

impl NewJudgment {
    pub async fn prepare(
        client: &Client,
        event: EventId,
        contribution: ContributionId,
        action: PaperAction,
        comment: &str,
    ) -> Result<Self> {
        let comment = markdown::to_store("comment", comment)?;
        let paper = Paper::read_under_review(client, event, contribution).await?;
        if paper.state == action.state() {
            return Err(Error::conflict("Corrections have been asked for already.").because(Cause::AwaitsCorrections));
        }
        if !paper.rights.can_judge {
            return Err(Right::JudgePaper.refusal("Indico denies this paper's judgment to the token's user."));
        }
        if action == PaperAction::ToBeCorrected && paper.rights.can_ask_corrections == Some(false) {
            return Err(Error::rejected("The paper has had as many revisions as this event allows."));
        }
        client.cannot_undo_part("Any mail that Indico sends the author about the judgment cannot be called back.");
        if paper.state == PaperState::ToBeCorrected {
            client.cannot_undo_part(
                "The earlier request for corrections can come back only under your name and a new date.",
            );
        }
        Ok(Self { event, contribution, action, comment, title: paper.title.clone(), before: paper.into_latest()? })
    }

    pub fn changes(&self) -> Changes {
        let mut changes = Changes::default();
        changes.note("state", self.before.state, self.action.state());
        changes.note("comment", &self.before.judgment_comment, &Format::Markdown.read(&self.comment));
        changes
    }

    pub async fn create(self, writer: &Writer) -> Result<Changes> {
        let Self { event, contribution, action, before, comment, .. } = &self;
        let record = PaperJudged {
            event: *event,
            contribution: *contribution,
            revision: before.number,
            state: action.state(),
            comment: comment.clone(),
            judge: None,
            replaced_request: (before.state == PaperState::ToBeCorrected)
                .then(|| before.stored_judgment_comment.clone()),
        };
        let writer = writer.recording(&record);
        let judged = send(&writer, *event, *contribution, *action, comment).await?;
        writer.amend(&PaperJudged { judge: judged.judge_id, comment: judged.stored_judgment_comment, ..record });
        Ok(self.changes())
    }
}

/// Gives the revision as it is then.
pub(super) async fn send(
    writer: &Writer,
    event: EventId,
    contribution: ContributionId,
    action: PaperAction,
    comment: &str,
) -> Result<Revision> {
    let state = action.state();
    let request = writer.write(JUDGE.at(&[&event, &contribution]), format!("judging paper {contribution} as {state}"));
    let sent = request.body(json!({"action": action, "comment": comment})).done().await;
    let look = async {
        let latest = Paper::read(writer, event, contribution).await?.into_latest()?;
        Ok(Some(latest).filter(|latest| latest.state == state))
    };
    confirm(sent, look).await
}
