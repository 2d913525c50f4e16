//! Taking back the judgment of a paper.

use indico_model::ids::{ContributionId, EventId, UserId};
use indico_model::reviewing::{PaperAction, PaperState};
use indico_model::text::Format;
use indico_model::{Changes, Result};
use serde::{Deserialize, Serialize};

use super::judge::{JUDGE, send};
use super::{Paper, READ};
use crate::http::{Route, Verb, confirm};
use crate::undo::{Record, Reversal, Undoing, changed_since};

const RESET: Route = Route::new(Verb::Delete, READ.path);

#[derive(Serialize, Deserialize)]
pub struct PaperJudged {
    pub(super) event: EventId,
    pub(super) contribution: ContributionId,
    /// Its number.
    pub(super) revision: u32,
    pub(super) state: PaperState,
    pub(super) comment: String,
    /// Known once the judgment has been read back.
    pub(super) judge: Option<UserId>,
    /// The comment of the request for corrections that the judgment replaced, if there was one.
    pub(super) replaced_request: Option<String>,
}

/// The note of an undo that is about to reset a judgment, and then to ask for corrections again.
#[derive(Serialize, Deserialize)]
pub struct PaperResetBegun {}

impl Record for PaperResetBegun {
    const KIND: &'static str = "paper_reset_begun";
    const ROUTES: Route = Route::group(&[]);

    async fn reverse(self, _: &Undoing) -> Result<Reversal> {
        Ok(Reversal::default())
    }
}

impl Record for PaperJudged {
    const KIND: &'static str = "paper_judged";
    const ROUTES: Route = Route::group(&[RESET, JUDGE]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let Self { event, contribution, replaced_request: request, .. } = self;
        let now = Paper::read(&undoing.client, event, contribution).await?.into_latest()?;
        let thing = format!("paper {contribution}");
        let state = if request.is_some() { PaperState::ToBeCorrected } else { PaperState::Submitted };
        let is_half_undone = now.state == PaperState::Submitted && !undoing.records::<PaperResetBegun>()?.is_empty();
        let (is_judged, undoing) = (!is_half_undone, undoing.clone());
        if now.number != self.revision {
            return Err(changed_since(thing, "revision", now.number));
        } else if now.state == state {
            return Ok(Reversal::default());
        } else if is_judged && now.state != self.state {
            return Err(changed_since(thing, "state", now.state));
        } else if is_judged && now.stored_judgment_comment != self.comment {
            return Err(changed_since(thing, "comment", now.judgment_comment));
        } else if is_judged && self.judge.is_some_and(|judge| now.judge_id != Some(judge)) {
            return Err(changed_since(thing, "judge", now.judge));
        }
        undoing.client.warn("Indico mails the author that the judgment is reset, however the event is set up.");
        let mut changes = Changes::default();
        changes.note("state", now.state, state);
        changes.note("comment", now.judgment_comment, Format::Markdown.read(request.as_deref().unwrap_or_default()));
        Ok(Reversal::new(vec![(thing, changes)], async move |writer| {
            writer.require_uncancelled()?;
            let writer = writer.uncancellable();
            if is_judged {
                request.iter().for_each(|_| undoing.note(&PaperResetBegun {}));
                let reset = writer.write(RESET.at(&[&event, &contribution]), format!("resetting paper {contribution}"));
                let is_reset = |paper: Paper| (paper.state == PaperState::Submitted).then_some(());
                confirm(reset.done().await, async { Paper::read(&writer, event, contribution).await.map(is_reset) })
                    .await?;
            }
            match request {
                Some(comment) => {
                    send(&writer, event, contribution, PaperAction::ToBeCorrected, &comment).await.map(drop)
                }
                None => Ok(()),
            }
        }))
    }
}
