//! Withdrawing an abstract, which drops its judgment and deletes the contribution that it became.

use indico_model::ids::{AbstractId, EventId};
use indico_model::reviewing::AbstractState;
use indico_model::{Changes, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::notifications::{self, Templates};
use super::{Abstract, EXPORT_SOME, FIND_CONTRIBUTIONS, MadeContribution, RESET, Verdict, reset};
use crate::http::{Client, Right, Route, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, changed_since};

pub const WITHDRAW: Route = Route::new(Verb::Post, "event/{event}/abstracts/{abstract}/withdraw").also(&[
    EXPORT_SOME,
    FIND_CONTRIBUTIONS,
    notifications::READ_RULES,
    notifications::TEXT,
    notifications::READ_LOG,
]);

pub struct Withdrawal {
    event: EventId,
    id: AbstractId,
    /// It goes too.
    pub contribution: Option<MadeContribution>,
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
            tokio::try_join!(Abstract::read(client, event, id), MadeContribution::list(client, event), recipients)?;
        if shown.withdrawal_prompt.is_none() {
            return Err(Right::WithdrawAbstract.refusal("The token's user may not withdraw this abstract."));
        }
        let listed = made.into_iter().flatten().find(|made| made.abstract_id == id);
        let contribution = listed.or_else(|| MadeContribution::on_page(&shown));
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
