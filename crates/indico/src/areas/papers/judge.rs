//! Judging the latest revision of a paper.

use indico_model::ids::{ContributionId, EventId};
use indico_model::reviewing::PaperAction;
use indico_model::text::Format;
use indico_model::{Cause, Changes, Error, Result};
use serde_json::json;

use super::{Paper, READ, Revision};
use crate::http::{Client, Route, Verb, Writer, confirm};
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
            return Err(Error::forbidden(
                "Indico denies this: only a paper's judges and the event's managers may judge it, until the deadline.",
            ));
        }
        if action == PaperAction::ToBeCorrected && paper.rights.can_ask_corrections == Some(false) {
            return Err(Error::rejected("The paper has had as many revisions as this event allows."));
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
        let (event, contribution, action, state) = (self.event, self.contribution, self.action, self.action.state());
        let request =
            writer.write(JUDGE.at(&[&event, &contribution]), format!("judging paper {contribution} as {state}"));
        let sent = request.body(json!({"action": action, "comment": self.comment})).done().await;
        let look =
            async { Ok((Paper::read(writer, event, contribution).await?.state == state).then(|| self.changes())) };
        confirm(sent, look).await
    }
}
