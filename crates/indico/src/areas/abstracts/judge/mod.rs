//! Deciding on abstracts. Accepting one creates its talk.

mod convener;
mod manager;

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico_model::ids::{AbstractId, ContributionId, EventId, PublicId, SessionId, TrackId};
use indico_model::text::comma_list;
use indico_model::time::Zone;
use indico_model::{Error, Result, if_allowed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page::PAGE;
use super::{Abstract, State, choose_ids, choose_type, notifications};
use crate::form::Fields;
use crate::http::{Client, Route};
use crate::markdown;
use crate::reviewing::name_of;

pub const JUDGE: Route = Route::group(&[manager::JUDGE, convener::JUDGE, PAGE, notifications::READ]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Accept,
    Reject,
    MarkAsDuplicate,
    Merge,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Judgment {
    /// From list_abstracts.
    #[schemars(length(max = 2000))]
    abstract_ids: Vec<AbstractId>,
    action: Verdict,
    /// To accept into. By default each abstract's own track.
    track_id: Option<TrackId>,
    /// For the new talks; from list_sessions.
    session_id: Option<SessionId>,
    /// Of the new talks. By default as submitted.
    r#type: Option<String>,
    /// For merge and mark_as_duplicate.
    other_abstract_id: Option<AbstractId>,
    /// Shown to the authors.
    comment: Option<String>,
    /// false: mail nobody.
    #[schemars(extend("default" = true))]
    notify: Option<bool>,
    dry_run: Option<bool>,
}

#[derive(Debug, Serialize)]
struct Judged {
    abstract_id: AbstractId,
    public_id: PublicId,
    title: String,
    contribution_id: Option<ContributionId>,
    /// Where the event's rules have a mail for some and not for others.
    mailed: Option<bool>,
    /// Why it was left alone.
    reason: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Outcome {
    state: State,
    dry_run: Option<bool>,
    /// Whether Indico mailed the authors of any, or would. A convener's dry run cannot tell.
    mails_authors: Option<bool>,
    skipped: Vec<Judged>,
    judged: Vec<Judged>,
}

impl Judgment {
    pub async fn deliver(&self, client: &Client, event: EventId) -> Result<Outcome> {
        let ids = self.checked_ids()?;
        let other = Abstract::require_readable(client, event, self.other_abstract_id);
        let ((), desk) = tokio::try_join!(other, async { if_allowed(self.desk(client, event, &ids).await) })?;
        match desk {
            Some(desk) => self.as_manager(client, event, &ids, desk).await,
            None => self.as_convener(client, event, &ids).await,
        }
    }

    /// The session that the new talks are to join.
    pub fn session(&self) -> Option<SessionId> {
        self.session_id.filter(|_| self.action == Verdict::Accept)
    }

    fn is_dry(&self) -> bool {
        self.dry_run == Some(true)
    }

    fn notifies(&self) -> bool {
        self.notify != Some(false)
    }

    /// An outcome in which nothing has happened yet.
    fn outcome(&self) -> Outcome {
        let dry_run = self.is_dry().then_some(true);
        Outcome { state: self.state(), dry_run, mails_authors: Some(false), skipped: Vec::new(), judged: Vec::new() }
    }

    fn state(&self) -> State {
        match self.action {
            Verdict::Accept => State::Accepted,
            Verdict::Reject => State::Rejected,
            Verdict::MarkAsDuplicate => State::Duplicate,
            Verdict::Merge => State::Merged,
        }
    }

    fn checked_ids(&self) -> Result<Vec<AbstractId>> {
        let is_placed = self.track_id.is_some() || self.session_id.is_some() || self.r#type.is_some();
        let is_about_another = matches!(self.action, Verdict::Merge | Verdict::MarkAsDuplicate);
        let complaint = if self.abstract_ids.is_empty() {
            "abstract_ids is empty. Take them from list_abstracts."
        } else if is_placed && self.action != Verdict::Accept {
            "track_id, session_id and type go with accept only."
        } else if is_about_another != self.other_abstract_id.is_some() {
            "other_abstract_id goes with merge and mark_as_duplicate, and they need it."
        } else if self.other_abstract_id.is_some_and(|other| self.abstract_ids.contains(&other)) {
            "other_abstract_id must not be among abstract_ids."
        } else {
            let distinct: BTreeSet<_> = self.abstract_ids.iter().copied().collect();
            return Ok(distinct.into_iter().collect());
        };
        Err(Error::invalid_input(complaint))
    }

    /// Why an abstract in this state, and in so many tracks, is left alone.
    fn obstacle(&self, state: State, tracks: usize) -> Option<String> {
        match state {
            State::Submitted if self.action == Verdict::Accept && self.track_id.is_none() && tracks > 1 => {
                Some("It is in several tracks; give track_id.".to_owned())
            }
            State::Submitted => None,
            State::Invited => Some("Its author was invited, and has not submitted it yet.".to_owned()),
            state => Some(format!("It is {} already.", name_of(state))),
        }
    }

    fn action_on(&self, ids: &[AbstractId]) -> String {
        format!("judging abstract {} as {}", comma_list(ids, 20), name_of(self.state()))
    }

    fn fill(&self, form: &mut Fields) -> Result<()> {
        form.set("judgment", &name_of(self.action))?;
        if let Some(comment) = &self.comment {
            form.set("judgment_comment", &markdown::to_store("comment", comment)?)?;
        }
        form.tick("send_notifications", self.notifies())?;
        choose_ids(form, "accepted_track", "track_id", self.track_id.as_slice())?;
        choose_ids(form, "session", "session_id", self.session_id.as_slice())?;
        choose_type(form, "accepted_contrib_type", self.r#type.as_deref())?;
        let field = if self.action == Verdict::Merge { "merged_into" } else { "duplicate_of" };
        form.set_given(field, self.other_abstract_id.map(|other| other.to_string()).as_deref())
    }
}

impl Outcome {
    fn add(&mut self, abstract_id: AbstractId, public_id: PublicId, title: String, reason: Option<String>) {
        let list = if reason.is_some() { &mut self.skipped } else { &mut self.judged };
        list.push(Judged { abstract_id, public_id, title, contribution_id: None, mailed: None, reason });
    }

    /// `mailed` goes with `judged`, or is empty if nobody can have been.
    fn with_mails(mut self, mailed: Vec<bool>) -> Self {
        self.mails_authors = Some(mailed.contains(&true));
        if mailed.contains(&true) && mailed.contains(&false) {
            self.judged.iter_mut().zip(mailed).for_each(|(judged, mailed)| judged.mailed = Some(mailed));
        }
        self
    }
}

async fn pages(client: &Client, event: EventId, ids: &[AbstractId]) -> Result<Vec<Abstract>> {
    let zone = Zone::UTC;
    try_join_all(ids.iter().map(|id| Abstract::page(client, event, *id, &zone))).await
}
