//! Taking judgments back, with the contributions that they made.

use std::collections::BTreeMap;

use indico::abstracts::{self, Judgment, Verdict};
use indico::undo::{Record, Reversal, Undoing, as_conflict, changed_since, is_about};
use indico::{Route, contributions};
use indico_model::ids::{AbstractId, EventId, SessionId};
use indico_model::reviewing::AbstractState;
use indico_model::text::Format;
use indico_model::time::Timestamp;
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::made_talks;

#[derive(Serialize, Deserialize)]
pub struct AbstractsJudged {
    event: EventId,
    state: AbstractState,
    comment: String,
    session: Option<SessionId>,
    /// Whether there are talks, and the caller has the rights to check and delete them.
    pub(super) removes_talks: bool,
    /// By our clock.
    sent: Timestamp,
    /// Once it is known, each has the time of its judgment, which Indico never changes, and which so tells it from
    /// any later one.
    pub(super) abstracts: BTreeMap<AbstractId, Option<Timestamp>>,
}

impl AbstractsJudged {
    pub(super) fn new(event: EventId, judgment: &Judgment, ids: impl Iterator<Item = AbstractId>) -> Self {
        let (state, comment) = (judgment.action.state(), judgment.comment.clone().unwrap_or_default());
        let abstracts = ids.map(|id| (id, None)).collect();
        Self {
            event,
            state,
            comment,
            session: judgment.session,
            removes_talks: false,
            sent: Timestamp::now(),
            abstracts,
        }
    }

    fn require_ours(&self, now: &Verdict) -> Result<()> {
        if now.state != self.state {
            return Err(changed_since(now.name(), "state", now.state));
        }
        let is_ours = match self.abstracts.get(&now.heading.id).copied().flatten() {
            Some(judged) => now.judged == Some(judged),
            None => {
                now.judged.is_some_and(|judged| is_about(self.sent, judged))
                    && now.comment.trim() == Format::Markdown.read(&self.comment).trim()
            }
        };
        match is_ours {
            true => Ok(()),
            false => Err(Error::conflict(format!("The {} has been {} anew since.", now.name(), now.state))),
        }
    }
}

impl Record for AbstractsJudged {
    const KIND: &'static str = "abstracts_judged";
    const ROUTES: Route = Route::group(&[abstracts::RESET, made_talks::ROUTES]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, event) = (&undoing.client, self.event);
        let mut judged = abstracts::verdicts(client, event, &Vec::from_iter(self.abstracts.keys().copied())).await?;
        judged.retain(|now| now.state != AbstractState::Submitted);
        if judged.is_empty() {
            return Ok(Reversal::default());
        }
        judged.iter().try_for_each(|now| self.require_ours(now))?;
        let talks = match self.removes_talks {
            true => made_talks::untouched(client, event, &judged, self.session).await,
            false => Ok(Vec::new()),
        };
        let talks = talks.map_err(|error| as_conflict("the new talks", error))?;

        let reset = Changes::between(&json!({"state": self.state}), &json!({"state": AbstractState::Submitted}));
        let removed =
            talks.iter().map(|talk| (made_talks::name(talk), Changes::removing(json!({"title": talk.title}))));
        let changes = judged.iter().map(|now| (now.name(), reset.clone())).chain(removed).collect();
        let (ids, talks) =
            (Vec::from_iter(judged.iter().map(|now| now.heading.id)), Vec::from_iter(talks.iter().map(|talk| talk.id)));
        Ok(Reversal::new(changes, async move |writer| {
            // The talks go first: after its reset, nothing shows that an abstract's talk was ours.
            if !talks.is_empty() {
                contributions::delete_all(&writer, event, &talks).await?;
            }
            abstracts::reset(&writer, event, &ids).await
        }))
    }
}
