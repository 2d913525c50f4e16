//! Judging an abstract on its page, which an event may allow its conveners.

use indico_model::ids::{AbstractId, EventId};
use indico_model::{Cause, Error, Result};

use super::choices::{choose_ids, choose_type};
use super::{Abstract, Judgment, READ};
use crate::form::{Fields, Form};
use crate::http::{Right, Route, Verb, Writer, confirm};

pub const JUDGE_ONE: Route = Route::new(Verb::Post, "event/{event}/abstracts/{abstract}/judge").also(&[READ]);

/// The filled form of one abstract.
pub struct SingleJudgment {
    event: EventId,
    id: AbstractId,
    judgment: Judgment,
    form: Form,
}

impl SingleJudgment {
    pub fn new(event: EventId, shown: &Abstract, judgment: &Judgment) -> Result<Self> {
        let id = shown.heading.id;
        let refusal = || Right::JudgeAbstract.refusal(format!("The token's user may not judge abstract {id}."));
        let mut fields = shown.judgment_form.clone().ok_or_else(refusal)?;
        if judgment.accepts() {
            keep_as_submitted(&mut fields, shown, judgment).map_err(|it| it.about(format_args!("Abstract {id}")))?;
        }
        judgment.fill(&mut fields)?;
        let form = Form::with_fields(JUDGE_ONE.at(&[&event, &id]), fields);
        Ok(Self { event, id, judgment: judgment.clone(), form })
    }

    /// Gives the abstract as it is then.
    pub async fn send(self, writer: &Writer) -> Result<Abstract> {
        let Self { event, id, judgment, mut form } = self;
        let sent = form.submit_for_redirect(writer, judgment.describe(&[id])).await;
        let is_judged = |now: &Abstract| now.state == judgment.action.state();
        confirm(sent, async { Ok(Some(Abstract::read(writer, event, id).await?).filter(is_judged)) }).await
    }
}

/// The form comes filled in with what reviewers propose, and without a track if they propose nothing.
fn keep_as_submitted(form: &mut Fields, shown: &Abstract, judgment: &Judgment) -> Result<()> {
    // For a blank type, Indico takes the submitted one.
    let is_untyped = judgment.contribution_type.as_ref().is_some_and(|name| name.trim().is_empty());
    if is_untyped && !shown.contribution_type.is_empty() {
        return Err(Error::forbidden("only a manager can accept it without its type."));
    }
    choose_type(form, "accepted_contrib_type", Some(""))?;
    match shown.reviewed_for_ids.first().filter(|_| judgment.track.is_none()) {
        Some(Some(track)) => choose_ids(form, "accepted_track", "track_id", &[track]),
        Some(None) => {
            Err(Error::invalid_input("its page does not tell the id of its track.").because(Cause::NeedsTrack))
        }
        None => Ok(()),
    }
}
