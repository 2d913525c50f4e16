//! Withdrawing an abstract, which drops its judgment and deletes the contribution that it became.

use indico_model::ids::{AbstractId, ContributionId, EventId};
use indico_model::reviewing::AbstractState;
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::accepted::made_from_abstracts;
use super::notifications::{self, Templates};
use super::{Abstract, EXPORT_SOME, FIND_CONTRIBUTIONS, RESET, Verdict, reset};
use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, changed_since};

pub const WITHDRAW: Route = Route::new(Verb::Post, "event/{event}/abstracts/{abstract}/withdraw").also(&[
    EXPORT_SOME,
    FIND_CONTRIBUTIONS,
    notifications::READ_RECIPIENTS,
    notifications::READ_LOG,
]);

pub struct Withdrawal {
    event: EventId,
    id: AbstractId,
    /// The title of the contribution that goes, and its id if the caller can learn that.
    pub contribution: Option<(String, Option<ContributionId>)>,
    /// Whom Indico mails. `None` for a submitter, who cannot see the event's rules.
    pub recipients: Option<Vec<String>>,
    /// Counted only if there are recipients.
    mails_before: Option<usize>,
    /// Whether a reset by the caller brings back all that there was.
    pub is_reversible: bool,
}

impl Withdrawal {
    pub async fn prepare(client: &Client, event: EventId, now: &Verdict) -> Result<Self> {
        let id = now.heading.id;
        let recipients = async {
            let Some(stored) = &now.exported else { return Ok(None) };
            Templates::read(client, event).await?.recipients_of_withdrawal(client, event, stored).await.map(Some)
        };
        let (shown, made, recipients) =
            tokio::try_join!(Abstract::read(client, event, id), made_from_abstracts(client, event), recipients)?;
        let prompt = shown.withdrawal_prompt.as_deref().ok_or_else(|| {
            Error::forbidden("Only a manager can withdraw an abstract, and its submitter until it is judged.")
        })?;
        // A contribution outlasts the reset of its acceptance, and the page then has no link to it.
        let contribution = match made.into_iter().find(|made| made.abstract_id == Some(id)) {
            Some(made) => Some((made.title, Some(made.id))),
            None => (shown.contribution.is_some() || warns_of_contribution(prompt))
                .then(|| (now.heading.title.clone(), shown.contribution)),
        };
        let mails_before = match recipients.as_ref().is_some_and(|recipients| !recipients.is_empty()) {
            true => Some(notifications::sent(client, event, id).await?.len()),
            false => None,
        };
        let is_reversible = now.exported.is_some() && now.state == AbstractState::Submitted && contribution.is_none();
        Ok(Self { event, id, contribution, recipients, mails_before, is_reversible })
    }

    /// Gives the `recipients`, as far as Indico's log shows a mail.
    pub async fn send(self, writer: &Writer) -> Result<Option<Vec<String>>> {
        let Self { event, id, .. } = self;
        let recording = self.is_reversible.then(|| writer.recording(&AbstractWithdrawn { event, id }));
        let request = recording.as_deref().unwrap_or(writer);
        let sent = request.write(WITHDRAW.at(&[&event, &id]), format!("withdrawing abstract {id}")).done().await;
        let is_withdrawn = |now: &Verdict| now.state == AbstractState::Withdrawn;
        confirm(sent, async { Ok(Some(Verdict::read(writer, event, id).await?).filter(is_withdrawn)) }).await?;
        match self.mails_before {
            Some(before) if notifications::sent(writer, event, id).await?.len() == before => Ok(Some(Vec::new())),
            _ => Ok(self.recipients),
        }
    }
}

/// In any language, that warning is on the line right below the question, and any other comes after a blank one.
fn warns_of_contribution(prompt: &str) -> bool {
    prompt.trim().lines().nth(1).is_some_and(|line| !line.trim().is_empty())
}

#[derive(Serialize, Deserialize)]
pub struct AbstractWithdrawn {
    event: EventId,
    id: AbstractId,
}

impl Record for AbstractWithdrawn {
    const KIND: &'static str = "abstract_withdrawn";
    const ROUTES: Route = RESET;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let Self { event, id } = self;
        let now = Verdict::read(&undoing.client, event, id).await?;
        match now.state {
            AbstractState::Submitted => Ok(Reversal::default()),
            AbstractState::Withdrawn => {
                let back = Changes::between(&json!({"state": now.state}), &json!({"state": AbstractState::Submitted}));
                Ok(Reversal::new(vec![(now.name(), back)], async move |writer| reset(&writer, event, &[id]).await))
            }
            state => Err(changed_since(now.name(), "state", state)),
        }
    }
}
