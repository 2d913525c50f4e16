//! Resetting judgments, which mails nobody and leaves the contributions that they made.

use indico_model::ids::{AbstractId, EventId};
use indico_model::reviewing::AbstractState;
use indico_model::text::Format;
use indico_model::time::Timestamp;
use indico_model::{Error, Result, if_allowed};

use super::{Abstract, EXPORT_SOME, ExportedAbstract, Heading, READ, export_some, missing, notifications};
use crate::http::{Client, Right, Route, Verb, Writer, confirm};

pub const RESET: Route = Route::new(Verb::Post, "event/{event}/abstracts/{abstract}/reset").also(&[
    EXPORT_SOME,
    READ,
    notifications::READ_LOG,
]);

/// How an abstract stands.
pub struct Verdict {
    pub heading: Heading,
    pub state: AbstractState,
    pub judged: Option<Timestamp>,
    pub comment: String,
    /// For those who manage abstracts.
    pub exported: Option<ExportedAbstract>,
}

impl Verdict {
    pub async fn read(client: &Client, event: EventId, id: AbstractId) -> Result<Self> {
        verdicts(client, event, &[id]).await?.pop().ok_or_else(|| missing(event, id))
    }

    pub fn name(&self) -> String {
        format!("abstract {} {:?}", self.heading.id, self.heading.title)
    }

    pub async fn require_resettable(&self, client: &Client, event: EventId) -> Result<()> {
        let refusal = || {
            Right::JudgeAbstract.refusal("Only a manager can reset this; a convener who may judge, only a judgment.")
        };
        match self.state {
            AbstractState::Invited => Err(Error::conflict("Its author was invited, and has not submitted it yet.")),
            _ if self.exported.is_some() => Ok(()),
            AbstractState::Withdrawn => Err(refusal()),
            // Its log of mails takes the same right.
            _ => if_allowed(notifications::sent(client, event, self.heading.id).await)?.map(drop).ok_or_else(refusal),
        }
    }
}

/// For judges. A manager gets none for an abstract that has been deleted.
pub async fn verdicts(client: &Client, event: EventId, ids: &[AbstractId]) -> Result<Vec<Verdict>> {
    let of_export = |it: ExportedAbstract| {
        let (heading, comment) = (it.heading.clone(), Format::Markdown.read(&it.judgment_comment));
        Verdict { heading, state: it.state, judged: it.judged, comment, exported: Some(it) }
    };
    let of_page = |Abstract { heading, state, judged, judgment_comment: comment, .. }| Verdict {
        heading,
        state,
        judged,
        comment,
        exported: None,
    };
    Ok(match if_allowed(export_some(client, event, ids).await)? {
        Some(exported) => exported.into_iter().map(of_export).collect(),
        None => Abstract::read_each(client, event, ids).await?.into_iter().map(of_page).collect(),
    })
}

pub async fn reset(writer: &Writer, event: EventId, ids: &[AbstractId]) -> Result<()> {
    for (done, id) in ids.iter().enumerate() {
        writer.progress(done as u64, ids.len() as u64, format!("resetting abstract {id}"));
        let sent =
            writer.write(RESET.at(&[&event, id]), format!("resetting the judgment of abstract {id}")).done().await;
        // One look at the end serves for all that Indico has answered.
        if sent.is_err() {
            confirm(sent, are_reset(writer, event, &[*id])).await?;
        }
    }
    confirm(Ok(()), are_reset(writer, event, ids)).await
}

async fn are_reset(client: &Client, event: EventId, ids: &[AbstractId]) -> Result<Option<()>> {
    Ok(verdicts(client, event, ids).await?.iter().all(|now| now.state == AbstractState::Submitted).then_some(()))
}
